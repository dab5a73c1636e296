/** What Croatian and Serbian in Latin letters have in common. */
const SERBO_CROATIAN = `ovaj onaj taj {ov,on,t}{a,o,i,e,og,om,oj,u,ih,im} toga tome koji
  koj{a,e,eg,em,oj,u,ih,ima,im,om} sav sva sve svi svih svim svega {svak,nek,drug}{i,a,o,e,og,om,u,ih,im} takav kakva
  kakav mnogo malo više manje nekoliko koliko oba ja me mene meni mi mnom ti tebe tebi on ga njega mu njemu njim nje
  njoj joj nju ju nas nam nama vi vas vam vama ih njih im njima se sebe sebi
  {moj,tvoj,svoj,naš,vaš,njegov,njen,njihov}{,a,e,i,u,og,om,im,ih} koga kome što čega čemu nešto ništa bez do za zbog
  iz iza iznad između ispod k ka kod kroz među na nad nakon o od oko osim po pod pored pred prema preko pri protiv s
  sa u uz a i ili ali pa ni niti nego već da ako jer dok kad kada kako kao zašto iako mada dakle međutim zato biti sam
  si je smo ste su jesam jeste nisam nisi nije nismo niste nisu bio bil{a,o,i,e} bi bih bismo biste bude budu ću ćeš
  će ćemo ćete neću neće hoće mogu može možemo mogao mogla mogli mora moraju treba ima imaju imam imao imala imali
  nema kaže rekao rekla ne li još samo čak baš ipak veoma vrlo tako tu tamo sad sada tada onda zatim nikad nikada
  često opet možda jedan jedn{a,o,og,om,e,u} dva tri četiri pet šest sedam osam devet deset prvi prva`;

