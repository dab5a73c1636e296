// Every topic that a row speaks of, with its sentence, and how sure the tagger is.
import assert from "node:assert/strict";
import { clausesOf } from "../../corpus/text/clauses.ts";
import { editModel, exportRows, infer, loadModel, mine, readInput } from "../../mod.ts";
import { auroc } from "../../bench/scores.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { readSpreadsheetCsv } from "../support/exported.ts";
import { fileOf } from "../support/inputs.ts";
import { range, total } from "../support/numbers.ts";
import { fc, forAll, seeded } from "../support/random.ts";
import { documentsOn, NAMES, shareOf, subjectOf, textOn } from "../support/subjects.ts";

const fitted = await mine({ documents: documentsOn(seeded(1), [0, 1, 2], 600, 20), topics: 3, include: ["model"] });
const model = loadModel(fitted.model);
const topicOf = range(3, (subject) => fitted.topics.findIndex((topic) => subjectOf(topic) === subject));
const tagsOf = async (documents, own = model) =>
  (await infer({ model: own, documents })).documents.map(({ tags }) => tags);
const [PET, TAX, BUS] = ["petbux petdux petfux", "taxbux taxdux taxfux", "busbux busdux busfux"];
const shown = (tags) => Object.fromEntries(tags.map(({ topic, evidence }) => [topicOf.indexOf(topic), evidence]));

Deno.test("a row of two subjects has both, each with its sentence, and a row of one has one", async () => {
  const random = seeded(2);
  const parts = range(200, (at) => [at % 3, (at + 1) % 3].map((subject) => `${textOn(random, subject, 14)}.`));
  const { documents } = await infer({ model, documents: parts.map((pair) => pair.join(" ")) });
  for (const { topic, name, tags } of documents) {
    assert.deepEqual([tags[0]?.topic ?? null, tags[0]?.name ?? null], [topic, name]);
  }
  const hasBoth = (at) => parts[at].every((part, side) => shown(documents[at].tags)[(at + side) % 3] === part);
  assert.ok(shareOf(range(200), hasBoth) > 0.7, `${shareOf(range(200), hasBoth)}`);
  const single = await tagsOf(range(200, (at) => range(4, () => `${textOn(random, at % 3, 7)}.`).join(" ")));
  assert.ok(shareOf(single, ({ length }) => length > 1) < 0.02);
});

Deno.test("a row of two subjects has both, although every row that the model has read was plainly of one", async () => {
  const random = seeded(3);
  const plainly = (subject) =>
    `${range(7, () => `${NAMES[subject]}${"bdfgkmnpvz"[Math.floor(10 * random())]}ux`).join(" ")}.`;
  const { model } = await mine({ documents: range(300, (at) => plainly(at % 3)), topics: 3, include: ["model"] });
  const { documents } = await infer({
    model,
    documents: range(30, (at) => `${plainly(at % 3)} ${plainly((at + 1) % 3)}`),
  });
  assert.deepEqual(documents.map(({ tags }) => tags.length), range(30, () => 2));
});

Deno.test("clauses count too, and evidence is quoted as it was typed, without markup", async () => {
  const [joined, three, marked, blank, [alone]] = [
    ...await tagsOf([
      `The ${PET} ${PET} and the ${TAX} petkux taxgux taxkux taxmux taxnux`,
      `Mr. X wrote 2.5 times! ${PET}, ${PET}. ${TAX}? ${BUS}`,
      `<p>${PET} <b>petgux</b></p>`,
      "",
    ]),
    await tagsOf([`Mr. X wrote 2.5 times! ${PET}, ${PET}. ${TAX}? ${BUS}`]),
  ];
  assert.deepEqual(shown(joined), { 0: `The ${PET} ${PET}`, 1: `the ${TAX} petkux taxgux taxkux taxmux taxnux` });
  assert.equal(shown(three)[0], `${PET}, ${PET}.`);
  assert.deepEqual([alone, blank], [three, []]);
  assert.match(marked[0].evidence, /^petbux petdux petfux +petgux$/);
});

