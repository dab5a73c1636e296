// Repeated text counts once, and text that repeats honestly counts in full.
import assert from "node:assert/strict";
import { finish } from "../../core/progress.ts";
import { scanText } from "../../corpus/text/counting.ts";
import { hashSpan } from "../../corpus/text/repeats/hashing.ts";
import { withHashes } from "../../corpus/text/repeats/repeats.ts";
import { dropRemoved, REMOVED } from "../../corpus/text/scanning/tokens.ts";
import { TextStore } from "../../corpus/text/text_store.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { infer, loadModel, mine, update } from "../../mod.ts";
import { counted } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { fc, forAll, seeded } from "../support/random.ts";
import { documentsOf, runtime } from "../support/runtime.ts";

const random = seeded(1);
const pick = (items) => items[Math.floor(random() * items.length)];
const FILLERS = "the and of with for is was to in that".split(" ");
/** A made-up word of a theme, with no ending that a stemmer would take. */
const wordOf = (theme) =>
  `${["bako", "dumi", "felu"][theme]}${pick([..."bdfgklmp"])}${pick([..."aiou"])}${pick([..."kmp"])}`;
const story = (theme, words = 14) => `${range(words, () => `${pick(FILLERS)} ${wordOf(theme)}`).join(" ")}.`;
const STORIES = range(300, (at) => story(at % 3));

const fit = (documents, options) =>
  mine({ documents, topics: 3, backend: "cpu", include: ["documents", "model", "matrix"], ...options });
const some = (change) => STORIES.map((text, at) => at % 5 < 3 ? change(text, at) : text);
const kindsOf = ({ diagnostics }) => diagnostics.text.setAside.map(({ kind, documents }) => [kind, documents]);
const mainTopic = ({ topics }) => topics.indexOf(Math.max(...topics));
const CLEAN = await fit(STORIES);

const NOTICE =
  "Diese Nachricht ist vertraulich und nur für den genannten Empfänger bestimmt, bitte löschen Sie jede Kopie.";

Deno.test("text that recurs around the documents changes no topic, and a model knows it again", async () => {
  assert.deepEqual(kindsOf(CLEAN), []);
  for (
    const change of [
      (text) => `${text} ${NOTICE}`,
      (text) => `[EXTERNAL] Caution: this mail came from outside the company, so open no attachment. ${text}`,
      (text, at) => `${text}\nBest wishes\n${["Ann Lee", "Bo Chen", "Cy Diaz"][at % 3]}\nHelp Desk, phone ${at}`,
      (text) => `${text} Sent from my Pocketphone`,
      (text) => `Subscribe for unlimited access. ${text}`,
      (text) => `Problem description: ${text.replace(/ (?=the|and|of|with|for|is|was|to|in|that)/, "\nSteps taken: ")}`,
      (text) => `${text}\n此邮件包含保密信息，仅供指定收件人使用，如果误收请立即删除并通知发件人。`,
      (text) => `${text}\n${NOTICE.replace(/(.{50,}?) /g, (line, start) => random() < 0.5 ? `${start}\n` : line)}`,
    ]
  ) {
    const documents = some(change);
    const result = await fit(documents);
    assert.deepEqual(result.vocabulary.toSorted(), CLEAN.vocabulary.toSorted(), documents[0]);
    assert.deepEqual(
      kindsOf(result),
      [[/wishes/.test(documents[0]) ? "signatures" : "boilerplate", 180]],
      documents[0],
    );
    const fresh = story(1, 3);
    const tagged = (await infer({ model: result.model, documents: [...documents, fresh, change(fresh, 0)] })).documents;
    assert.deepEqual(tagged.slice(0, -2), result.documents);
    assert.deepEqual(tagged.at(-1).topics, tagged.at(-2).topics);
  }
});

Deno.test("a result has an example of what was set aside, a model has none, and clean: false keeps it", async () => {
  const documents = some((text) => `${text}\n${NOTICE}`);
  const { diagnostics, model } = await fit(documents);
  assert.match(diagnostics.text.setAside[0].example, /diese nachricht ist vertraulich/);
  assert.doesNotMatch(JSON.stringify(loadModel(model).text), /vertraulich/);
  const kept = await fit(documents, { clean: false });
  assert.deepEqual([kindsOf(kept), kept.vocabulary.some((word) => word.includes("vertraulich"))], [[], true]);
});

