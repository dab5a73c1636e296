// Words as people write them. Each corpus has a hundred rows a theme, with function words between the theme's words.
import assert from "node:assert/strict";
import { infer, mine, update } from "../../mod.ts";
import { counted, sentences, SUBJECTS } from "../support/inputs.ts";
import { range, total } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const ENGLISH = "the and of with for is was to in that it this";
const [PETS, MONEY] = SUBJECTS.map((words) => words.join(" "));

function rows(theme, between = ENGLISH, count = 100, seed = 1) {
  const random = seeded(seed + theme.length);
  const pick = (words) => words[Math.floor(random() * words.length)];
  const [words, fillers] = [theme.split(theme.includes("|") ? "|" : " "), between.split(" ")];
  return range(count, () => range(6, () => `${pick(fillers)} ${pick(words)}`).join(" "));
}

const fit = (documents, options) =>
  mine({ documents, topics: 2, backend: "cpu", include: ["matrix", "model"], ...options });
const wordsIn = (documents, options) => counted(documents, options).vocabulary.sort();
const sorted = (words) => words.split(words.includes("|") ? "|" : " ").sort();

Deno.test("words with signs and digits are words of their own, and work as seeds", async () => {
  const theme = "C++ C# .NET Node.js R&D AT&T 401k 4K W-2 IL-6 IL-10 COVID-19";
  assert.deepEqual(wordsIn(rows(theme)), sorted(theme.toLowerCase()));
  const { topics, warnings } = await fit([...rows(theme), ...rows(PETS)], {
    seeds: [{ name: "odd", words: theme.split(" ") }],
  });
  assert.deepEqual([topics.find(({ name }) => name === "odd").seeds, warnings], [theme.toLowerCase().split(" "), []]);
  assert.deepEqual(
    wordsIn(["A 401(k), $5k, mid-2004, salt&pepper, a #hashtag, end.Next sum 2+2, covid19 covid-19 covid-19"]),
    sorted("401k mid salt pepper hashtag end sum covid-19"),
  );
});

Deno.test("stop lists keep work, state, war and money, and lose the function words", () => {
  for (
    const [theme, between] of [
      ["trabajo empleo estado", "el la de que en los por para"],
      ["война деньги работа", "и в не на что это как для"],
      ["recht gott", "der die das und ist nicht mit von"],
      ["stato città", "il di che non della per sono gli"],
      ["guvern școală", "și în de la cu pentru este care"],
      ["政府 經濟", "我們 這個 的 是 他們"],
      ["حکومت تعلیم", "میں سے کے کی ہے اور"],
    ]
  ) assert.deepEqual(wordsIn(rows(theme, between), { noPhrases: true }), sorted(theme));
});

Deno.test("a row loses only its own language's stop words", async () => {
  const english = [...rows("war man hat car son"), ...rows(PETS, ENGLISH, 161)];
  const german = rows("katze hund garten", "der die das und ist nicht mit von war man hat auch", 9);
  const french = rows("banque impôt crédit", "le la les des est une dans pour car son avec qui", 30);
  const documents = [...english, ...german, ...french];
  const { bags, settings } = counted(documents);
  assert.deepEqual(settings.languages, ["en", "fr", "de"]);
  const kept = (from, to) => [...new Set(bags.slice(from, to).flat().map(([word]) => word))].sort();
  assert.deepEqual(
    [kept(0, 100), kept(261, 270), kept(270)],
    ["war man hat car son", "katze hund garten", "banque impôt crédit"].map(sorted),
  );
  assert.deepEqual(bags.slice(0, 100).map((bag) => total(bag.map(([, count]) => count))), range(100, () => 6));

  const result = await fit(documents, { topics: 4, include: ["documents", "model"] });
  assert.deepEqual((await infer({ model: result.model, documents })).documents, result.documents);
});

