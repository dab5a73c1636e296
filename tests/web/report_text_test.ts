import assert from "node:assert/strict";
import { Documents } from "../../corpus/text/documents.ts";
import { infer, loadModel } from "../../mod.ts";
import { startJob } from "../../topics/context.ts";
import { Jobs } from "../../web/engine/jobs.ts";
import { reportShell } from "../../web/html.ts";
import { splitReport } from "../../web/report/report.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { meantDocuments } from "../support/meant.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

/** What a report holds of its documents, and which traces of them its model has. */
function tracesIn(html) {
  const { contents, result } = JSON.parse(splitReport(html).report);
  return [contents?.holds, ...["rows", "sketch", "taught"].filter((key) => key in loadModel(result.model).history)];
}

Deno.test("--no-report-text leaves out the text, the other columns and the examples of what was set aside", async () => {
  const texts = sentences(seeded(1), 90);
  const rows = [...texts, ...texts.slice(0, 9)].map((text, at) => `T${at},${text} So it is.,private${at}\n`);
  using folder = tempFolder({ "a.csv": `id,text,note\n${rows.join("")}` });
  for (const flags of ["--report with.html", "--report without.html --no-report-text"]) {
    assert.equal((await runMine(`a.csv --topics 3 ${flags}`.split(" "), { cwd: folder.path })).code, 0);
  }
  for (const secret of [/So it is/, /private\d/]) {
    assert.match(folder.read("with.html"), secret);
    assert.doesNotMatch(folder.read("without.html"), secret);
  }
  assert.match(folder.read("without.html"), /"T89"/);
  assert.deepEqual(tracesIn(folder.read("with.html")), ["text", "rows", "sketch"]);
  assert.deepEqual(tracesIn(folder.read("without.html")), ["topics"]);
});

Deno.test("a report without text has no id that is an address or an account number, nor a warning's cells", async () => {
  const rows = sentences(seeded(1), 90).map((text, at) => `AC${55500000 + at % 89},${text}\n`);
  using folder = tempFolder({ "a.csv": `id,text\n${rows.join("")}` });
  const { stderr } = await runMine("a.csv --topics 3 --report r.html --no-report-text".split(" "), {
    cwd: folder.path,
  });
  assert.match(stderr, /share an id, such as "AC555/);
  assert.doesNotMatch(folder.read("r.html"), /AC555/);
});

Deno.test("a report without text has no landmarks and no labelled rows, and its model refuses to tag", async () => {
  const documents = meantDocuments(200, [0, 1, 2]).map(({ text, vector }, row) => ({ text, vector, row }));
  const labelled = documents.map(({ row, ...rest }) =>
    JSON.stringify({ ...rest, label: row < 30 ? `L${row % 3}` : "" })
  );
  using folder = tempFolder({ "a.jsonl": labelled.join("\n") });
  const saved = async (flags) => {
    const { code, stderr } = await runMine(`a.jsonl --labels label --report r.html${flags}`.split(" "), {
      cwd: folder.path,
    });
    assert.equal(code, 0, stderr);
    const html = folder.read("r.html");
    return { traces: tracesIn(html), model: loadModel(JSON.parse(splitReport(html).report).result.model) };
  };
  const [whole, bare] = [await saved(""), await saved(" --no-report-text")];
  assert.ok(whole.traces.includes("taught") && whole.model.meaning.levels.every(Boolean));
  assert.deepEqual([bare.traces, bare.model.meaning.levels.join("")], [["topics"], ""]);
  const [{ text, vector }] = documents;
  await assert.rejects(infer({ model: bare.model, documents: [{ text, vector }] }), /report without text/);
});

Deno.test("a report that the page saves without text has no sketch and no hashes of rows", async () => {
  const jobs = new Jobs();
  async function open(name, content) {
    const input = { id: name, items: [{ name, blob: new Blob([content]) }] };
    return { ...await jobs.open(startJob(runtime), input, { topics: "3" }), inputs: [input], names: {}, labels: [] };
  }
  const saved = async (view) =>
    tracesIn(await (await jobs.report(startJob(runtime), view, "Topics", reportShell())).blob.text());
  const view = await open("a.csv", `text\n${sentences(seeded(1), 90).join("\n")}`);
  assert.deepEqual(await saved(view), ["text", "rows", "sketch"]);
  assert.deepEqual(await saved(await open("a.kedge", Uint8Array.fromBase64(view.snapshot.result.model))), [undefined]);

  // This stands in for more text than a report has room for.
  const characters = Object.getOwnPropertyDescriptor(Documents.prototype, "characters");
  Object.defineProperty(Documents.prototype, "characters", { get: () => 2 ** 29 });
  try {
    assert.deepEqual(await saved(view), ["topics"]);
  } finally {
    Object.defineProperty(Documents.prototype, "characters", characters);
  }
});