const SAID = [
  "Please close my account.",
  "Refund needed",
  "The app crashes on start.",
  "We will take legal action unless this charge is reversed today.",
  "Please unsubscribe me from this list.",
  "Sent from my account but never arrived.",
  "This message is confidential, and yet I found it on your website.",
  "Bitte kündigen Sie das Konto.",
  "Under the law on data protection the firm must erase every record that it holds about this household, close the " +
  "account within thirty days, and confirm in writing that both have been done.",
];

Deno.test("what people ask, report or threaten stays, however many say it in the same words", () => {
  for (const said of SAID) {
    const [telling] = said.toLowerCase().match(/\p{L}+/gu).toSorted((a, b) => b.length - a.length);
    for (
      const place of [
        (text) => `${text}\n${said}`,
        (text) => `${said}\n${text}`,
        (text) => `${text} ${said}`,
        (text) => `${text}\nReason: ${said}\nAgent: none`,
        (text) => `${text}\n${said}\nSent from my Pocketphone`,
      ]
    ) {
      const { bags } = counted([said, ...STORIES.map((text, at) => at % 10 ? text : place(text))], { noPhrases: true });
      const holders = (word) => bags.filter((bag) => bag.some(([known]) => known === word)).length;
      assert.deepEqual([holders(telling), holders("pocketphone")], [31, 0], place("…"));
    }
  }
});

Deno.test("a saved model that lists a request as boilerplate no longer removes it", async () => {
  const request = `${STORIES[1].split(" ").slice(0, 10).join(" ")}.`;
  const model = loadModel(CLEAN.model);
  using heap = new TextHeap(runtime);
  const text = withHashes(finish(scanText(documentsOf([request]), {}, (text) => text, heap)).scanned);
  model.text.rules.boilerplate = range(3, (at) => hashSpan(text, at, at + 8));
  const documents = [`${story(0, 2)}\n${request}`];
  assert.deepEqual(
    (await infer({ model, documents })).documents,
    (await infer({ model: CLEAN.model, documents })).documents,
  );
});

Deno.test("a kept phrase outlasts each kind of cleaning and the stop list, in a fit and in its model", async () => {
  const documents = some((text) =>
    `@Acme_Help ${text} I can't sign in.\nSent from my Pocketphone\n-- \nAnn, Gold member`
  );
  const keep = ["@acme_help", "sent from my pocketphone", "GOLD", "Sign in"];
  const wanted = ["acme_help", "pocketphone", "gold", "sign in"];
  const found = ({ vocabulary }) => [...wanted, "member"].filter((word) => vocabulary.includes(word));
  assert.deepEqual(found(await fit(documents, { noPhrases: true })), []);
  const result = await fit(documents, { keep, noPhrases: true });
  assert.deepEqual(found(result), wanted);
  assert.deepEqual((await infer({ model: result.model, documents })).documents, result.documents);
  assert.deepEqual(
    found(await update({ model: CLEAN.model, documents, keep, noPhrases: true, include: ["matrix"] })),
    wanted,
  );
});

Deno.test("copies and near copies shape no topic, and still get topics and count in groups", async () => {
  const post = "Win a dream holiday voucher today, just follow us and share this giveaway with friends before midnight";
  const copies = range(90, (at) => at % 2 ? `${post} https://example.org/${at}` : post.replace("friends", `pal${at}`));
  const documents = [...STORIES, ...copies].map((text) => ({ text, metadata: { team: "all" } }));
  const result = await fit(documents, { by: "team", words: 50 });
  assert.deepEqual(kindsOf(result), [["copies", 89]]);
  assert.deepEqual(
    result.topics.flatMap(({ words }) => words).filter(({ word }) => !CLEAN.vocabulary.includes(word)),
    [],
  );
  assert.deepEqual([result.documents.filter(({ topics }) => topics).length, result.groupings[0].values[0].documents], [
    390,
    390,
  ]);
});

Deno.test("a form letter counts once, however many slots it has", async () => {
  const name = () => `${pick(["Ann", "Bob", "Cy", "Dina", "Eve"])}${pick([..."bdfgklm"])}`;
  const letters = range(
    120,
    () =>
      `Dear ${name()}, thank you for contacting ${name()}. Your ticket about ${name()} has been received and ${name()} will reply within three working days. Regards, ${name()}`,
  );
  assert.deepEqual(kindsOf(await fit([...STORIES, ...letters])), [["copies", 119]]);
});

