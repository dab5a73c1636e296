/** The Germanic languages other than English. */
export const GERMANIC: Record<string, Record<string, string>> = {
  de: {
    determiners: `der die das dem den des dessen deren derer denen
      {ein,kein,irgendein,welch,solch,manch}{,e,em,en,er,es} eins keins
      {dies,jen,jed,all,beid,einig,etlich,sämtlich,jeglich,irgendwelch,ander,weiter}{e,em,en,er,es} dies all
      mehrere{,n,r} {viel,wenig}{,e,em,en,er,es} mehr meist{,e,en} wenigsten eigen{e,em,en,er,es}
      {der,die,das}{selbe,jenige} {dem,den,des,der,die}{selben,jenigen} selbe{,n} genug paar bisschen`,
    pronouns: `ich mich mir du dich dir er ihn ihm sie es wir uns euch ihnen sich man einander
      {mein,dein,sein,ihr,unser}{,e,em,en,er,es} euer eur{e,em,en,er,es} wer wen wem wessen was etwas nichts nix
      {jemand,niemand}{,em,en} irgend{,was,etwas,wer,jemand} selbst selber`,
    prepositions: `ab am an ans auf aufs aus außer bei beim bis durch durchs entlang für fürs gegen gegenüber gemäß
      hinter im in ins mit nach neben ohne seit statt anstatt über übers um ums unter unterm vom von vor vorm während
      wegen wider zu zum zur zwischen laut pro per via trotz samt {inner,außer,ober,unter}halb aufgrund angesichts
      anhand anlässlich bezüglich binnen hinsichtlich infolge mittels seitens zufolge zugunsten inklusive`,
    conjunctions: `aber als bevor bzw beziehungsweise da dass daß denn desto doch ehe entweder falls indem je jedoch
      nachdem ob obgleich obwohl oder seitdem so{bald,dass,fern,lange,ndern,weit,wie,wohl} umso und weder weil wenn
      wenngleich wie zumal`,
    pronominalAdverbs: `{da,wo,hier}{bei,durch,für,gegen,mit,nach,von,vor,zu} {dar,wor}{an,auf,aus,in,über,um,unter}
      da{her,hin,hinter,neben,zwischen} dran drauf drin drum wo{,her,hin} wann warum wes{halb,wegen} wieso
      des{halb,wegen} dem{nach,zufolge} trotzdem außerdem stattdessen unterdessen währenddessen indes indessen`,
    auxiliaries: `bin bist ist sind seid sei{,en,est} war{,en,st,t} wär{,e,en,st,t} gewesen hab{,e,en,t} hast hat
      {hatte,hätte}{,n,st,t} gehabt werde{,n,t} wirst wird wurde{,n,st,t} würde{,n,st,t} worden geworden`,
    modals: `kann{,st} könn{e,en,t} muss{,t} müss{e,en,t} soll{,e,en,st,t} will{,st} woll{e,en,t} darf{,st}
      dürf{e,en,t} mag{,st} möge{,n} {konnte,könnte,musste,müsste,sollte,wollte,durfte,dürfte,möchte}{,n,st,t}
      mochte{,n}`,
    particles: `auch bloß eben eh eigentlich etwa gar halt ja mal nein nicht noch nun nur schon sogar wohl zwar her
      hin {her,hin}{aus,ein,auf,zu} hervor raus rein runter los weg zurück zusammen vorbei`,
    adverbs: `allein allerdings also anders ansonsten äußerst bald beinahe bereits besonders bisher bislang damals
      dann dennoch derzeit dort durchaus ebenfalls ebenso eher einmal erneut erst etwa fast freilich
      ganz{,e,em,en,er,es} genau genauso gerade gern gerne gleich hier hingegen immer immerhin insbesondere insgesamt
      inzwischen irgend{wann,wie,wo} jedenfalls jemals jetzt jeweils kaum keineswegs längst lediglich leider letztlich
      manchmal mehrmals meistens mindestens mittlerweile nahezu nämlich natürlich nie niemals nirgends nochmal
      nochmals oben oft ohnehin rund schließlich sehr seither so sofort somit sonst stets überall überhaupt übrigens
      ungefähr unten vielleicht vielmehr völlig vorher weit weiter weiterhin wenigstens wieder wiederum wirklich
      ziemlich zudem zuerst zugleich zuletzt zumindest zunächst zuvor erstmals offenbar tatsächlich`,
    lightVerbs: `sag{e,en,t,te,ten} gesagt mach{e,en,st,te,ten} gemacht geh{e,en,t} ging{,en} gegangen komm{e,en,t}
      kam{,en} gekommen geb{e,en} gibt gibt's gab{,en} gäbe gegeben lass{e,en} lässt ließ{,en} tun tut getan
      bekomm{e,en,t} bekam nehmen nimmt nahm genommen bleib{e,en,t} blieb{,en} scheint heißt hieß`,
    numerals: "zwei drei vier fünf sechs sieben acht neun zehn {erst,zweit,dritt,letzt,nächst}{e,em,en,er,es}",
    typed: "fuer ueber koennen koennte muessen waere wuerde haette waehrend ca usw etc evtl ggf zb",
  },
  nl: {
    determiners: `de het een deze die dit dat elk elke ieder iedere alle al alles allen allemaal beide geen enig enige
      enkel enkele sommige veel vele meer meest meeste weinig minder minst ander andere anderen zulk zulke zo'n welk
      welke dezelfde hetzelfde eigen genoeg meerdere`,
    pronouns: `ik me mij mijn m'n jij je jou jouw uw hij hem zijn z'n zij ze haar wij we ons onze jullie hen hun zich
      zichzelf mezelf zelf men elkaar wie wat iets niets niks iemand niemand iedereen degene`,
    prepositions: `aan achter bij binnen boven buiten door in langs met na naar naast om onder ondanks op over per
      rond sinds te tegen ten ter tijdens tot tussen uit van vanaf vanuit vanwege via volgens voor zonder af toe mee
      heen`,
    conjunctions: `als alsof dan doordat dus en hoewel indien maar nadat noch of omdat tenzij terwijl toen totdat
      voordat want zoals zodat zodra zowel`,
    pronominalAdverbs: `{er,daar,hier,waar}{,aan,bij,door,in,mee,na,om,op,over,uit,van,voor} daarnaast hoe hoeveel
      wanneer`,
    auxiliaries: `ben bent is was waren geweest heb hebt heeft hebben had hadden gehad word wordt worden werd werden
      geworden zal zult zullen zou zouden kan kun kunt kunnen kon konden moet moeten moest moesten mag mogen mocht
      mochten wil wilt willen wilde wilden wou hoeft`,
    adverbs: `alleen altijd bijna bovendien echt echter eens eerder eerst eigenlijk erg even gewoon graag heel hele
      helemaal immers inmiddels ja juist meestal misschien namelijk natuurlijk nee net niet nog nogal nooit nu
      ongeveer ooit ook opnieuw overal pas reeds samen slechts soms steeds terug toch vaak verder vooral weer wel zeer
      zelfs zo`,
    lightVerbs: `zeg zegt zeggen zei zeiden gezegd ga gaat gaan ging gingen gegaan kom komt komen kwam kwamen gekomen
      maak maakt maken maakte gemaakt doe doet doen deed gedaan krijg krijgt krijgen kreeg laat laten liet geeft geven
      aldus`,
    numerals: "één twee drie vier vijf zes zeven acht negen tien eerste tweede derde laatste volgende",
  },
  no: {
    determiners: `en ei et ett ein eit den det de denne dette disse desse all alle alt hver hvert kvar kvart enhver
      noen noe nokon noko nokre ingen intet annen annet andre samme slik slike sånn hvilken hvilket hvilke begge både
      mange mye mykje meget mer meir mest flere fleire fleste litt egen eget egne hele`,
    pronouns: `jeg eg meg du deg han ham hun ho henne vi me oss dere dykk dem dei seg man min mi mitt mine din di ditt
      dine hans hennes hennar dens dets sin si sitt sine vår vårt våre deres deira hvem kven hva kva som selv sjøl
      sjølv hverandre ingenting`,
    prepositions: `av bak blant etter for foran fra frå før gjennom hos hjå i ifølge innen med mellom mot om over på
      rundt siden sidan til under uten utan ved`,
    conjunctions: "at å og eller men enn fordi hvis dersom mens medan når da då så samt verken derfor",
    auxiliaries: `er var være vere vært vore har hadde ha hatt blir ble blei bli blitt vert vart skal skulle kan kunne
      vil ville må måtte bør burde får fikk fekk få fått`,
    adverbs: `aldri allerede alltid altså bare berre bort der dessuten enda ennå fortsatt fram frem ganske helt her
      hvor hvordan hvorfor korleis kvifor igjen ikke ikkje inn ja jo kanskje kun likevel ned nei nesten nok nå no ofte
      også òg opp sammen svært tilbake ut vel veldig`,
    lightVerbs: "sier seier sa sagt gjør gjøre gjorde gjort går gikk gå gått kommer kjem kom komme tar tok ta tatt",
    numerals: "to tre fire fem seks sju syv åtte ni ti første tredje siste neste",
  },
  sv: {
    determiners: `en ett den det de denna detta dessa all alla allt varje någon något några nån nåt ingen inget inga
      annan annat andra samma sådan sådant sådana vilken vilket vilka båda både många mycket mer mera mest fler flera
      flesta lite mindre egen eget egna hela`,
    pronouns: `jag mig mej du dig dej han honom hon henne hen vi oss ni er dem dom sig man min mitt mina din ditt dina
      hans hennes dess sin sitt sina vår vårt våra ert era deras vem vad vars som själv själva varandra ingenting
      någonting`,
    prepositions: `av bakom bland efter enligt framför från för före genom hos i inför innan inom kring med mellan mot
      om på sedan sen till trots under ur utan utanför vid åt över per via`,
    conjunctions: "att och eller men samt fast eftersom medan när än så då därför antingen varken tills",
    auxiliaries: `är var vara varit vore har hade ha haft blir blev bli blivit ska skall skulle kan kunde kunna kunnat
      vill ville vilja måste bör borde får fick få fått kommer kom komma kommit finns fanns finnas`,
    adverbs: `aldrig alltid alltså bara bort dessutom dit dock där ej endast fortfarande fram ganska helt hit hur här
      icke igen in inte ja ju just kanske nej ner nog nu nästan också ofta redan snart tillbaka tillsammans upp ut
      varför verkligen väl väldigt ändå ännu även`,
    lightVerbs: "säger sa sade säga sagt gör gjorde göra gjort går gick gå gått tar tog ta tagit ger gav ge",
    numerals: "två tre fyra fem sex sju åtta nio tio första tredje sista nästa",
  },
  yi: {
    determiners: `אַ אַן דער די דאָס דעם יעדער יעדע יעדן אַלע אַלץ קיין אַזאַ אַזעלכע אַנדער אַנדערע עטלעכע יענער יענע
      מער סך ביידע`,
    pronouns: `איך מיך מיר דו דיך דיר ער אים זי איר עס אונדז אונז אײַך זיי זיך מען {מײַן,דײַן,זײַן} מײַנע דײַנע זײַנע
      אירע {אונדזער,אײַער,זייער}{,ע} ווער וועמען וואָס וועלכער וועלכע עפּעס גאָרנישט`,
    prepositions: `אין אויף אויפֿן אונטער איבער אָן בײַ בײַם ביז דורך וועגן לויט מיט מיטן נאָך פֿאַר פֿאַרן פֿון
      פֿונעם אינעם צו צום צווישן קעגן אַרום`,
    conjunctions: "און אָבער אָדער אַז אויב ווײַל ווען ווי וווּ כאָטש כּדי צי",
    auxiliaries: `בין ביסט איז זענען זײַנען זענט געווען האָב האָסט האָט האָבן געהאַט וועל וועסט וועט וועלן וואָלט
      וואָלטן ווערט ווערן געוואָרן קען קענען מוז מוזן זאָל זאָלן דאַרף דאַרפֿן וויל ווילן פֿלעגט זאָגט געזאָגט`,
    adverbs: `ניט נישט יאָ ניין אויך נאָר שוין דאָ דאָרט דאָרטן איצט אַזוי גאָר דאָך טאַקע ווידער אפֿשר אַפֿילו תּמיד
      אַרויס אַרײַן צוריק`,
    numerals: "איין איינס צוויי דרײַ פֿיר פֿינף זעקס זיבן אַכט נײַן צען",
  },
};
