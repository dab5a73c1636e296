/** The Romance languages. "Estado", "stato" and "été" are forms of "to be", but too often nouns to be listed. */
export const ROMANCE: Record<string, Record<string, string>> = {
  es: {
    determiners: `el la lo los las un una uno unos unas este esta esto estos estas ese esa eso esos esas aquel
      aquell{a,o,os,as} éste ésta éstos éstas ése ésa cada
      {tod,otr,much,poc,tant,mism,propi,demasiad,cuant,cuánt,cuy,dich}{o,a,os,as} algún algun{o,a,os,as} ningún
      ningun{o,a} vari{os,as} amb{os,as} cualquier cualquiera tal tales demás bastante{,s} más menos`,
    pronouns: `yo me mí conmigo tú te ti contigo vos usted ustedes ud él ella ello ellos ellas le les se sí consigo
      nos os {nosotr,vosotr}{os,as} mi mis tu tus su sus {mí,tuy,suy,nuestr,vuestr}{o,a,os,as} que qué quien{,es}
      quién{,es} cual{,es} cuál{,es} algo alguien nada nadie`,
    prepositions: `a al ante con contra de del desde durante en entre excepto hacia hasta mediante para por según sin
      sobre tras través acerca alrededor antes cerca debajo delante dentro después detrás encima fuera junto lejos
      pese respecto`,
    conjunctions: `y e o u ni pero sino aunque porque pues si como cómo cuando cuándo donde dónde adonde mientras
      embargo obstante`,
    auxiliaries: `ser soy eres es somos sois son era eras éramos erais eran fui fuiste fue fuimos fuisteis fueron
      ser{é,ás,á,emos,éis,án,ía,ías,íamos,ían} sea{,s,mos,n} fuera{,s,n} fuéramos fuese{,n} sido siendo estar estoy
      estás está estamos estáis están estaba{,s,n} estábamos estuv{e,iste,o,imos,ieron,iera,ieran,iese}
      estar{é,ás,á,emos,án,ía,ían} esté{,s,n} estemos estando haber he has ha hemos habéis han hay había{,s,mos,n}
      hub{e,o,ieron,iera,ieras,iéramos,ieran,iese,iesen} habr{é,ás,á,emos,án,ía,ías,íamos,ían} haya{,s,mos,n} habido
      habiendo`,
    modals: `pued{o,es,e,en,a,as,an} pod{emos,éis,amos,ía,íamos,ían,ido,ré,rás,rá,remos,rán,ría,rías,ríamos,rían}
      pud{e,o,imos,ieron,iera,ieran} deb{o,es,e,emos,en,ía,ían,ió,erá,erán,ería,erían,ido} suele{,n} quier{o,es,e,en}
      queremos quería`,
    lightVerbs: `tener tengo tiene{,s,n} tenemos tenéis tenía{,mos,n} tuv{e,o,imos,ieron,iera}
      tendr{é,á,emos,án,ía,ían} tenga{,s,n} tenido teniendo hacer{,lo} hago hace{,s,mos,n} hacía{,n} hice hizo
      hicieron har{á,án,ía} haga{,n} haciendo ir voy vas va vamos van iba{,n} ido vaya decir digo dice{,s,n} decía
      dije dijo dijeron dar da dan dio dado viene{,n} parece sigue{,n}`,
    adverbs: `no nunca jamás tampoco también ya aún aun todavía siempre ahora luego entonces aquí ahí allí allá acá
      así muy tan casi solo sólo solamente apenas además incluso quizá quizás bien vez veces realmente totalmente
      simplemente aproximadamente asimismo atrás`,
    numerals: `dos tres cuatro cinco seis siete ocho nueve diez primer primer{o,a,os,as} segund{o,a} tercer
      tercer{o,a} últim{o,a,os,as}`,
    typed: `mas tambien despues segun asi aqui ahi alli ademas todavia algun ningun estan habia habian tenia podria
      sera etc pq xq`,
  },
  fr: {
    determiners: `le la les un une des du au aux ce cet cette ces chaque tout toute tous toutes quelque{,s} plusieurs
      aucun{,e} autre{,s} même{,s} certain{s,es} tel{,s,le,les} quel{,s,le,les} mon ma mes ton ta tes son sa ses notre
      nos votre vos leur{,s} beaucoup peu plus moins trop assez tant autant plupart`,
    pronouns: `je me moi tu te toi il ils elle elles on nous vous lui eux se soi y en ça cela ceci celui celle celles
      ceux ci qui que quoi dont où lequel laquelle lesquel{s,les} auquel auxquel{s,les} duquel desquel{s,les}
      chacun{,e} quelqu'un quiconque rien uns {mien,tien,sien}{,s,ne,nes} {nôtre,vôtre}{,s}`,
    prepositions: `à après auprès autour avant avec chez contre dans de dedans dehors depuis derrière dès dessous
      dessus devant durant entre envers environ hors jusque lors malgré outre par parmi pendant pour près sans sauf
      selon sous sur vers via voici voilà afin quant travers`,
    conjunctions: `et ou ni mais donc car si comme quand lorsque puisque parce quoique tandis sinon comment pourquoi
      combien`,
    elided: "c d j l m n qu s t jusqu lorsqu puisqu quelqu aujourd'hui aujourd hui",
    auxiliaries: `être suis es est sommes êtes sont ét{ais,ait,ions,iez,aient,ant} fus fut furent fût
      ser{ai,as,a,ons,ez,ont,ais,ait,ions,iez,aient} sois soit soyons soyez soient avoir ai as a avons avez ont
      av{ais,ait,iez,aient} eu eue eus eut eurent eût aur{ai,as,a,ons,ez,ont,ais,ait,ions,iez,aient} aie aies ait
      ayons ayez aient ayant`,
    modals: `peux peut peuvent pouv{ons,ez,ais,ait,aient,ant} pu puisse{,nt}
      pourr{ai,as,a,ons,ez,ont,ais,ait,ions,iez,aient} dois doit doivent dev{ons,ez,ais,ait,aient} dû
      devr{a,ons,ez,ont,ais,ait,ions,iez,aient} faut fallait fallu faudra faudrait veux veut veulent
      voul{oir,ons,ez,ais,ait,u} voudr{ais,ait}`,
    lightVerbs: `faire fais fait faisons faites font fais{ais,ait,aient,ant} fer{a,ont,ait} fit fasse aller vais vas
      va allons allez vont allait dire dis dit disent disait venir viens vient viennent mettre met mis prendre prend
      pris semble agit`,
    adverbs: `ne pas non oui jamais guère ainsi ailleurs alors aussi bien bientôt cependant davantage déjà désormais
      également encore enfin ensuite fois ici là loin maintenant néanmoins notamment parfois partout plutôt pourtant
      presque puis quasiment seulement simplement souvent surtout tellement toujours toutefois très vraiment abord
      totalement`,
    numerals: `deux trois quatre cinq six sept huit dix premier{,s} première{,s} deuxième troisième dernier{,s}
      dernière{,s}`,
    typed: "ca etre etait etaient etais tres deja apres meme plutot voila etc mme",
  },
  it: {
    determiners: `il lo la i gli le un uno una {quest,quell,tutt,altr,molt,tant,tropp,stess,quant,alcun}{o,a,i,e} quel
      quei quegli poco poca pochi poche po ogni qualche qualsiasi qualunque ciascun{,o,a} nessun{,o,a} alcun tale tali
      entramb{i,e} propri{,o,a,e} parecchi{,o,e} più meno`,
    pronouns: `io me mi tu te ti lui lei egli ella ess{o,a,i,e} noi ci ce voi vi ve loro li ne si sé se mio mia miei
      mie tuo tua tuoi tue suo sua suoi sue {nostr,vostr}{o,a,i,e} che chi cui quale quali qual ciò cosa qualcosa
      qualcuno ognuno chiunque niente nulla colui coloro glie{lo,la,li,le,ne}`,
    prepositions: `di a ad da in con su per tra fra {de,a,da,ne,su}{l,llo,lla,i,gli,lle} col coi senza sopra sotto
      verso contro dopo prima durante presso oltre dentro fuori dietro davanti attraverso circa entro fino sino
      tramite secondo nonostante tranne insieme intorno accanto`,
    conjunctions: `e ed o od oppure ma però né anche come quando dove mentre perché poiché finché affinché benché
      sebbene siccome quindi dunque cioè ovvero ossia infatti invece tuttavia anzi nonché perciò pertanto eppure`,
    elided: "dell all dall nell sull quest anch tutt senz c'è cos'è com'è dov'è",
    auxiliaries: `essere esser sono sei è siamo siete ero eri era eravamo eravate erano fui fu furono
      sar{ò,ai,à,emo,ete,anno,ei,ebbe,emmo,ebbero} sia siate siano fossi fosse fossimo fossero stata essendo avere
      aver ho hai ha abbiamo avete hanno avev{o,i,a,amo,ate,ano} ebbe ebbero
      avr{ò,ai,à,emo,ete,anno,ei,ebbe,emmo,ebbero} abbia abbiano avess{i,e,ero} avuto avendo stare sto stai sta stiamo
      stanno stav{o,a,ano} stia venire viene vengono veniva venne vennero verrà verranno venga`,
    modals: `posso puoi può possiamo potete possono pot{er,evo,eva,evano,uto,rà,ranno,rei,rebbe,rebbero} possa possano
      devo devi deve dobbiamo dovete devono dov{er,evo,eva,evano,uto,rà,ranno,rei,rebbe,rebbero} debba voglio vuoi
      vuole vogliamo vogliono voleva voluto vorrei vorrebbe bisogna`,
    lightVerbs: `fare far faccio fai fa facciamo fanno faceva fece farà fatto fatta facendo andare vado vai va andiamo
      vanno andato dire dico dice dicono disse detto dare dà dato sembra`,
    adverbs: `non no sì mai neanche nemmeno neppure già ancora sempre ora adesso allora poi qui qua lì là così quasi
      solo soltanto solamente appena pure pur forse bene ben davvero veramente abbastanza piuttosto almeno comunque
      inoltre infine intanto ormai spesso soprattutto subito ecco via volta volte`,
    numerals: "due tre quattro cinque sette otto nove dieci prim{o,i,e} seconda terz{o,a} ultim{o,a,i,e}",
    typed: "piu perche perchè gia puo cosi cio poiche nè ecc cmq",
  },
  pt: {
    determiners: `o a os as um uma uns umas
      {,d,n}{este,esta,estes,estas,isto,esse,essa,esses,essas,isso,aquele,aquela,aqueles,aquelas,aquilo}
      àquel{e,a,es,as} cada {tod,outr,muit,pouc,tant,mesm,própri,quant,cuj}{o,a,os,as} algum{,a,as} alguns nenhum{,a}
      vári{os,as} amb{os,as} qualquer quaisquer tal tais demais bastante mais menos`,
    pronouns: `eu me mim comigo tu te ti contigo você vocês {,d,n}{ele,ela,eles,elas} nós nos conosco connosco vós vos
      lhe lhes lo la los las se si consigo meu{,s} minha{,s} teu{,s} tua{,s} seu{,s} sua{,s} {noss,voss}{o,a,os,as}
      que quê quem qual quais algo alguém nada ninguém tudo`,
    prepositions: `ao aos à às de do da dos das dum duma em no na nas num numa por pel{o,a,os,as} para pra pro com sem
      sob sobre entre até após ante perante contra desde durante mediante conforme segundo exceto através acerca acima
      abaixo além antes apesar atrás cerca dentro depois diante fora junto longe perto`,
    conjunctions: `e ou nem mas porém contudo todavia entretanto entanto portanto pois porque porquê embora enquanto
      como quando onde aonde senão`,
    auxiliaries: `ser sou és é somos são era{,s,m} éramos fui foste foi fomos foram ser{ei,á,emos,ão,ia,íamos,iam}
      seja{,m,mos} fosse{,m} for forem serem sido sendo estar estou estás está estamos estão estava{,m} estávamos
      estive esteve estiv{emos,eram,er,erem,esse,essem} estar{ei,á,ão,ia,iam,em} esteja{,m} estando ter tenho tens tem
      temos têm tinha{,m} tínhamos tive teve tiv{emos,eram,er,erem,esse,essem} ter{ei,á,emos,ão,ia,iam,em}
      tenha{,m,mos} tido tendo haver há hei hão havia{,m} houve houver houvesse haverá haveria haja havido havendo`,
    modals: `posso pode{,s,m,mos} podia{,m} pude pôde puder{,am} pudesse poder{á,ão,ia,iam} possa{,m} podendo devo
      deve{,m,mos} devia dever{á,ão,ia,iam} devido quero quer querem queria`,
    lightVerbs: `fazer faço faz fazem fazemos fazia fiz fez fizeram fará faria faça feito feita fazendo ir vou vais
      vai vamos vão ia iam irá irão iria dizer digo diz dizem dizia disse disseram dito dar dá dão deu vem vêm veio
      ficar fica ficam ficou fiquei parece`,
    adverbs: `não sim nunca jamais tampouco também já ainda sempre agora logo então aqui aí ali lá cá assim tão quase
      só somente apenas inclusive talvez bem vez vezes realmente totalmente simplesmente aliás sequer sobretudo`,
    numerals: `dois duas três quatro cinco seis sete oito nove dez primeir{o,a,os,as} segunda terceir{o,a}
      últim{o,a,os,as}`,
    typed: `nao sao tambem ja ate voce voces vc vcs entao estao alem apos porem ninguem alguem so ha sera tres tá ta
      tô pq tb tbm mto etc`,
  },
  ro: {
    determiners: `un o unui unei unor niște cel cea cei cele celui celei celor al a ai ale
      acest{,a,ui,uia,ei,eia,e,ea,or,ora} aceast{ă,a} acești{,a} acel{,a,e,ea,ui,ei,or} acea aceea acei aceia același
      aceeași aceiași aceleași ăsta asta ăștia astea ăla aia alt{,ă,e,ul,a,ele,or,ui,ei} alți alții fiecare tot toată
      toți toate tuturor totul mult{,ă,e} mulți puțin{,ă,i,e} câțiva câteva orice niciun nicio vreun vreo ambele`,
    pronouns: `eu mă mie mine îmi mi tu te ție tine îți ți el îl lui îi ea ei noi ne ni voi vă vouă vi ele le lor li
      se își sine meu mea mei mele tău ta tăi tale său sa săi sale nostru noastră noștri noastre vostru voastră voștri
      voastre care cărui{,a} cărei{,a} căror{,a} ce ceea cine cui ceva cineva nimic nimeni unul una unii unele
      dumneavoastră`,
    prepositions: `în într întru între din dintr dintre de despre la cu pe pentru prin printr printre fără până după
      sub peste spre către lângă asupra contra împotriva înainte conform potrivit datorită`,
    conjunctions: `și sau ori dar iar însă ci că să ca dacă deși deci deoarece fiindcă încât când unde cum cât câte
      decât precum nici`,
    auxiliaries: `fi fie fiu fii fim fiți fiind fost sunt sînt ești este e suntem sunteți eram erai era erau am are
      avem aveți ați au avea aveam aveau avut având aibă aș ar va vei vom veți vor pot poți poate putem puteți putea
      putut trebuie trebui vrea vreau`,
    lightVerbs: "face fac făcut facă spune spun spus zis dat vine venit",
    adverbs: `nu da niciodată mai foarte prea doar numai chiar deja încă acum atunci apoi aici acolo așa astfel atât
      totuși mereu întotdeauna aproape destul asemenea cam`,
    numerals: "unu doi două doua trei patru cinci șase șapte opt zece prim{ul,a,ele} doilea ultim{ul,a,ele}",
    typed: `in si intr intre fara pana dupa catre langa inainte insa daca desi cand cat decat inca asa atat totusi
      niste acesti acestia acelasi toti toata multi putin imi iti isi il ii ma facut doua`,
  },
};