Deno.test("what many people write on their own is a topic", async () => {
  const short = range(300, (at) => story(at % 3, 4));
  for (
    const complaint of [
      () => "My card was declined",
      () =>
        `${pick(["Hi", "Hello", "Help"])}, my card was declined at the ${pick(["shop", "station", "hotel"])}. ${
          pick(["Why?", "Please help.", "Call me."])
        }`,
    ]
  ) {
    const { topics, documents } = await fit([...short, ...range(50, complaint)], { topics: 4 });
    const topic = topics.find(({ words }) => words.slice(0, 3).some(({ word }) => /declined/.test(word)));
    assert.deepEqual(documents.slice(300).map(mainTopic), range(50, () => topic.id));
  }
});

Deno.test("documents that are made of stock sentences keep them all", async () => {
  const stock = range(3, (theme) => range(12, () => story(theme, 5)));
  const documents = range(300, (at) => range(3, (part) => pick(stock[at % 3].slice(4 * part, 4 * part + 4))).join(" "));
  const result = await fit(documents);
  assert.ok(!kindsOf(result).some(([kind]) => kind === "boilerplate"));
  assert.equal(new Set(result.documents.map((document, at) => `${at % 3} ${mainTopic(document)}`)).size, 3);
});

Deno.test("one long document is one voice, but ten books are all heard", async () => {
  const manual = range(4, (part) => range(8000, () => `clause${"wxyz"[part]}${pick([..."abcdefghij"])}`).join(" "))
    .join("\n");
  const result = await fit([...STORIES, `${STORIES[0]} ${manual}`]);
  assert.deepEqual([kindsOf(result), result.vocabulary.toSorted()], [
    [["long-documents", 1]],
    CLEAN.vocabulary.toSorted(),
  ]);
  const books = await fit(range(10, (at) => story(at % 3, 1000 + 600 * at)));
  assert.deepEqual(kindsOf(books), []);
  assert.equal(new Set(books.documents.map((document, at) => `${at % 3} ${mainTopic(document)}`)).size, 3);
});

Deno.test("what is set aside does not depend on the order of the documents", () => {
  const documents = [...some((text) => `${text} ${NOTICE}`), ...STORIES.slice(0, 30).map((text) => `Indeed ${text}`)];
  const heard = (given) => {
    const { bags, muted, settings } = counted(given);
    return [
      settings.rules.boilerplate,
      bags.filter((_, row) => !muted[row]).map((bag) => bag.toSorted().join()).sort(),
    ];
  };
  const wanted = heard(documents);
  assert.equal(wanted[1].length, 300);
  return forAll(
    [fc.shuffledSubarray(documents, { minLength: documents.length })],
    (shuffled) => assert.deepEqual(heard(shuffled), wanted),
    5,
  );
});

Deno.test("removed tokens are closed up as a filter would do it", () =>
  forAll([fc.array(fc.array(fc.constantFrom(REMOVED, 32, 64), { maxLength: 4 }), { maxLength: 8 })], (documents) => {
    const endsOf = (lists) => lists.map((_, at) => lists.slice(0, at + 1).flat().length);
    using heap = new TextHeap(runtime);
    const scanned = { tokens: Int32Array.from(documents.flat()), ends: Uint32Array.from(endsOf(documents)), heap };
    dropRemoved(scanned, false);
    const kept = documents.map((tokens) => tokens.filter((token) => token !== REMOVED));
    assert.deepEqual([[...scanned.tokens], [...scanned.ends]], [kept.flat(), endsOf(kept)]);
  }, 500));

Deno.test("texts come back as they were, in any order, from memory and from a scratch file", () =>
  forAll([fc.array(fc.string({ unit: fc.constantFrom("a", "é", "😀", "\ufeff") }), { maxLength: 30 })], (texts) => {
    const bytes = new Uint8Array(4096);
    const file = {
      write: (given, at) => bytes.set(given, at),
      read: (wanted, at) => wanted.set(bytes.subarray(at, at + wanted.length)),
    };
    const store = new TextStore(() => file, 12);
    for (const text of texts) store.add(text);
    for (const at of [...texts.keys(), ...[...texts.keys()].reverse()]) assert.equal(store.get(at), texts[at]);
  }));