Deno.test("a merged topic is one tag, and counts have a tag with no evidence", async () => {
  const merged = editModel(model, { merge: [[topicOf[0], topicOf[1]]] });
  const text = `${PET} petgux petkux. ${TAX} taxgux taxkux.`;
  assert.deepEqual([(await tagsOf([text]))[0].length, (await tagsOf([text], merged))[0].length], [2, 1]);
  const { documents } = await infer({ model, counts: [[2, 1, 1]], vocabulary: PET.split(" ") });
  assert.deepEqual(documents[0].tags, [{ topic: topicOf[0], name: model.names[topicOf[0]], evidence: null }]);
});

Deno.test("any text is cut into whole, short pieces of itself", () =>
  forAll(
    [fc.array(fc.constantFrom("😀".repeat(301), "a", " ", ". ", "\n", ", ", " and ", "。"), { maxLength: 12 })],
    (pieces) => {
      const text = pieces.join(""), clauses = clausesOf(text);
      for (const { text: clause, sentence } of clauses) {
        assert.ok(sentence.text.length <= 480 && sentence.text.isWellFormed());
        assert.ok(text.includes(sentence.text) && sentence.text.includes(clause));
      }
      assert.equal(total(clauses.map(({ text }) => text.split("😀").length - 1)), text.split("😀").length - 1);
    },
  ));

Deno.test("an export has the other topics and the evidence, and neither is read back as its text", async () => {
  const [first, second] = [`=${PET} ${PET} petgux petkux petmux.`, `${TAX} taxgux taxkux taxmux.`];
  const { request } = await readInput(fileOf("a.csv", `n,remarks\n1,${first} ${second}\n2,${BUS}\n`));
  const { bytes } = await exportRows(request, await infer({ ...request, model }), "csv");
  const rows = readSpreadsheetCsv(bytes);
  assert.deepEqual(rows.map((cells) => cells.slice(4, 6)), [
    ["other_topics", "evidence"],
    [model.names[topicOf[1]], `${first} | ${second}`],
    ["", BUS],
  ]);
  const older = rows.map((cells) => cells.filter((_, at) => ![2, 4, 5].includes(at)).map((cell) => `"${cell}"`)).join(
    "\n",
  );
  for (const content of [bytes, older]) {
    assert.equal((await readInput(fileOf("e.csv", content))).source.textColumn, "remarks");
  }
});

Deno.test("a report without text gains none from the tags", async () => {
  const texts = documentsOn(seeded(3), [0, 1, 2], 90, 12).map(({ text }, at) => `${text} and the ${at} of it`);
  using folder = tempFolder({ "a.txt": texts.join("\n") });
  const flags = "a.txt --topics 3 --json --include documents --report r.html --no-report-text";
  assert.match((await runMine(flags.split(" "), { cwd: folder.path })).stdout, /and the \d+ of it/);
  assert.doesNotMatch(folder.read("r.html"), /and the \d+ of it/);
});

Deno.test("confidence puts right tags above wrong ones, and is null where the topic is", async () => {
  const random = seeded(4);
  // The shortest may have only words that all subjects share.
  const texts = range(900, (at) => textOn(random, at % 3, 1 + at % 4));
  const { documents } = await infer({ model, documents: [...texts, textOn(random, 4, 40), ""] });
  assert.deepEqual(documents.splice(900).map(({ confidence }) => confidence), [null, null]);
  const tagged = [...documents.keys()].filter((at) => documents[at].topic !== null);
  const confidences = tagged.map((at) => documents[at].confidence);
  assert.ok(confidences.every((confidence) => confidence > 0 && confidence <= 1));
  const area = auroc(confidences, tagged.map((at) => documents[at].topic === topicOf[at % 3]));
  assert.ok(area > 0.8, `${area}`);
});
