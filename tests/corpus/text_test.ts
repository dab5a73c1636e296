import assert from "node:assert/strict";
import { Scanner } from "../../corpus/text/scanning/scanner.ts";
import {
  AFTER_COLON,
  AFTER_HYPHEN,
  FLAG_BITS,
  FOLLOWS,
  OPENS_LINE,
  OPENS_SENTENCE,
} from "../../corpus/text/scanning/tokens.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { mine } from "../../mod.ts";
import { counted, sentences, SUBJECTS } from "../support/inputs.ts";
import { range, total } from "../support/numbers.ts";
import { PETS_AND_MONEY } from "../support/planted.ts";
import { fc, forAll, seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

const wordsOf = (text, options = { stopwords: [] }) => counted([text], options).vocabulary.join(" ");

Deno.test("words are found in any script, and noise is left out", () => {
  for (
    const [text, words] of [
      ["Cat CAT ｃａｔ cat's cat’s ﬁsh", "cat fish"],
      ["caf\u00e9 cafe\u0301 CAFÉ", "café"],
      ["Straße STRASSE straße", "straße"],
      ["ΟΔΟΣ οδος İstanbul istanbul", "οδος istanbul"],
      ["हिन्दी भाषा مرحبا Привет 한국어 𐐀𐐁", "हिन्दी भाषा مرحبا привет 한국어 𐐨𐐩"],
      ["co\u00adoperate \u200fword\u200e one\u200btwo Windows™", "cooperate word one two windows"],
      ["42 3.5 1,000 21st 1990s £5.8bn 5g covid-19 mp3 x", "5g covid-19 mp3"],
      ["see HTTPS://a.example/b?c=d, Www.example.org or ann.lee@example.org today", "see or today"],
      [
        '<p class="big">bold<br/>text&nbsp;here</p> [link](docs/page.md) \x1b[32mgreen\x1b[0m',
        "bold text here link green",
      ],
      ["if cats <dogs and mice> rats", "if cats dogs and mice rats"],
      ["user_id _stress_ o'brien 'quoted' 👩‍🎨art", "user_id stress o'brien quoted 👩 🎨 art"],
      [`short ${"a".repeat(81)} word`, "short word"],
      ["北京大学的学生用iPhone学习", "北京 大学 的 学生 用 iphone 学习"],
      ["東京の銀行はコンピューターを買う", "東京 銀行 コンピューター 買う"],
      ["ฉันทำงานที่ธนาคาร", "ฉัน ทำงาน ที่ ธนาคาร"],
    ]
  ) assert.equal(wordsOf(text), words, text);
  assert.equal(wordsOf("The CAT’s constructor isn't here", {}), "cat constructor");
  assert.equal(wordsOf("L'état de l'école qu'ils aiment aujourd'hui", { language: "fr" }), "état école aiment");
  assert.equal(wordsOf("Ankara'nın Ankara'da", { language: "tr" }), "ankara");
});

Deno.test("a long run of unspaced text is split as a short one is", () => {
  assert.deepEqual(counted(["银行贷款利率政策市场经济发展".repeat(100)], { noPhrases: true }).vocabulary, [
    ..."银行 贷款 利率 政策 市场 经济 发展".split(" "),
  ]);
});

Deno.test("a long text has the words of its parts, whatever they swell to", () => {
  const { bags } = counted(["ﷺ".repeat(5000), "Café 𐐀𐐁, ".repeat(3000)], { stopwords: [], noPhrases: true });
  const countOf = (wanted) => total(bags.flat().map(([word, count]) => word === wanted ? count : 0));
  assert.deepEqual(["عليه", "café", "𐐨𐐩"].map(countOf), [5000, 3000, 3000]);
});

Deno.test("the scanner finds the runs that a regular expression does", () => {
  const pieces = fc.constantFrom(
    ..."aZé𐐀я7'_ -.\n€😀",
    "\ud800",
    "internationalis",
    "xinternationalis",
    // A run of up to twelve bytes is told apart in another way than a longer one.
    "elevenbytes",
    "\u0915\u093f",
  );
  return forAll([fc.array(fc.array(pieces, { maxLength: 60, size: "max" }), { maxLength: 40 })], (texts) => {
    using heap = new TextHeap(runtime);
    const scanner = new Scanner(heap), wanted = [];
    for (const text of texts.map((parts) => parts.join(""))) {
      scanner.addText(text);
      const runs = text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|['_](?=\p{L}))*/gu) ??
        [];
      wanted.push(...runs.filter((run) => /\p{L}/u.test(run) && run.length <= 80));
    }
    assert.deepEqual([...scanner.finish()].map((token) => scanner.runs[token >> FLAG_BITS]), wanted);
    assert.equal(new Set(scanner.runs).size, scanner.runs.length);
  }, 500);
});

Deno.test("a token's flags say what lies between it and the one before", () => {
  const gaps = fc.array(fc.constantFrom(..." -‐,.:\n。€"), { minLength: 1, maxLength: 3 }).map((signs) =>
    signs.join("")
  );
  return forAll(
    [fc.array(fc.tuple(gaps, fc.constantFrom("Word", "слово", "中", "𐐀𐐁")), { maxLength: 30 })],
    (pairs) => {
      using heap = new TextHeap(runtime);
      const scanner = new Scanner(heap);
      scanner.addText(`first${pairs.flat().join("")}`);
      const signs = [/^[ \n‐-]+$/, /[‐-]$/, /:/, /[.:\n。]/, /\n/];
      const flags = [FOLLOWS, AFTER_HYPHEN, AFTER_COLON, OPENS_SENTENCE, OPENS_LINE];
      assert.deepEqual(
        [...scanner.finish()].slice(1).map((token) => [
          flags.filter((flag) => token & flag),
          scanner.runs[token >> FLAG_BITS],
        ]),
        pairs.map(([gap, word]) => [flags.filter((_, at) => signs[at].test(gap)), word.toLowerCase()]),
      );
    },
    300,
  );
});

Deno.test("many words that end alike are each counted in their own documents", () => {
  const word = (number) => `w${number}internationalisation`;
  const { bags } = counted(range(3000, (at) => range(10, (step) => word(7 * at + step)).join(" ")));
  bags.forEach((bag, at) => assert.deepEqual(bag, range(10, (step) => [word(7 * at + step), 1])));
});

const SAMPLES = {
  en: "The cat and the dog are in the garden, and they will not come to us.",
  de: "Die Katze und der Hund sind nicht in dem Garten, weil es dort zu kalt ist.",
  fr: "Le chat et le chien sont dans le jardin, mais ils ne veulent pas de nous.",
  es: "El gato y el perro están en el jardín, pero no quieren venir con nosotros.",
  it: "Il gatto e il cane sono nel giardino, ma non vogliono venire con noi perché fa freddo.",
  nl: "De kat en de hond zijn in de tuin, maar ze willen niet naar ons toe komen.",
  ru: "Кошка и собака были в саду, но они не хотят идти к нам, потому что там холодно.",
  zh: "猫和狗都在花园里，但是它们不想到我们这里来，因为很冷。",
};

Deno.test("the stop list is chosen from the text", () => {
  for (const [language, text] of Object.entries(SAMPLES)) {
    assert.deepEqual(counted([text]).settings.languages, [language]);
  }
  assert.equal(wordsOf(SAMPLES.de, {}), "katze hund garten kalt");
  // "dog" and "pet" are stop words in Danish and Croatian.
  assert.deepEqual(counted(PETS_AND_MONEY).settings.languages, ["en"]);
  const more = "Wir haben auch schon mit ihnen über das Wetter gesprochen, aber sie wollten nur noch nach Hause.";
  assert.deepEqual(counted([...range(6, () => SAMPLES.en), SAMPLES.de, more]).settings.languages, ["en", "de"]);
});

Deno.test("the user's stop words replace the language's, or add to them where a language is given", async () => {
  const documents = range(3, () => "the cat und dog pet");
  for (
    const [options, words, stopwords] of [
      [{}, "cat und dog pet", "language"],
      [{ language: "en,de" }, "cat dog pet", "language"],
      [{ stopwords: ["CAT"] }, "the und dog pet", "own"],
      [{ stopwords: ["CAT"], language: "auto" }, "und dog pet", "both"],
      [{ stopwords: [], language: "en" }, "the cat und dog pet", "none"],
    ]
  ) {
    const { vocabulary, diagnostics } = await mine({ documents, ...options, backend: "cpu", include: ["matrix"] });
    assert.deepEqual([vocabulary.join(" "), diagnostics.text.stopwords], [words, stopwords]);
  }
  await assert.rejects(mine({ documents, language: "german" }), /`language` is "german", wanted auto, or any of en,/);
});

const phrasesIn = (documents, options) => counted(documents, options).vocabulary.filter((word) => word.includes(" "));

Deno.test("a frequent phrase is one word, but words of one topic or of a repeated sentence are not", () => {
  for (const count of [30, 300, 3000]) assert.deepEqual(phrasesIn(sentences(seeded(count), count)), ["new york"]);
  const documents = sentences(seeded(1), 90);
  assert.deepEqual(phrasesIn(documents, { noPhrases: true }), []);
  assert.deepEqual(phrasesIn(documents.map((text) => text.replace("New York", "New York Times"))), ["new york times"]);
  for (const between of [". ", " the ", " 12 "]) {
    assert.deepEqual(phrasesIn(documents.map((text) => text.replace("New York", `New${between}York`))), [], between);
  }
  assert.deepEqual(phrasesIn(range(100, () => PETS_AND_MONEY).flat()), []);
  const random = seeded(2);
  assert.deepEqual(
    phrasesIn(range(2000, (at) => range(10, () => `t${at % 100}w${Math.floor(3 * random())}`).join(" "))),
    [],
  );
});

Deno.test("tokens are never joined, stopped or folded, even beside text", () => {
  const { bags } = counted([...sentences(seeded(1), 60), { tokens: ["new", "york", "The", "the", "7", "cat"] }]);
  assert.deepEqual(bags.at(-1).map(([word]) => word).sort(), ["7", "The", "cat", "new", "the", "york"]);
});

Deno.test("two long books give more than two topics, and each is still one document", async () => {
  const random = seeded(3);
  const chapter = (subject) => range(900, () => SUBJECTS[subject][Math.floor(8 * random())]).join(" ");
  const books = [[0, 1, 0, 1], [2, 2, 2, 1]].map((subjects) => subjects.map(chapter).join("\n\n"));
  assert.equal(total(counted(books).counts.values), 7200);
  const { topics, documents, diagnostics } = await mine({
    documents: books,
    topics: 3,
    words: 8,
    include: ["documents"],
    backend: "cpu",
  });
  const order = SUBJECTS.map((subject) =>
    topics.findIndex(({ words }) => words.every(({ word }) => subject.includes(word)))
  );
  assert.deepEqual(documents.map((book) => order.map((topic) => Number(book.topics[topic].toFixed(2)))), [
    [0.5, 0.5, 0],
    [0, 0.25, 0.75],
  ]);
  assert.equal(diagnostics.text.cutDocuments, 2);
});

Deno.test("Chinese and Japanese text gives topics of words", async () => {
  for (const texts of [["猫和狗是宠物", "银行的贷款和利率"], ["猫と犬はペットです", "銀行の税金と利子"]]) {
    const { topics } = await mine({ documents: range(6, (at) => texts[at % 2]), topics: 2, words: 3, backend: "cpu" });
    const groups = topics.map(({ words }) => words.map(({ word }) => word).sort().join(" ")).sort();
    assert.deepEqual(
      groups,
      texts[0].includes("和") ? ["利率 贷款 银行", "宠物 狗 猫"] : ["ペット 犬 猫", "利子 税金 銀行"],
    );
  }
});
