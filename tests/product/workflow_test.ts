// From a user's files to each document's topics, and on to new documents, by the command line and by HTTP.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Papa from "papaparse";
import { Outputs } from "../../cli/io/outputs.ts";
import { postJson, runInfer, runMine, tempFolder, withoutTimings } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range } from "../support/numbers.ts";
import { PETS_AND_MONEY, toUci } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { localService, serviceTest } from "../support/service.ts";

const app = localService();
const parse = (csv) => Papa.parse(csv.trimEnd(), { header: true }).data;
const TICKETS = Papa.unparse([
  ["id", "body", "team"],
  ...sentences(seeded(1), 90).map((text, at) => [`t${at}`, at === 4 ? "" : text, at % 3]),
]);

async function post(path, body, type) {
  const response = await app.request(path, { method: "POST", body, headers: type ? { "Content-Type": type } : {} });
  assert.equal(response.status, 200, await response.clone().text());
  return response.json();
}

function formOf(parts) {
  const form = new FormData();
  for (const [key, content, name] of parts) form.append(key, name ? new File([content], name) : content);
  return form;
}

serviceTest("the command line and HTTP agree on a table's topics, its model and what that infers", async () => {
  using folder = tempFolder({ "tickets.csv": TICKETS });
  const cwd = folder.path;
  const args = "tickets.csv --topics 3 --backend cpu --json --include documents,model --save m --doc-topics d.csv"
    .split(" ");
  const { stdout, stderr } = await runMine(args, { cwd });
  assert.match(stderr, /text from the column "body", ids from "id"\nStop words: the list for en; joined 1 phrase/);
  const result = JSON.parse(stdout), file = Deno.readFileSync(join(cwd, "m"));
  assert.equal(Buffer.from(file).toString("base64"), result.model);

  const path = "/v1/topics?topics=3&backend=cpu&include=documents,model";
  for (
    const [body, type] of [
      [TICKETS, "text/csv"],
      [Buffer.from(TICKETS, "utf16le"), "text/csv; charset=utf-16le"],
      [gzipSync(TICKETS), "application/x-www-form-urlencoded"],
      [formOf([["file", TICKETS, "tickets.csv"], ["textColumn", "body"], ["topics", "9"]])],
    ]
  ) {
    const answer = await post(path, body, type);
    assert.deepEqual(withoutTimings(answer), withoutTimings(result));
    assert.deepEqual(answer.diagnostics.input, {
      format: "csv",
      files: 1,
      textColumn: "body",
      idColumn: "id",
      delimiter: ",",
    });
  }

  const inferred = JSON.parse((await runInfer(["--model", "m", "tickets.csv", "--json"], { cwd })).stdout);
  const topics = result.topics.map(({ id, name, documents }) => ({ id, name, documents }));
  assert.deepEqual(inferred, {
    topics,
    documents: result.documents,
    noTopic: result.noTopic,
    diagnostics: { version: result.diagnostics.version, settings: {} },
    warnings: [],
  });
  assert.deepEqual(await post("/v1/infer", formOf([["model", file, "m"], ["file", TICKETS, "tickets.csv"]])), inferred);
  const documents = parse(TICKETS).map(({ id, body, team }) => ({ id, text: body, metadata: { team } }));
  assert.deepEqual(
    await (await app.request("/v1/infer", postJson({ model: result.model, documents }))).json(),
    inferred,
  );
  assert.equal((await runInfer(["--model", "m", "-"], { cwd, stdin: TICKETS })).stdout, folder.read("d.csv"));

  parse(folder.read("d.csv")).forEach((row, at) => {
    const { id, topics, skipped = "" } = result.documents[at];
    assert.deepEqual([row.id, row.team, row.skipped, id, topics === null], [
      id,
      String(at % 3),
      skipped,
      `t${at}`,
      at === 4,
    ]);
    if (!topics) return assert.equal(row.topic_0 + row.topic, "");
    assertClose(range(3, (topic) => Number(row[`topic_${topic}`])), topics, 1e-8);
    assert.ok(topics[row.topic] > 0.9 && row.name === result.topics[row.topic].name);
  });
});

Deno.test("text gives the same bytes on 1, 2 and 5 threads", async () => {
  using folder = tempFolder({ "a.txt": sentences(seeded(2), 9000, 30).join("\n") });
  const outputs = [];
  for (const threads of ["1", "2", "5"]) {
    const args = ["a.txt", "--backend", "cpu", "--json", "--include", "documents,model", "--threads", threads];
    outputs.push(JSON.stringify(withoutTimings(JSON.parse((await runMine(args, { cwd: folder.path })).stdout))));
  }
  assert.equal(new Set(outputs).size, 1);
});

