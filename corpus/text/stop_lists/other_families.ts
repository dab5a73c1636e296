/** Semitic, Turkic, Uralic and Dravidian languages, and Greek. */
export const OTHER_FAMILIES: Record<string, Record<string, string>> = {
  ar: {
    determiners: `{,و,ف,ب,ل}{هذا,هذه,ذلك,تلك,كل} هؤلاء أولئك هذان هاتان هذين {,و,ب,ل}{بعض,أي,غير} جميع كافة معظم عدة
      كلا كلتا نفس نفسه نفسها آخر أخرى آخرين مثل أكثر أقل كثير الكثير العديد ذات ذو ذي`,
    pronouns: `{,و,ف}{أنا,نحن,أنت,هو,هي} أنتم أنتما أنتن هم وهم هما وهما هن {,و}{الذي,التي,الذين} اللذان اللتان اللذين
      اللاتي اللواتي {,و,ف,ب,ل}{ما,من} ماذا لماذا مما ممن عما فيما أحد إحدى شيء`,
    prepositions: `{,و}{في,على,إلى,عن,مع,بعد,قبل,بين,عند,منذ,حتى,خلال} ففي فعلى حول دون بدون ضد نحو لدى عبر تحت فوق
      أمام خلف وراء داخل خارج ضمن أثناء حسب بحسب وفق وفقا تجاه إثر رغم سوى بسبب بشأن أجل`,
    withPronouns: `{في,علي,إلي,لدي,من,عن,مع,عند,بين,بعد,ل,ب}{ه,ها,هم,هما,نا,ك,كم} {ول,وب,ومن,وفي,وعلي}{ه,ها} لي بي معي
      عندي مني عني لدي`,
    conjunctions: `و ف ب ل ك أو أم ثم بل {,و,ف}{إذا,إن,إنه,إنها,لو} {,و,ب,ل}{أن,أنه,أنها,أنهم} أننا أنني إننا إنني
      {,و}{لكن,لكنه,لكنها,كما,حيث,عندما,بينما,أما,إلا} إذ إذن إما كي لكي كأن حين لولا مهما كلما إنما لذا كذلك وكذلك
      هكذا بحيث كيف متى أين كم هل`,
    auxiliaries: `{,و,ف}{كان,كانت,قد,لقد} كانوا كنت كنا يكون تكون أكون نكون يكونوا يكن تكن سيكون ستكون سوف
      {,و}{ليس,ليست,يمكن,يجب,تم} لست ليسوا يتم تمت سيتم أصبح أصبحت صار زال يزال تزال ينبغي`,
    lightVerbs: "{,و}{قال,قالت,يقول} تقول وأضاف قام قامت يقوم جاء",
    adverbs: `{,و}{لا,لم,لن} فلا فلن بلا نعم يا أيها ألا أيضا أيضاً جدا جداً فقط {,و}{هنا,هناك} الآن دائما أبدا ربما
      معا حوالي تقريبا كثيرا`,
    numerals: `واحد واحدة اثنان اثنين ثلاث ثلاثة أربع أربعة خمس خمسة ست ستة سبع سبعة ثمانية تسع تسعة عشر عشرة أول
      الأول الأولى الثاني الثانية`,
    typed: `{,و}{الى,ان,انه,انها,اذا,او,انا,الا,اي} الي اليه اليها انهم اننا انت ايضا الان اكثر اخرى امام اما احد لان
      لانه بان بانه فان فى التى الذى هى اللي مش`,
  },
  el: {
    determiners: `ο η το οι τα του της των τον την τη τους τις ένας μία μια ένα ενός μιας έναν
      {αυτ}{ός,ή,ό,οί,ές,ά,ού,ής,ών,όν,ήν,ούς} {εκείν,άλλ,όλ,κάποι,οποί,τέτοι,ίδι,όσ}{ος,ο,οι,ες,α,ου,ων,ους} εκείνη
      άλλη άλλης όλη κάποια οποίας κάθε κανείς κανένας κανένα καμία καμιά πολλοί πολλές πολλά πολλών μερικά μερικοί`,
    pronouns: `εγώ εσύ εμείς εσείς εμένα εσένα εμάς εσάς μου σου μας σας με σε που πού τι ποιος ποια ποιο ποιοι κάτι
      τίποτα δικό δική δικά`,
    prepositions: `από απ για προς κατά μετά παρά αντί χωρίς μέχρι έως ως μεταξύ μέσω λόγω υπό επί ανά στο στον στη
      στην στα στους στις στου στης στων πριν μέσα έξω πάνω κάτω πίσω μαζί εκτός`,
    conjunctions: `και κι ή είτε ούτε αλλά όμως ωστόσο ενώ αν εάν όταν αφού καθώς επειδή γιατί διότι ότι πως πώς ώστε
      όπως όπου σαν λοιπόν δηλαδή οπότε πότε`,
    auxiliaries: `είμαι είσαι είναι είμαστε είστε ήμουν ήταν έχω έχεις έχει έχουμε έχετε έχουν είχα είχε είχαν μπορώ
      μπορεί μπορούμε μπορούν μπορούσε πρέπει υπάρχει υπάρχουν θέλω θέλει θα να ας`,
    lightVerbs: "κάνω κάνει κάνουν έκανε γίνει γίνεται έγινε είπε λέει πει",
    adverbs: `δεν δε μη μην όχι ναι πολύ πιο λίγο περισσότερο τόσο πόσο μόνο ακόμα ακόμη ήδη πια πλέον πάλι ξανά πάντα
      ποτέ τώρα τότε εδώ εκεί έτσι επίσης ίσως σχεδόν περίπου αρκετά μάλιστα απλά`,
    numerals: "δύο δυο τρεις τρία τέσσερα τέσσερις πέντε έξι επτά οκτώ εννέα δέκα πρώτος πρώτη πρώτο",
    typed: "απο ειναι οτι αυτο αυτη αυτα αλλα εχει εχω ηταν πολυ οταν οπως γιατι οχι ενα μετα μονο",
  },
  fi: {
    determiners: `tämä tä{män,tä,ssä,stä,hän,llä,ltä,lle,nä} tuo tuon tuota se sen sitä siinä siitä siihen sillä siltä
      sille {näi,nii,noi}{den,tä,ssä,stä,hin,llä,lle} nämä nuo ne kaikki kaiken kaikkia kaikkien kaikille jokainen
      joku jokin jonkin jotain jotakin jotkut mikään mitään kukaan muu muut muun muuta muita muiden moni monet monta
      monia usea useita sama saman sellainen eri oma oman koko`,
    pronouns: `minä sinä {minu,sinu}{n,a,t,lla,lle,sta} hän hän{en,tä,et,ellä,elle,estä} me te he
      {mei,tei,hei}{dän,tä,dät,llä,lle,stä} mä sä mun sun itse joka jonka jota jossa josta johon jolla jolle jotka
      joiden joita joissa mikä minkä mitä missä mistä mihin mitkä kuka kenen`,
    adpositions: `kanssa ilman ennen jälkeen aikana mukaan vuoksi takia kautta yli alle alla päällä välillä vastaan
      kohti asti saakka lisäksi sijaan luona`,
    conjunctions: `ja sekä tai vai eli mutta vaan että jotta koska kun jos vaikka kuin kunnes joten kuten ettei joko
      miksi miten kuinka milloin jolloin`,
    auxiliaries: `olla olen olet on olemme olette ovat olin olit oli olimme olivat ollut olleet ole olisi olisivat
      ollaan oleva olevan onko en et ei emme ette eivät eikä enkä älä voi voin voivat voida voidaan voisi pitää
      pitäisi täytyy saa sai saada tulee tuli tulla tehdä tekee sanoo sanoi`,
    adverbs: `myös vain jo vielä enää aina koskaan nyt sitten silloin taas niin näin noin hyvin erittäin melko liian
      aivan ihan paljon vähän enemmän ehkä kyllä kuitenkin siis jopa edes juuri lähes usein täällä siellä pois
      esimerkiksi`,
    numerals: `yksi yhden kaksi kahden kolme neljä viisi kuusi seitsemän kahdeksan yhdeksän kymmenen ensimmäinen
      toinen toisen`,
  },
  he: {
    determiners: `{,ו,ש,ב,ל,מ}{כל,זה} זו זאת אלה אלו הזה הזו הזאת האלה האלו הללו ההוא ההיא כזה כזו כאלה אותו אותה אותם
      אותן כמה הרבה מעט יותר ביותר פחות אחר אחרת אחרים אחרות איזה איזו שום אף הכל הכול כולם רוב`,
    pronouns: `{,ו,ש}{אני,אתה,הוא,היא,אנחנו,הם,הן} את ואת אנו אתם אתן אותי אותך אותנו אתכם עצמי עצמו עצמה עצמם מי מה
      ומה משהו מישהו כלום אשר`,
    prepositions: `{,ו}{של,על,עם} אל בין לפני אחרי לאחר עד בלי ללא אצל מול נגד תחת מתחת מעל ליד בתוך מתוך לתוך מן מאז
      כמו לפי פי בגלל בשביל עבור למען לגבי כלפי במהלך למרות בעקבות ידי`,
    withPronouns: `לי לך לו לה לנו לכם להם להן של{י,ך,ו,ה,נו,כם,הם,הן} בי בך בו בה בנו בהם בהן שבו שבה
      {על,אל}{יי,יך,יו,יה,ינו,יהם} עלי ממני ממך ממנו ממנה מהם איתי איתו איתה איתנו איתם`,
    conjunctions: `או אבל אך אלא אולם כי אם ואם אילו כאשר כדי לכן ולכן אז ואז כך וכך בכך לכך ככה כאילו למה מדוע איך
      כיצד מתי איפה היכן האם`,
    auxiliaries: `{,ו,ש}{היה,היו,יש,אין} הייתה היתה הייתי היינו יהיה תהיה יהיו להיות אינו אינה אינם איני יכול יכולה
      יכולים אפשר ניתן צריך צריכה צריכים רוצה אמר אמרה אומר לעשות עושה`,
    adverbs: `{,ו,ש}{לא,גם} כן רק עוד כבר מאוד מאד ממש די אפילו אולי שוב תמיד לעולם עדיין עכשיו כעת כאן פה שם כמעט
      בכלל פעם יחד בלבד הרי אכן`,
    numerals: "אחד אחת שני שתי שניים שתיים שלוש שלושה ארבע ארבעה חמש חמישה שש שישה שבע שבעה שמונה תשע תשעה עשר עשרה",
  },
  hu: {
    determiners: `a az egy ez e ezen azon {ez,az}{t,ek,ok,ért,zal,zel} ezeket azokat ennek annak ebben abban ebből
      abból erre arra erről arról ehhez ahhoz ettől attól ilyen olyan minden mindent mind összes más másik egyik
      néhány sok több legtöbb kevés semmi semmit valami valamit valaki senki mindenki saját egész`,
    pronouns: `én te ő mi ti ők ön engem téged őt minket őket nekem neked neki nekünk nekik velem vele velünk velük
      benne róla rá hozzá tőle maga magát magam egymás ki kit mit milyen melyik aki akik akit ami amit amik
      {amely,mely}{,ek,et,nek,ben,eket}`,
    postpositions: `alatt által át belül ellen előtt elé felé felett helyett iránt keresztül kívül körül között közül
      mellett miatt mögött nélkül óta során szemben szerint számára után alapján`,
    conjunctions: `és s meg vagy de hanem azonban viszont pedig hogy ha mert mivel mint mintha bár míg amíg amikor
      mikor ahol hol ahogy hogyan miért tehát illetve valamint vagyis sőt hiszen is`,
    auxiliaries: `van vannak vagyok vagyunk volt voltak voltam volna lesz lesznek lett lenne legyen lenni lehet nincs
      nincsenek sincs fog fogja fognak kell kellett kellene tud tudja akar való mondta`,
    adverbs: `nem ne sem se igen csak már még majd most akkor aztán itt ott így úgy nagyon elég túl inkább mindig soha
      ismét újra talán szinte éppen egyre együtt például el be fel le vissza össze`,
    numerals: "két kettő három négy öt hat nyolc kilenc tíz első második",
  },
  ta: {
    determiners: "ஒரு ஓர் இந்த அந்த எந்த சில பல எல்லா எல்லாம் அனைத்து ஒவ்வொரு மற்ற பிற வேறு இதே அதே அதிக",
    pronouns: `நான் என் எனது என்னை எனக்கு நாம் நம் நமது நமக்கு நாங்கள் எங்கள் எங்களுக்கு நீ உன் உனக்கு நீங்கள் உங்கள்
      உங்களுக்கு அவன் அவள் {அவர,இவர,அவர்கள}{்,து,ை,ின்,ுக்கு} இவர்கள்
      {அ,இ}{து,தை,தன்,தில்,தற்கு,தனை,தனால்,வை,வற்றை,வற்றின்,துவும்} தன் தனது தங்கள் தான் யார் என்ன எது`,
    postpositions: `மேல் மீது கீழ் முன் முன்பு பின் பின்னர் பிறகு வரை முதல் இருந்து உடன் பற்றி குறித்து மூலம் போல போல்
      போன்ற விட இடையே உள்ளே வெளியே போது ஆக இல்`,
    conjunctions: `மற்றும் அல்லது ஆனால் எனவே ஆகவே ஏனெனில் மேலும் எனினும் என்று என என்ற என்பது என்பதை என்றால் என்றும்
      எனும் என்னும் ஆகிய ஏன் எப்படி எங்கே எப்போது`,
    auxiliaries: `உள்ள உள்ளது உள்ளன உள்ளார் உள்ளனர் உண்டு இல்லை அல்ல ஆகும்
      இரு{க்கும்,க்கிறது,க்கிறார்,க்க,ந்த,ந்தது,ந்தார்,ந்தால்,ப்பது} வேண்டும் வேண்டாம் முடியும் முடியாது கூடாது கொண்டு
      கொண்ட கொள்ள`,
    lightVerbs: "செய்து செய்ய செய்த செய்யும் வந்து வந்த வரும் வருகிறது கூறினார் தெரிவித்தார்",
    adverbs: `மிக மிகவும் ரொம்ப மட்டும் மட்டுமே கூட இன்னும் மீண்டும் இங்கு இங்கே அங்கு அங்கே இப்போது அப்போது தற்போது
      இப்படி அப்படி இவ்வாறு சுமார் ஆம்`,
    numerals: "ஒன்று இரு இரண்டு மூன்று நான்கு ஐந்து ஏழு எட்டு ஒன்பது பத்து",
  },
  tr: {
    determiners: `bir bu şu o her hiç hiçbir bazı birkaç birçok bütün tüm diğer başka aynı böyle şöyle öyle hangi kaç
      çok az fazla biraz herhangi`,
    pronouns: `ben beni bana bende benden benim sen seni sana sende senden senin {o,bu,şu}{nu,na,nda,ndan,nun,nunla}
      {biz,siz}{,i,e,de,den} bizim sizin {onlar,bunlar}{,ı,a,da,dan,ın} kendi kendi{m,si,ni,ne,sine,sini,leri,lerini}
      kim kimi kime kimse ne neyi neler biri birisi hepsi herkes şey şeyi şeyler {bura,ora,nere}{da,de,ya,ye,dan,den}`,
    postpositions: `için ile gibi kadar göre karşı rağmen beri dolayı sonra önce boyunca üzere hakkında tarafından
      arasında içinde içerisinde üzerine üzerinde altında yanında dışında itibaren ait dair ilgili ilişkin birlikte
      beraber`,
    conjunctions: `ve veya ya yahut ama fakat ancak lakin çünkü eğer ise ki de da hem yani oysa ayrıca hatta diye
      nasıl neden niye niçin`,
    auxiliaries: `değil değildir değilim var vardı vardır yok yoktu yoktur idi imiş iken
      ol{an,arak,up,sa,sun,ur,abilir,acak,ması,mak,maz,madı,mayan,muş,muştur,uyor} oldu oldu{ğu,ğunu,ğundan,kça} gerek
      gerekir gerekiyor lazım`,
    lightVerbs: `etmek etti ettiği eden eder ederek ediyor edildi edilen ederim yapmak yapan yaptı yaptığı yapılan
      yapıyor dedi diyor diyen söyledi`,
    particles: "mi mı mu mü midir mıdır misin mısın bile dahi işte evet hayır",
    adverbs: `daha en pek gayet sadece yalnız yalnızca artık hala hâlâ henüz hep hemen yine gene tekrar şimdi bazen
      asla belki zaten acaba aslında gerçekten yaklaşık özellikle kez defa`,
    numerals: "iki üç dört beş altı yedi sekiz dokuz on ilk ikinci",
    typed: "icin cok degil cunku hic sey simdi boyle oyle once diger oldugu bi",
  },
};