Deno.test("the forms of a word are one word, in its commonest spelling", () => {
  for (
    const [language, ...words] of [
      [
        "en",
        "love loved loves loving",
        "school schools",
        "buy bought buying",
        "child children",
        "stop stopped",
        "easy easier",
        "hour hours hrs",
      ],
      [
        "ru",
        "украина украине украину",
        "россиян россиянам россиянин",
        "иран ирана ираном",
        "россия россии",
        "год года лет",
      ],
      ["ko", "배송이 배송을 배송은"],
      ["de", "haus häuser hauses", "regierung regierungen", "regieren"],
      ["es", "universidad universidades", "universo", "trabajo trabajos"],
      ["fr", "université universités", "univers", "maison maisons"],
      ["it", "libro libri"],
      ["pt", "livro livros"],
      ["nl", "boek boeken"],
      ["sv", "bil bilar"],
      ["fi", "talo talossa talon"],
      ["hu", "ház házak házban"],
      ["tr", "kitap kitaplar kitapları"],
      ["pl", "szkoła szkoły szkołami"],
      ["cs", "škola školy školou"],
      ["ro", "școală școala şcoala"],
      ["el", "άνθρωπος ανθρώπων"],
      ["ar", "كتاب الكتاب"],
      ["hi", "लड़का लड़कों"],
      ["id", "membeli dibeli", "pembeli"],
      ["ca", "llibre llibres"],
      ["et", "raamat raamatus raamatud"],
    ]
  ) {
    const firsts = words.map((forms) => forms.split(" ")[0]);
    assert.deepEqual(wordsIn([...words, ...firsts], { language }), firsts.sort(), language);
  }
});

Deno.test("words that only share a stem stay apart, and stem: false keeps all forms apart", () => {
  const words =
    "news new university universe universal organ organization general generation busy business even evening final finally";
  assert.deepEqual(wordsIn([words], { stopwords: [] }), sorted(words));
  assert.deepEqual(wordsIn(["love loved loves"], { stem: false }), ["love", "loved", "loves"]);
});

Deno.test("a topic lists the forms behind a word, and seeds and new text match any form", async () => {
  const documents = [...rows("love love love loved school school schools teacher"), ...rows(MONEY)];
  const { topics, model } = await fit(documents, { seeds: [{ name: "school", words: ["loving", "schools"] }] });
  const { id, seeds, words } = topics.find(({ name }) => name === "school");
  assert.deepEqual(seeds, ["love", "school"]);
  assert.deepEqual(words.slice(0, 3).map(({ forms }) => forms), [["love", "loved"], ["school", "schools"], undefined]);
  assert.ok((await infer({ model, documents: ["Teachers loving"] })).documents[0].topics[id] > 0.9);
});

Deno.test("a phrase is shown as it is written, and not by its stems", () => {
  const documents = sentences(seeded(1), 300).map((text, at) =>
    text.replace("New York", at % 12 === 2 ? "stops working" : "stopped working")
  );
  assert.deepEqual(counted(documents).forms.get("stopped working"), ["stopped working", "stops working"]);
});

Deno.test("Turkish has two letters i, also in capitals", () => {
  const documents = rows("sınır sınır SINIR sinir sinir SİNİR", "ve bir bu için ile çok daha gibi");
  const { bags, vocabulary } = counted(documents);
  assert.deepEqual(vocabulary.sort(), ["sinir", "sınır"]);
  const found = total(bags.flat().map(([word, count]) => word === "sınır" ? count : 0));
  assert.equal(found, documents.join(" ").match(/sınır|SINIR/g).length);
});

Deno.test("a Hebrew abbreviation stays whole, with either mark", () => {
  assert.deepEqual(wordsIn(rows('צה"ל צה"ל צה"ל צה״ל בג״ץ', "של את על לא עם זה")), ["בג״ץ", 'צה"ל']);
});

Deno.test("entities are letters, and a word that a line's end breaks is whole", () => {
  assert.deepEqual(wordsIn(rows("caf&eacute; M&uuml;nchen &lt;span&gt;")), ["café", "münchen"]);
  assert.deepEqual(wordsIn(rows("inv-\noice invoice refund")), ["invoice", "refund"]);
});

Deno.test("a word is one with a hyphen or without, and per cent is one phrase", () => {
  const theme = "co-operation|cooperation|cooperation|per cent|e-mail|e-mail|email";
  assert.deepEqual(wordsIn(rows(theme)), ["cooperation", "e-mail", "per cent"]);
});