Deno.test("a folder's ids are its paths, and a link that loops is followed once", async () => {
  const names = ["a.txt", "b.md", "pets/c.txt", "tax/d.txt", "tax/e", "z.txt"];
  using folder = tempFolder(Object.fromEntries(names.map((name, at) => [`notes/${name}`, PETS_AND_MONEY[at]])));
  Deno.symlinkSync(join(folder.path, "notes"), join(folder.path, "notes/tax/loop"));
  const { stdout, stderr } = await runMine(["notes/", "--json", "--include", "documents"], { cwd: folder.path });
  assert.deepEqual(JSON.parse(stdout).documents.map(({ id }) => id), names, stderr);
});

Deno.test("users' text stays text in the CSV", async () => {
  const ids = ["=1+1", "-5", "__proto__", "<img src=x>", 'a,"b"\nc', "x;=1"];
  const documents = ids.map((id, at) => ({
    id,
    tokens: at < 3 ? ["=cat", "@dog"] : ["+tax", "-bank"],
    metadata: at === 0 ? { "=key": " =2\n+3", id: { a: [1] }, toString: "own" } : {},
  }));
  using folder = tempFolder({ "a.json": JSON.stringify({ documents }) });
  await runMine(["a.json", "--doc-topics", "d.csv"], { cwd: folder.path });
  const rows = parse(folder.read("d.csv"));
  assert.deepEqual(rows.map(({ id }) => id), ["'=1+1", ...ids.slice(1)]);
  assert.ok(rows.every((row) => /^'[=@+-]/.test(row.name)) && folder.read("d.csv").includes('"x;=1"'));
  assert.deepEqual([rows[0]["'=key"], rows[0]["metadata.id"], rows[1].toString], ["' =2\n+3", '{"a":[1]}', ""]);
});

Deno.test("if one output cannot be written, none is", async () => {
  using folder = tempFolder({ "m": "kept" });
  function* failing() {
    yield "a".repeat(100_000);
    throw new Error("No space left on device");
  }
  const outputs = [{ path: join(folder.path, "m"), content: ["new"] }, {
    path: join(folder.path, "d.csv"),
    content: failing(),
  }];
  const claimed = await Outputs.claim({ out: outputs[0].path, docTopics: outputs[1].path, force: true }, []);
  await assert.rejects(claimed.write(outputs), /Cannot write .*d.csv: No space left/);
  assert.deepEqual([folder.read("m"), folder.list()], ["kept", ["m"]]);
});

Deno.test("infer refuses a wrong call and a wrong model in one line", async () => {
  using folder = tempFolder({ "a.txt": "cat", "new": "kedge-model 7\n" });
  for (
    const [args, status, message] of [
      ["a.txt", 2, /no --model/],
      ["--model new", 2, /no input/],
      ["--model new a.txt", 1, /new has format version 7/],
      ["--model a.txt a.txt", 1, /a.txt starts with "cat"/],
      ["--model new a.txt --topics 3", 2, /Unknown flag "--topics"/],
    ]
  ) {
    const { code, stderr } = await runInfer(args.split(" "), { cwd: folder.path });
    assert.equal(code, status);
    assert.match(stderr, new RegExp(`^Error: .*${message.source}.*\\n$`));
  }
});

serviceTest("a form may hold a matrix and its words, or texts and a stop list", async () => {
  const path = "/v1/topics?backend=cpu&include=matrix";
  const counts = formOf([["file", toUci([[2, 1], [0, 3]]), "counts"], ["vocab", "cat\ntax", "words"]]);
  assert.deepEqual((await post(path, counts)).vocabulary, ["cat", "tax"]);
  const texts = formOf([...PETS_AND_MONEY.map((text, at) => ["file", text, `${at}.txt`]), [
    "stopwords",
    "\uFEFFcat\ntax",
    "stop",
  ]]);
  assert.deepEqual((await post(path, texts)).vocabulary, ["dog", "pet", "bank", "loan"]);
});

serviceTest("a service hands out no model that it could not take back", async () => {
  using small = localService({ KEDGE_MAX_BODY_BYTES: 20_000 });
  const statuses = new Set();
  for (let words = 100; words <= 1500; words += 100) {
    const counts = { shape: [1, words], rows: [0, 0], cols: [0, 1], values: [2, 2] };
    const response = await small.request("/v1/topics", postJson({ counts, backend: "cpu", include: ["model"] }));
    const { model, detail } = await response.json();
    statuses.add(response.status);
    if (!model) assert.match(detail, /The model takes [\d.]+ kB, and the limit is 11.3 kB/);
    else {assert.equal(
        (await small.request("/v1/infer", postJson({ model, documents: ["cat ".repeat(1000)] }))).status,
        200,
      );}
  }
  assert.deepEqual([...statuses], [200, 413]);
});
