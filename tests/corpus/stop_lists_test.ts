import assert from "node:assert/strict";
import { fold } from "../../corpus/text/folding.ts";
import { loadStemmers } from "../../corpus/text/forms/stemmers.ts";
import { Scanner } from "../../corpus/text/scanning/scanner.ts";
import { BORROWED_STOPWORDS, functionWords, LANGUAGES, negators } from "../../corpus/text/stop_lists/lists.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { counted } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { fc, forAll, randoms } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

/** A language, some sentences in it, and their content words. */
const SAMPLES: [language: string, text: string, content: string][] = [
  [
    "en",
    "I dont think thats the bill we were sent. Ur parcel didnt get thru customs, and she is ill.",
    "think bill sent parcel customs ill",
  ],
  ["zh", "我们的政府已经在这个城市进行了改革。但是他们没有工作，因为经济不是很稳定。", "政府 城市 改革 工作 经济 稳定"],
  ["zh", "我們的政府已經在這個城市進行了改革。但是他們沒有工作，因為經濟不是很穩定。", "政府 城市 改革 工作 經濟 穩定"],
  [
    "es",
    "El estado no ha podido crear más empleo para los jóvenes. Ellos dicen que su trabajo tambien está en peligro.",
    "estado crear empleo jóvenes trabajo peligro",
  ],
  [
    "hi",
    "सरकार ने कहा कि इस साल शहर में पानी की कमी नहीं होगी। लोग अपने काम के लिए दिल्ली जा रहे हैं।",
    "सरकार साल शहर पानी कमी लोग काम दिल्ली",
  ],
  [
    "ar",
    "قال الوزير إن الحرب لم تكن في مصلحة الدولة. وقد كان العمل في هذه المدينة صعبا، ولكن الناس لديهم أمل.",
    "الوزير الحرب مصلحة الدولة العمل المدينة صعبا الناس أمل",
  ],
  [
    "fr",
    "Cet été, l'État n'a pas pu financer les écoles. Nous avons déjà dit qu'elles auraient besoin d'argent.",
    "été état financer écoles besoin argent",
  ],
  [
    "bn",
    "সরকার এই বছর শহরের জন্য নতুন কাজ করবে। কিন্তু তাদের কাছে টাকা নেই এবং মানুষ খুব চিন্তিত।",
    "সরকার বছর শহরের নতুন কাজ টাকা মানুষ চিন্তিত",
  ],
  [
    "pt",
    "O estado não tem dinheiro para as escolas. Eles disseram que o trabalho dos professores também foi muito bom.",
    "estado dinheiro escolas trabalho professores bom",
  ],
  [
    "ru",
    "Война ещё не закончилась, и деньги уже нужны всем. Он сказал, что у нее будет работа в этом городе.",
    "война закончилась деньги нужны работа городе",
  ],
  [
    "ur",
    "حکومت نے کہا ہے کہ شہر میں پانی کی کمی نہیں ہوگی۔ لوگ اپنے کام سے خوش ہیں۔",
    "حکومت شہر پانی کمی لوگ کام خوش",
  ],
  [
    "id",
    "Pemerintah mengatakan bahwa harga air tidak akan naik tahun ini. Orang di kota itu bisa bekerja karena ada pabrik baru.",
    "pemerintah harga air naik tahun orang kota bekerja pabrik baru",
  ],
  [
    "ms",
    "Kerajaan berkata bahawa harga air tidak akan naik. Mereka boleh bekerja di bandar itu kerana ada kilang baharu.",
    "kerajaan harga air naik bekerja bandar kilang baharu",
  ],
  [
    "de",
    "Sie hätten das Recht, an ihren Gott zu glauben. Trotzdem könne er seit einem Jahr keine gute Arbeit finden.",
    "recht gott glauben jahr gute arbeit finden",
  ],
  [
    "ja",
    "政府はこの問題について説明しませんでした。しかし、私たちの仕事には水が必要だったのです。",
    "政府 問題 説明 仕事 水 必要",
  ],
  [
    "mr",
    "या शहरात पाणी नाही आणि लोक खूप नाराज आहेत. सरकारने त्यांना नवीन काम दिले होते.",
    "शहरात पाणी लोक नाराज सरकारने नवीन काम",
  ],
  [
    "tr",
    "Bu şehirde su çok pahalı ve hiç iş yok. Ama devlet onlar için yeni bir okul yaptı.",
    "şehirde su pahalı iş devlet yeni okul",
  ],
  [
    "ta",
    "இந்த ஆண்டு நகரத்தில் தண்ணீர் இல்லை என்று அவர் கூறினார். ஆனால் மக்கள் ஒரு புதிய வேலை செய்ய வேண்டும்.",
    "ஆண்டு நகரத்தில் தண்ணீர் மக்கள் புதிய வேலை",
  ],
  [
    "vi",
    "Chúng tôi đã không có tiền để mua nhà. Nhưng nước ở đây rất sạch và họ cũng thích biển.",
    "tiền mua nhà nước sạch thích biển",
  ],
  [
    "ko",
    "그리고 우리는 이 도시 문제 때문에 돈 걱정 많이 했다. 하지만 그것은 정말 좋은 정책 같아요.",
    "도시 문제 돈 걱정 좋은 정책",
  ],
  [
    "it",
    "Lo stato non ha ancora pagato i lavori della città. Dicono che l'acqua potrebbe essere più cara quest'anno.",
    "stato pagato lavori città acqua cara anno",
  ],
  [
    "fa",
    "دولت گفت که آب این شهر کافی نیست. اما مردم برای کار به تهران می‌روند و پول آن‌ها خرج می‌شود.",
    "دولت آب شهر کافی مردم کار تهران می‌روند پول خرج",
  ],
  [
    "pl",
    "Państwo nie ma już pieniędzy na nowe szkoły. Oni mówią, że praca w tym mieście będzie bardzo trudna.",
    "państwo pieniędzy nowe szkoły praca mieście trudna",
  ],
  [
    "uk",
    "Війна ще не закінчилася, але люди вже повертаються до міста. Вони кажуть, що їм потрібно мати гроші.",
    "війна закінчилася люди повертаються міста мати гроші",
  ],
  [
    "nl",
    "De staat heeft dit jaar geen geld voor het onderwijs. Zij zeggen dat er ook niet genoeg werk zal zijn.",
    "staat jaar geld onderwijs werk",
  ],
  ["th", "เราไม่มีเงินและน้ำในเมืองนี้ แต่รัฐบาลจะสร้างถนนให้เขาครับ", "เงิน น้ำ เมือง รัฐบาล สร้าง ถนน"],
  [
    "ro",
    "Statul nu are bani pentru școli și spitale. Aceştia spun că apa din oraș este bună, dar şi foarte scumpă.",
    "statul bani școli spitale apa oraș bună scumpă",
  ],
  [
    "he",
    "הממשלה אמרה כי אין לה כסף בשביל העיר הזאת. אבל אנחנו לא יכולים לחיות בלי מים, וגם צריך עבודה.",
    "הממשלה כסף העיר לחיות מים עבודה",
  ],
  [
    "el",
    "Το κράτος δεν έχει χρήματα για την πόλη. Όμως αυτή η δουλειά θα είναι πολύ καλή.",
    "κράτος χρήματα πόλη δουλειά καλή",
  ],
  [
    "cs",
    "Stát už nemá peníze, které by mohl dát městu. Práce však bude ještě velmi těžká.",
    "stát peníze městu práce těžká",
  ],
  [
    "sv",
    "Staten har inte några pengar till skolan. Hon säger att det också ska bli ett bra år för staden.",
    "staten pengar skolan bra år staden",
  ],
  [
    "sr",
    "Држава није имала новац за воду. Они ће ипак бити у граду, јер тамо има посла.",
    "држава новац воду граду посла",
  ],
  ["sr", "Posle rata niko nije znao gde je novac. Ovde će uvek biti posla.", "rata znao novac posla"],
  ["hr", "Poslije rata nitko nije znao gdje je novac. Ovdje će uvijek biti posla.", "rata znao novac posla"],
  ["ne", "यो शहर धेरै राम्रो छ तर यहाँ पानी छैन। हामी पनि नयाँ काम गर्न चाहन्छौं।", "शहर राम्रो पानी नयाँ काम चाहन्छौं"],
  ["yi", "מיר האָבן נישט קיין געלט אין דער שטאָט. אבער זיי זענען געווען מיט די קינדער.", "געלט שטאָט קינדער"],
];

