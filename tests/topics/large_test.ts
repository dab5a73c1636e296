// The ways that only large inputs take, on small ones with lowered thresholds.
import assert from "node:assert/strict";
import { drawDocuments, plantTopics, topicErrors } from "../../bench/planted.ts";
import { spellWord } from "../../bench/planted_text.ts";
import { startJob } from "../../topics/context.ts";
import { countCorpus } from "../../topics/dataset/corpus.ts";
import { DOCUMENT_RECIPE } from "../../topics/recipe.ts";
import { withoutTimings } from "../support/commands.ts";
import { range } from "../support/numbers.ts";
import { mineFully, runtime } from "../support/runtime.ts";

const SHAPE = { documents: 4000, words: 300, topics: 5, length: 40 };
const PLANTED = plantTopics(SHAPE);
const documents = Array.from(
  drawDocuments(SHAPE, PLANTED),
  ({ words }) => `The ${[...words].map(spellWord).join(" and ")}.`,
);
const REQUEST = { documents, topics: 5, backend: "cpu", noPhrases: true, maxDf: 1, include: ["matrix", "documents"] };

function worstError({ vocabulary, topicWord }) {
  const columns = range(SHAPE.words, (word) => vocabulary.indexOf(spellWord(word)));
  const values = Float64Array.from(topicWord.flatMap((row) => columns.map((column) => row[column] ?? 0)));
  return Math.max(...topicErrors({ rows: SHAPE.topics, cols: SHAPE.words, values }, PLANTED));
}

const WHOLE = (await mineFully(REQUEST)).result;

Deno.test("text that is read in batches gives the planted topics, and the same bits on any number of threads", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const [one, three] = [
    (await mineFully(REQUEST, { batchCharacters: 50_000, threads: 1 })).result,
    (await mineFully(REQUEST, { batchCharacters: 50_000, threads: 3 })).result,
  ];
  assert.deepEqual(withoutTimings(three), withoutTimings(one));
  assert.equal(one.diagnostics.nonZeros, WHOLE.diagnostics.nonZeros);
  assert.ok(worstError(one) < Math.min(0.15, worstError(WHOLE) + 0.01), String(worstError(one)));
});

Deno.test("a reader of batches that has to forget its words counts as one that reads the text whole", async () => {
  const words = (at) => range(50, (step) => spellWord(step < 10 ? (at + step) % 40 : 50 * at + step)).join(" ");
  const documents = range(
    5000,
    (at) => `${words(at)}. It is not ${at % 2 ? "clean" : "e-mailed"} in New York, ${spellWord(at)}`,
  );
  const rowsOf = async (batchCharacters) => {
    const context = startJob({ ...runtime, batchCharacters, threads: 1 });
    const { counts, vocabulary } =
      (await countCorpus({ documents, language: "en", noPhrases: true }, context)).collection;
    const { rows, offsets, indices, values } = counts.whole();
    assert.ok(vocabulary.length > 1.5 * 2 ** 17);
    const spell = (entry) => `${vocabulary[indices[entry]]} ${values[entry]}`;
    return range(rows, (row) => range(offsets[row + 1] - offsets[row], (at) => spell(offsets[row] + at)).sort().join());
  };
  assert.deepEqual(await rowsOf(100_000), await rowsOf(1e9));
});

Deno.test("a fit that starts from a part ends nearly as close to the planted topics", async () => {
  const large = { ...DOCUMENT_RECIPE.large, entriesPerTopic: 5000, fewestEntries: 0 };
  const { result } = await mineFully(REQUEST, {}, { recipe: { large } });
  assert.notDeepEqual(result.topicWord, WHOLE.topicWord);
  assert.ok(worstError(result) < Math.min(0.15, worstError(WHOLE) + 0.02), String(worstError(result)));
});

Deno.test("a part that shows a rare topic only as noise gives way to the whole", async () => {
  const shape = { documents: 30_000, words: 3000, topics: 6, length: 30 }, planted = plantTopics(shape);
  const drawn = Array.from(
    drawDocuments(shape, planted, Float64Array.of(0.03, 1, 1, 1, 1, 1)),
    ({ words }) => [...words],
  );
  const cols = drawn.flat(), rows = drawn.flatMap((words, row) => words.map(() => row));
  const counts = { shape: [shape.documents, shape.words], rows, cols, values: cols.map(() => 1) };
  const errorWith = async (changes) => {
    const check = { ...DOCUMENT_RECIPE.large.check, ...changes };
    const recipe = { large: { ...DOCUMENT_RECIPE.large, entriesPerTopic: 3000, fewestEntries: 0, check } };
    const { result } = await mineFully({ counts, topics: 6, backend: "cpu", include: ["matrix"] }, {}, { recipe });
    return Math.max(...topicErrors({ ...planted, values: Float64Array.from(result.topicWord.flat()) }, planted));
  };
  const [checked, unchecked] = [await errorWith({}), await errorWith({ clearMisfit: Infinity })];
  assert.ok(checked < 0.4 && unchecked > 0.5, `${checked} and ${unchecked}`);
});