/** The Slavic languages and Lithuanian. */
export const BALTO_SLAVIC: Record<string, Record<string, string>> = {
  cs: {
    determiners: `ten ta to ti ty toho té tomu tom tím tu tou těch těm těmi tento tato toto tito tyto tohoto této
      tomuto tomto tímto tuto těchto tenhle tahle tohle
      {kter,jak,takov,každ,jin,někter,nějak,žádn,cel}{ý,á,é,ého,ému,ém,ým,ou,ých,ými} kteří někteří všechen
      všechn{a,o,y} všichni vše všeho všech všem sám sama sami mnoho hodně málo několik kolik tolik oba obě další
      dalších`,
    pronouns: `já mě mne mi mně mnou tě tebe tobě tebou on ho jeho něj něho mu jemu němu něm jím ním ona ji jí ni ní
      ono my nás nám námi vy vás vám vámi oni ony je ně jich nich jim nim jimi nimi se si sebe sobě sebou můj moje
      moji mé mého mou mým tvůj tvoje svůj svoje svoji sv{á,é,ého,ému,ém,ým,ou,ých,ými} její{,ho,m,ch} jejich náš váš
      {naš,vaš}{e,i,í,eho,em,ich,im} kdo koho komu kým co čeho čem čím což jenž jež někdo něco nikdo nic`,
    prepositions: `bez během do díky k ke kolem kromě ku kvůli mezi mimo na nad o od ode okolo po pod podle pro proti
      před přes při s u v ve vedle z za ze`,
    conjunctions: `a i ale ani nebo anebo či avšak však že aby kdyby když pokud jestli jestliže protože neboť proto
      takže tedy než jak jako kde kdy kam proč zda zatímco ačkoli přestože`,
    auxiliaries: `být jsem jsi jsme jste jsou není nejsou nejsem byl{,a,o,i,y} nebyl{,a,o,i,y} bud{u,eš,e,eme,ete,ou}
      nebude nebudou by bych bys bychom byste mít mám máš má máme máte mají měl{,a,o,i,y} nemá nemám nemají mohu můžu
      může{,š,me,te} mohou mohl{,a,o,i,y} nemůže musí{,m,me} lze nelze chce chci chtěl`,
    adverbs: `ne ano také taky též jen jenom pouze už již ještě až asi snad prý právě třeba přece ovšem sice totiž
      velmi moc více víc méně příliš dost téměř tak tady zde tam teď nyní pak potom vždy nikdy často opět zase stále
      zatím spolu opravdu například přitom navíc`,
    lightVerbs: "říká řekl{,a} říci říct dělat udělat jde dát",
    numerals: "jeden jedn{a,o,oho,é,om,u} dva dvě dvou tři tří čtyři pět šest sedm osm devět deset první druh{ý,á,é}",
  },
  hr: {
    shared: SERBO_CROATIAN,
    own: `tko netko nitko prije poslije tijekom gdje ovdje ondje uvijek dvije također unatoč no kojeg kojega kojemu
      njezin{,a,e,i,o,u} bit`,
  },
  lt: {
    determiners: `tas ta tie tos to tam tą tuo tame tai toje tų tiems šis ši šie šios šio šiam šį šią šiuo šiame šioje
      šių šiais šitas toks tokia tokie tokių koks kokia kuris kuri kurie kurios kurio kuriam kurį kurią kuriuo kuriame
      kurioje kurių kuriuos vis{as,a,i,os,ą,ų,us,iems,kas,ką} kit{as,a,i,os,ą,ų,us,o} kiekvienas pats pati patys daug
      daugiau mažiau keli kiek tiek abu`,
    pronouns: `aš manęs man mane manimi mano tu tavęs tau tave tavo jis jo jam jį juo jame ji jos jai ją ja joje mes
      mūsų mums mus jūs jūsų jums jus jie jų jiems juos jais jas savo sau save savęs kas ko kam ką kuo kažkas niekas
      nieko`,
    prepositions: `ant anot apie aplink be dėl iki į iš link nuo pagal pas pasak per po prie prieš pro su tarp už virš
      šalia`,
    conjunctions: `ar arba bei bet ir o jei jeigu jog kad kada kadangi kai kaip kol kur kodėl nei negu nes nors tačiau
      tad taigi todėl`,
    auxiliaries: `būti esu esi yra esame esate nėra buvo buvau nebuvo bus nebus būtų būna gali galima galėjo galėtų
      negali turi turėjo turėtų reikia sakė sako`,
    adverbs: `ne taip dar jau tik net gi juk gal vis pat vėl labai itin beveik čia ten dabar tada visada niekada kartu
      ypač tiesiog`,
    numerals: "vienas viena vieną du dvi trys keturi penki šeši septyni aštuoni devyni dešimt",
  },
  pl: {
    determiners: `ten ta to te ci tego tej temu tym tę tą tych tymi tamten {tak,jak}{i,a,ie,iego,iej,im,ą,ich,imi}
      {któr,każd,inn}{y,a,e,ego,ej,emu,ym,ą,ych,ymi} którzy inni niektór{e,zy,ych} jakiś jakaś jakieś jakichś
      wszys{cy,tko,tkie,tkich,tkim,tkiego} żaden żadn{a,e,ego,ej,ych} sam{,a,o,i,e,ego,ej,ym} cał{y,a,e,ego,ej,ym,ą}
      wiele wielu dużo mało kilka kilku ile tyle oba obu`,
    pronouns: `ja mnie mi mną ty ciebie cię tobie tobą on jego go niego jemu mu niemu nim ona jej niej ją nią ono je
      my nas nam nami wy was wam wami oni one ich nich im nimi się siebie sobie sobą mój twój swój
      {mo,two,swo}{ja,je,i,jego,jej,im,ją,ich,imi} {nasz,wasz}{,a,e,ego,ej,ym,ą,ych} nasi kto kogo komu kim co czego
      czemu czym ktoś coś czegoś nikt nic niczego`,
    prepositions: `bez dla do ku między na nad o obok od około oprócz po pod podczas pomiędzy ponad poza przeciw
      przeciwko przed przede przez przy u w we według wobec wokół wśród z za ze zamiast mimo dzięki`,
    conjunctions: `a i oraz albo lub ani ale lecz jednak czy że iż żeby aby by bo ponieważ gdyż jeśli jeżeli gdy gdyby
      kiedy gdzie skąd jak jako jakby niż choć chociaż więc zatem dlatego dlaczego czyli natomiast zaś`,
    auxiliaries: `być jestem jesteś jest jesteśmy jesteście są był{,a,o,y,em,am,by,aby,oby} byli
      będ{ę,ziesz,zie,ziemy,ziecie,ą} zosta{ć,ł,ła,ło,li,ły,nie,ną} mieć mam masz ma mamy macie mają
      miał{,a,o,y,em,am} mieli mogę może{,sz,my,cie} mogą mógł mogł{a,o,y} mogli można muszę musi{,sz,my,ał} muszą
      trzeba należy powin{ien,na,no,ni,ny} chcę chce chcą`,
    adverbs: `nie tak no też także również tylko już jeszcze nawet właśnie aż niech oto przecież chyba raczej bardzo
      bardziej najbardziej więcej mniej zbyt dość prawie trochę tu tutaj tam teraz wtedy potem zawsze nigdy często
      znów znowu nadal wciąż razem naprawdę jedynie raz np`,
    lightVerbs: "mówi mówią mówił powiedzieć powiedział{,a} {,z}robić robi",
    numerals: `jeden jedn{a,o,ego,ej,ym,ą} dwa dwie dwóch trzy trzech cztery pięć sześć siedem osiem dziewięć dziesięć
      pierwsz{y,a,e,ego,ej,ym} drugi`,
    typed: "sie juz tez byc byl byla bylo bedzie moze mozna wiec zeby ktory ktora ktore jesli rowniez takze",
  },
  ru: {
    determiners: `эт{от,а,о,и,ого,ой,ому,им,ом,у,их,ими} тот та то те того той тому тем том ту тех теми весь вся всё
      все всего всей всему всем всём всю всех всеми {так,как,никак,друг}{ой,ая,ое,ие,ого,ому,им,ом,ую,их,ими}
      {котор,кажд,некотор,сам}{ый,ая,ое,ые,ого,ой,ому,ым,ом,ую,ых,ыми} люб{ой,ая,ое,ые,ого,ом,ую,ых} сам{,а,о,и,им,их}
      мног{о,ие,их,им,ое} мало нескольк{о,их,ими} сколько столько оба обе обоих обеих иной иные иных`,
    pronouns: `я меня мне мной мною ты тебя тебе тобой он его него ему нему им ним нём она её неё ей ней ею нею оно мы
      нас нам нами вы вас вам вами они их них ими ними себя себе собой {мо,тво,сво}{й,я,ё,и,его,ей,ему,им,ём,ю,их,ими}
      {наш,ваш}{,а,е,и,его,ей,ему,им,ем,у,их,ими} кто кого кому кем ком что чего чему чем чём чей чья чьё чьи никто
      никого никому ничто ничего ничем нечто`,
    prepositions: `без в во вместо вне внутри возле вокруг для до за из изо к ко кроме между мимо на над о об обо
      около от перед по под после при про против ради с со сквозь среди у через благодаря согласно вдоль несмотря
      помимо спустя насчёт`,
    conjunctions: `а и или либо но да если чтобы чтоб потому поэтому хотя хоть однако зато когда пока где куда откуда
      как так будто словно ибо поскольку причём почему зачем ни`,
    auxiliaries: `быть был{,а,о,и} буд{у,ешь,ет,ем,ете,ут,ь,учи} есть стать стал{,а,о,и} станет станут
      явля{ется,ются,лся} мог{,у,ут,ла,ло,ли} мож{ешь,ет,ем,ете,но} смог{,у,ут,ла,ли} сможет нельзя надо нужно должен
      должн{а,о,ы} хоч{у,ет} хотят хотел{,а,и}`,
    particles: `не нет бы б же ж ли ведь вот вон даже лишь только уж уже ещё разве неужели пусть ну нибудь кое таки
      именно просто якобы`,
    adverbs: `очень более менее больше меньше наиболее слишком совсем почти вполне весьма довольно достаточно тоже
      также здесь тут там туда сюда оттуда везде нигде тогда сейчас теперь потом затем всегда никогда иногда часто
      снова опять вновь сразу вдруг ранее раньше назад вместе вообще конечно например особенно впрочем итак иначе
      настолько примерно раз впервые`,
    lightVerbs: `сказать сказал{,а,и} говор{ить,ит,ят,ил,ила,ится} {,с}дела{ть,ет,ют,л,ла,ли} име{ть,ет,ют,л,ла,ли}
      идёт дать даёт дал дала дали`,
    numerals: `один одн{а,о,и,ого,ой,ому,им,ом,у,их} два две двух двум двумя двое три трёх четыре четырёх пять пяти
      шесть шести семь восемь девять десять перв{ый,ая,ое,ые,ого,ой,ом,ую,ых,ым} втор{ой,ая,ое,ого,ом,ую} третий`,
  },
  sr: {
    determiners: `овај онај тај {ов,он,т}{а,о,и,е,ог,ом,ој,у,их,им} тога томе који кој{а,е,ег,ем,ој,у,их,има,им,ом}
      сав сва све сви свих свим свега {свак,нек,друг}{и,а,о,е,ог,ом,у,их,им} такав каква какав много мало више мање
      неколико колико оба`,
    pronouns: `ја ме мене мени ми мном ти тебе теби он га њега му њему њим ње њој јој њу ју нас нам нама ви вас вам
      вама их њих им њима се себе себи {мој,твој,свој,наш,ваш,његов,њен,њихов}{,а,е,и,у,ог,ом,им,их} ко кога коме шта
      што чега чему нешто нико ништа`,
    prepositions: `без до за због из иза изнад између испод к ка код кроз међу на над након о од око осим по под поред
      после пре пред према преко при против с са током у уз`,
    conjunctions: `а и или али па ни нити него већ да ако јер док кад када где како као зашто иако мада дакле међутим
      зато`,
    auxiliaries: `бити сам си је смо сте су јесам јесте нисам ниси није нисмо нисте нису био бил{а,о,и,е} би бих бисмо
      бисте буде буду ћу ћеш ће ћемо ћете нећу неће хоће могу може можемо могао могла могли мора морају треба има
      имају имам имао имала имали нема каже рекао рекла`,
    adverbs: `не ли још само чак баш ипак такође веома врло тако овде ту тамо сад сада тада онда затим увек никад
      никада често опет можда`,
    numerals: "један једн{а,о,ог,ом,е,у} два две три четири пет шест седам осам девет десет први прва",
    latin: SERBO_CROATIAN,
    ownLatin: "šta ko niko pre posle tokom gde ovde uvek dve takođe",
  },
  uk: {
    determiners: `цей ця це ці цього цієї цьому цій цим цю цих цими цією той та те ті того тієї тому тій тим ту тих
      тими весь увесь {вс,ус}{я,е,і,ього,ієї,ьому,ім,ю,іх,іма}
      {так,як,інш,деяк,ніяк}{ий,а,е,і,ого,ої,ому,ій,им,у,их,ими,ою} кожен кожн{ий,а,е,ого,ої,ому,у} жоден
      жодн{а,ого,ої,их} сам{,а,е,і,ий,ого,ому} багато багатьох мало кілька кількох декілька скільки стільки обидва`,
    pronouns: `я мене мені мною ти тебе тобі тобою він його нього йому ньому ним вона її неї їй ній нею воно ми нас
      нам нами ви вас вам вами вони їх них їм ними себе собі собою мій твій свій
      {мо,тво,сво}{я,є,ї,го,єї,єму,їй,їм,ю,їх,їми,єю} {наш,ваш}{,а,е,і,ого,ої,ому,ій,им,у,их} їхн{ій,я,є,і,ього,іх}
      хто кого кому ким що чого чому чим ніхто нічого щось хтось`,
    prepositions: `без біля в у від для до за з зі із крім між на над о об перед по під після поза при про проти серед
      через щодо заради завдяки замість навколо понад протягом згідно близько попри`,
    conjunctions: `а і й або чи але проте однак якщо якби щоб бо оскільки хоча хоч коли поки де куди звідки як ніж
      ніби адже тож отже тобто ні`,
    auxiliaries: `бути був була було були буд{у,еш,е,емо,ете,уть,ь} є стати став стал{а,о,и} стане
      мож{у,еш,е,емо,ете,уть,на} міг могл{а,о,и} зможе треба потрібно слід повинен повинн{а,о,і} маю має маємо мають
      мав мали немає нема хоче`,
    adverbs: `не так б би же ж ось навіть лише тільки вже уже ще хай нехай ну просто дуже більш більше менш менше
      надто зовсім майже досить теж також тут там туди сюди тоді зараз тепер нині наразі потім завжди ніколи іноді
      часто знову одразу раніше разом взагалі зокрема наприклад водночас раз`,
    lightVerbs: "сказати сказав сказала каже кажуть {,з}робити робить зробив",
    numerals: `один одн{а,е,і,ого,ієї,ому,у,им} два дві двох три трьох чотири п'ять шість сім вісім дев'ять десять
      перш{ий,а,е,і,ого,у} другий`,
  },
};