/** Work, state, war, money, city, year, people, water, good and new. */
const CONTENT_WORDS: Record<string, string> = {
  af: "werk staat oorlog geld stad jaar mense water goed nuut",
  ar: "عمل دولة حرب مال مدينة سنة عام ناس ماء جيد جديد",
  bg: "работа държава война пари град година хора вода добър нов",
  bn: "কাজ রাষ্ট্র যুদ্ধ টাকা শহর বছর মানুষ জল পানি ভালো নতুন",
  br: "labour stad brezel arc'hant kêr bloaz tud dour mat nevez",
  ca: "treball estat guerra diners ciutat any gent aigua bo nou",
  cs: "práce stát válka peníze město rok lidé voda dobrý nový",
  da: "arbejde stat krig penge by år folk vand god ny",
  de: "arbeit staat krieg geld stadt jahr leute menschen wasser gut neu",
  el: "δουλειά κράτος πόλεμος χρήματα πόλη χρόνος άνθρωποι νερό καλός νέος",
  en: "work state war money city year people water good new",
  eo: "laboro ŝtato milito mono urbo jaro homoj akvo bona nova",
  es: "trabajo estado guerra dinero ciudad año gente agua bueno nuevo",
  et: "töö riik sõda raha linn aasta inimesed vesi hea uus",
  eu: "lan estatu gerra diru hiri urte jende ur on berri",
  fa: "کار دولت جنگ پول شهر سال مردم آب خوب جدید نو",
  fi: "työ valtio sota raha kaupunki vuosi ihmiset vesi hyvä uusi",
  fr: "travail état guerre argent ville an année gens eau bon nouveau neuf",
  ga: "obair stát cogadh airgead cathair bliain daoine uisce maith nua",
  gl: "traballo estado guerra diñeiro cidade ano xente auga bo novo",
  gu: "કામ રાજ્ય યુદ્ધ પૈસા શહેર વર્ષ લોકો પાણી સારું નવું",
  ha: "aiki jiha yaƙi kuɗi birni shekara mutane ruwa kyau sabo",
  he: "עבודה מדינה מלחמה כסף עיר שנה אנשים מים טוב חדש",
  hi: "काम राज्य युद्ध पैसा शहर साल लोग पानी अच्छा नया",
  hr: "rad posao država rat novac grad godina ljudi voda dobar nov",
  hu: "munka állam háború pénz város év emberek víz jó új",
  hy: "աշխատանք պետություն պատերազմ փող քաղաք տարի մարդիկ ջուր լավ նոր",
  id: "kerja negara perang uang kota tahun orang air baik baru",
  it: "lavoro stato guerra soldi città anno gente acqua buono nuovo",
  ja: "仕事 国 戦争 金 都市 年 人 水 良い いい 新しい",
  ko: "일 국가 전쟁 돈 도시 년 사람 물 좋은 새",
  ku: "کار دەوڵەت جەنگ پارە شار ساڵ خەڵک ئاو باش نوێ",
  la: "opus civitas bellum pecunia urbs annus populus aqua bonus novus",
  lt: "darbas valstybė karas pinigai miestas metai žmonės vanduo geras naujas",
  lv: "darbs valsts karš nauda pilsēta gads cilvēki ūdens labs jauns",
  mr: "काम राज्य युद्ध पैसा शहर वर्ष लोक पाणी चांगला नवीन",
  ms: "kerja negara perang wang bandar tahun orang air baik baharu baru",
  ne: "काम राज्य युद्ध पैसा शहर वर्ष मानिस पानी राम्रो नयाँ",
  nl: "werk staat oorlog geld stad jaar mensen water goed nieuw",
  no: "arbeid stat krig penger by år folk vann god bra ny",
  pl: "praca państwo wojna pieniądze miasto rok ludzie woda dobry nowy",
  pt: "trabalho estado guerra dinheiro cidade ano pessoas povo água bom novo",
  ro: "muncă stat război bani oraș an oameni apă bun nou nouă",
  ru: "работа государство война деньги город год люди вода хороший новый",
  sk: "práca štát vojna peniaze mesto rok ľudia voda dobrý nový",
  sl: "delo država vojna denar mesto leto ljudje voda dober nov",
  so: "shaqo dawlad dagaal lacag magaalo sanad dad biyo wanaagsan cusub",
  sr: "рад посао држава рат новац град година људи вода добар нов rad država rat grad",
  st: "mosebetsi naha ntoa chelete toropo selemo batho metsi molemo ncha",
  sv: "arbete stat krig pengar stad år folk vatten bra god ny",
  sw: "kazi serikali vita pesa mji mwaka watu maji nzuri mpya",
  ta: "வேலை அரசு போர் பணம் நகரம் ஆண்டு மக்கள் தண்ணீர் நல்ல புதிய",
  th: "งาน รัฐ สงคราม เงิน เมือง ปี คน น้ำ ดี ใหม่",
  tl: "trabaho estado digmaan pera lungsod taon tao tubig mabuti mahusay bago",
  tr: "iş devlet savaş para şehir yıl insanlar su iyi yeni",
  uk: "робота держава війна гроші місто рік люди вода добрий новий",
  ur: "کام ریاست جنگ پیسہ شہر سال لوگ پانی اچھا نیا",
  vi: "việc bang chiến tiền phố năm người nước tốt mới",
  yi: "אַרבעט מדינה מלחמה געלט שטאָט יאָר מענטשן וואַסער גוט נײַ",
  yo: "iṣẹ́ ìpínlẹ̀ ogun owó ìlú ọdún ènìyàn omi dára tuntun",
  zh: "工作 国家 國家 战争 戰爭 钱 錢 城市 年 人 人民 水 好 新",
  zu: "umsebenzi izwe impi imali idolobha unyaka abantu amanzi kuhle okusha",
};