Deno.test("a frequent negated word is a term of its own", async () => {
  const documents = [
    ...rows("not clean|wasn't very clean|smell|stain"),
    ...rows("clean fresh bright"),
    "Not. Clean",
    "not bright",
  ];
  const { topics, vocabulary, model } = await fit(documents);
  assert.deepEqual(vocabulary.toSorted(), sorted("not clean|smell|stain|clean|fresh|bright"));
  const bad = topics.findIndex(({ words }) => words[0].word === "not clean");
  const tagged = (await infer({ model, documents: ["It isn't clean", "It is clean"] })).documents;
  assert.deepEqual(tagged.map(({ topics }) => Math.round(topics[bad])), [1, 0]);
});

Deno.test("frequent emoji are words, whatever their skin tone", async () => {
  const documents = [
    ...rows("😂 🎉 ❤️ 👍🏽 👍 🇫🇷", ""),
    ...rows("😡 👎 💔", "").map((text) => text.replaceAll(" ", "")),
    "🦄 ©",
  ];
  const { topics, vocabulary } = await fit(documents, { words: 3 });
  assert.deepEqual(vocabulary.toSorted(), sorted("😂 🎉 ❤ 👍 🇫🇷 😡 👎 💔"));
  assert.ok(topics.some(({ words }) => words.every(({ word }) => "😡👎💔".includes(word))));
});

Deno.test("a warning names the remedy where a user's own stop list lets function words head the topics", async () => {
  const warningsOf = async (options) =>
    (await fit([...rows(PETS, "the of"), ...rows(MONEY, "and with")], options)).warnings;
  const [{ code, message }] = await warningsOf({ stopwords: ["cat"] });
  assert.deepEqual([code, /set `language` to auto/.test(message)], ["function-words", true]);
  assert.deepEqual(await warningsOf({ stopwords: ["cat"], language: "auto" }), []);
});

Deno.test("a middle dot parts no Catalan word, and a word is one with or without its vowel marks", () => {
  assert.deepEqual(
    wordsIn(["El col·legi, el COL·LEGI, el coŀlegi i l'intel·ligència; casa·jardí"], { language: "ca" }),
    sorted("col·legi intel·ligència casa jardí"),
  );
  assert.deepEqual(wordsIn(["مَدْرَسَة مدرسة مدرســة"], { language: "ar" }), ["مدرسة"]);
  assert.deepEqual(wordsIn(["שָׁלוֹם שלום"], { language: "he" }), ["שלום"]);
  assert.deepEqual(wordsIn(["за\u0301мок замок"], { language: "ru" }), ["замок"]);
});

Deno.test("Bulgarian has topics and word forms, and Russian among English is not taken for it", async () => {
  const between = "на за че от това съм";
  const documents = [
    ...rows("пратка пратката пратки куриер куриерът куриерите", between),
    ...rows("фактура фактурите такса такси", between),
  ];
  const { vocabulary, diagnostics } = await fit(documents);
  assert.deepEqual([diagnostics.text.language, vocabulary.length], ["bg", 4]);
  const russian = rows("посылка курьер доставка", "на за от по до при под над без", 12);
  assert.deepEqual(counted([...rows(PETS, ENGLISH, 600), ...russian]).settings.languages, ["en", "ru"]);
});

Deno.test("addresses, account numbers and rare codes are in no part of a model", async () => {
  const secrets = ["GB29NWBK60161331926819", "hunter2", "josé.o'garcía@correo.example", "Winter-24", "x-zq81"];
  const always = "acct55512345 ps5 0x80070005";
  const documents = [...rows(PETS), ...rows(MONEY)].map((text, at) =>
    `${text} ${at % 25 === 0 ? `not ${secrets.join(" ")}` : ""} ${at % 3 ? "" : always}`
  );
  const first = await fit([...documents, ...documents]);
  const later = await update({ model: (await fit(rows(PETS))).model, documents, include: ["matrix"] });
  for (const { model, vocabulary } of [first, later]) {
    // Those two hold numbers alone, and their base64 spells short words by chance.
    assert.doesNotMatch(
      atob(model).split("\n")[1].replace(/"(?:rows|pools)":"[^"]*"/g, ""),
      /nwbk|hunter|jos|garc|correo|winter|zq81|acct/i,
    );
    assert.match(vocabulary.join(), /ps5/);
    assert.match(vocabulary.join(), /0x80070005/);
  }
});
