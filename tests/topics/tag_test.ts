// The tagger's rows and sums, wherever it keeps the shares.
import assert from "node:assert/strict";
import { openScratchFile } from "../../cli/io/scratch.ts";
import { finish } from "../../core/progress.ts";
import { exportRows, infer, loadModel, mine } from "../../mod.ts";
import { startJob } from "../../topics/context.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { ShareStore } from "../../topics/tag/share_store.ts";
import { tag } from "../../topics/tag/tag.ts";
import { runInfer, runMine, tempFolder } from "../support/commands.ts";
import { readWorkbook } from "../support/exported.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";
import { documentsOn } from "../support/subjects.ts";

// The first subject has the most words, and the last has the most documents.
const own = [
  ...documentsOn(seeded(1), [0], 60, 200),
  ...documentsOn(seeded(2), [1], 120, 30),
  ...documentsOn(seeded(3), [2], 200, 10),
  { text: "zyx" },
];
const fitted = await mine({ documents: own, topics: 3, backend: "cpu", include: ["model", "documents"] });
const model = loadModel(fitted.model);

Deno.test("tags are the same whether their shares are kept or found again, and reading them changes nothing", async () => {
  const documents = [...documentsOn(seeded(4), [0, 1, 2, 3], 7000, 10), "", "zyx"];
  const prepared = new PreparedModel(model), collection = await prepared.read({ documents }, startJob(runtime));
  const wanted = await infer({ model, documents });
  for (const keepsShares of [true, false]) {
    using tags = finish(tag(prepared, collection, runtime, keepsShares));
    for (const _ of range(2)) {
      assert.deepEqual([tags.counts, tags.noTopic], [wanted.topics.map(({ documents }) => documents), wanted.noTopic]);
      const rows = [...await tags.rowsWithTags()];
      assert.deepEqual(rows, wanted.documents);
      rows[0].topics.fill(9);
    }
    const shares = wanted.documents.flatMap(({ topics }) => topics ? [topics] : []);
    assertClose(tags.meanShares, range(3, (topic) => total(shares.map((row) => row[topic])) / shares.length), 1e-12);
  }
  for (const at of [0, 3, 6999]) {
    const [alone] = (await infer({ model, documents: [documents[at]] })).documents;
    assert.deepEqual({ ...alone, id: String(at + 1) }, wanted.documents[at]);
  }
});

Deno.test("many shares wait in a scratch file, and come back with their bits", () => {
  const [documents, topics] = [4100, 500];
  let written = 0;
  using store = new ShareStore(documents, topics, () => {
    const file = openScratchFile();
    return { ...file, write: (bytes, position) => (written += bytes.length, file.write(bytes, position)) };
  });
  const sharesOf = (document) => document % 7 === 0 ? undefined : range(topics, (topic) => 1 / (document + topic));
  for (const document of range(documents)) store.add(sharesOf(document));
  assert.ok(written > 0.99 * 8 * documents * topics);
  let document = 0;
  for (const shares of store) assert.deepEqual(shares, sharesOf(document++));
  assert.equal(document, documents);
});

Deno.test("a pipe gets the table of names, by documents, and the classic method its summary", async () => {
  assert.deepEqual(fitted.topics.toSorted((a, b) => b.documents - a.documents).map(({ id }) => id), [2, 1, 0]);
  using folder = tempFolder({ "a.txt": own.map(({ text }) => text).join("\n") });
  const run = (flags) => runMine(`a.txt --topics 3 ${flags}`.split(" "), { cwd: folder.path });
  const { stdout } = await run("--save m --doc-topics d.csv");
  assert.deepEqual(stdout.match(/^[#\d](?= )/gm), ["#", "2", "1", "0"]);
  assert.match((await run("--method classic")).stdout, /^\S+ \(\d\.\d{3}e[+-]\d\d\):\n\t/);
  assert.equal((await runInfer(["--model", "m", "a.txt"], { cwd: folder.path })).stdout, folder.read("d.csv"));
});

Deno.test("a workbook lists the topics by their documents, for a result of infer too", async () => {
  for (const result of [fitted, await infer({ model, documents: own })]) {
    const [, ...rows] = readWorkbook((await exportRows({ documents: own }, result, "xlsx")).bytes).Topics.rows;
    const wanted = [2, 1, 0].map((id) => [model.names[id], fitted.topics[id].documents]);
    assert.deepEqual(rows.map(([name, count]) => [name, count]), [...wanted, [
      "(no topic)",
      fitted.noTopic.documents,
    ]]);
  }
});