for (const [language, text, content] of SAMPLES) {
  Deno.test(`only content words outlast the stop list of ${language}: ${content}`, () => {
    assert.equal(counted([text], { language }).vocabulary.join(" "), fold(content));
    assert.deepEqual(counted([text]).settings.languages, [language]);
  });
}

Deno.test("no stop list has its language's everyday content words", () => {
  assert.deepEqual(LANGUAGES, ["en", ...Object.keys(CONTENT_WORDS).filter((code) => code !== "en")]);
  for (const language of LANGUAGES) {
    const listed = new Set([...functionWords(language), ...BORROWED_STOPWORDS]);
    assert.deepEqual(fold(CONTENT_WORDS[language]).split(" ").filter((word) => listed.has(word)), [], language);
  }
});

/** Real words of a language. */
const wordsOf = (language) => [
  ...functionWords(language),
  ...fold(
    [CONTENT_WORDS[language], ...SAMPLES.flatMap(([code, , content]) => code === language ? content : [])].join(" "),
  ).split(" "),
];

Deno.test("every stemmer takes any word of any language, and any start of one with any ending", async () => {
  const stemmers = await loadStemmers(LANGUAGES);
  const all = LANGUAGES.flatMap(wordsOf);
  await forAll([randoms], (random) => {
    const pick = (words) => words[Math.floor(random() * words.length)];
    for (const [language, stem] of stemmers) {
      const own = wordsOf(language);
      const spliced = range(300, () => pick(own) + [...pick(own)].slice(-1 - 4 * random()).join(""));
      for (const word of [...own, ...spliced, ...range(100, () => pick(all))]) {
        assert.ok(stem(word).length > 0, `${language} ${word}`);
      }
    }
  }, 5);
});

Deno.test("text in any mix of languages is counted", () =>
  forAll([randoms, fc.subarray([...LANGUAGES], { minLength: 2, maxLength: 5 })], (random, languages) => {
    const lists = languages.map(wordsOf);
    const documents = range(60, (at) => {
      const words = lists[at % lists.length];
      return `${range(12, () => words[Math.floor(random() * words.length)]).join(" ")} kedge`;
    });
    for (const language of ["auto", languages.join()]) {
      assert.ok(counted(documents, { language }).vocabulary.some((word) => word.includes("kedge")));
    }
  }, 60));

function runsIn(text) {
  using heap = new TextHeap(runtime);
  const scanner = new Scanner(heap);
  scanner.addText(text);
  scanner.finish();
  return scanner.runs;
}

Deno.test("every function word is one token, spelled as the scanner spells it", () => {
  for (const language of LANGUAGES) {
    const words = functionWords(language);
    assert.deepEqual(runsIn(words.join(" ")), words, language);
  }
});

Deno.test("English contractions without an apostrophe are listed unless they spell a content word", () => {
  const isListed = (word: string): boolean => functionWords("en").includes(word);
  assert.deepEqual(
    "dont cant wont im ive youre ill id wed hell shell".split(" ").filter(isListed),
    "dont cant wont im ive youre".split(" "),
  );
});

Deno.test("a negator is a function word, shown in one spelling for all its forms", () => {
  for (const language of LANGUAGES) {
    assert.deepEqual(Object.keys(negators(language)).filter((word) => !functionWords(language).includes(word)), []);
  }
  const shown = (language: string, words: string): string =>
    words.split(" ").map((word) => negators(language)[word]).join(" ");
  assert.equal(shown("en", "not don't dont cannot won't no never without"), "not not not not not no never no");
  assert.equal(shown("de", "nicht keine"), "nicht kein");
  assert.equal(shown("zh", "不 没有 没"), "不 没有 没有");
  assert.deepEqual([shown("fr", "pas"), shown("es", "no"), shown("ru", "не")], ["pas", "no", "не"]);
  assert.deepEqual(["ja", "tr", "ta"].flatMap((language) => Object.keys(negators(language))), []);
  assert.equal(negators("en").constructor, undefined);
});
