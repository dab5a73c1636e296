// The PySpark job, on real Spark with two executor processes.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { infer } from "../../mod.ts";
import { ROOT, runProgram, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";

async function succeed(pending) {
  const { code, stdout, stderr } = await pending;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

const SPARK = (await succeed(runProgram(join(ROOT, "integrations/spark/setup"), []))).trim();
const TEXTS = sentences(seeded(1), 4000).map((text, at) =>
  at % 200 === 0 ? `${text} Zebras graze.` : at === 7 ? null : text
);
const python = (folder, program) =>
  succeed(
    runProgram(join(SPARK, "bin/python"), ["-c", `import json, pyarrow as pa, pyarrow.parquet as pq\n${program}`], {
      cwd: folder.path,
    }),
  );
const runJob = (folder, args, env) =>
  runProgram(join(ROOT, "integrations/spark/run"), `--topics 3 --sample 300 --passes 2 ${args}`.split(" "), {
    cwd: folder.path,
    env: { KEDGE_IS_BUILT: "1", KEDGE_SPARK_MASTER: "local-cluster[2,1,1024]", ...env },
  });

/** Python loads this as it starts. The first executor to start Kedge's process is killed. */
const killer = (folder) =>
  `import os, sys
def kill_executor(event, args):
    if event != "subprocess.Popen" or "pipe.js" not in str(args[1]) or "PYTHON_WORKER_FACTORY_SECRET" not in os.environ:
        return
    try:
        os.mkdir("${folder}/killed")
    except FileExistsError:
        return
    os.system("""pid=$$; until [ "$(ps -o comm= -p $pid)" = java ]; do pid=$(ps -o ppid= -p $pid | tr -d ' '); done
kill -KILL $pid""")
sys.addaudithook(kill_executor)
`;

async function tableFolder() {
  const folder = tempFolder({ "texts.json": JSON.stringify(TEXTS), "in/.keep": "" });
  await python(
    folder,
    `
texts = json.load(open("texts.json"))
for part in range(4):
    rows = range(part, len(texts), 4)
    pq.write_table(pa.table({"id": rows, "name": [f"n{row}" for row in rows], "text": [texts[row] for row in rows]}), f"in/{part}.parquet")`,
  );
  return folder;
}

Deno.test("the model is the same for 2 partitions, and for 16 with an executor killed, and tags as infer does", async () => {
  using folder = await tableFolder();
  Deno.writeTextFileSync(join(folder.path, "sitecustomize.py"), killer(folder.path));
  await succeed(runJob(folder, "in a --save a.kedge --partitions 2"));
  await succeed(runJob(folder, "in b --save b.kedge --partitions 16", { PYTHONPATH: folder.path }));
  assert.ok(existsSync(join(folder.path, "killed")));
  const model = Deno.readFileSync(join(folder.path, "a.kedge"));
  assert.deepEqual(Deno.readFileSync(join(folder.path, "b.kedge")), model);

  const { documents } = await infer({ model, documents: TEXTS.map((text) => text ?? "") });
  const wanted = documents.map(({ topic, name, confidence, fit }, id) => ({
    id,
    input_name: `n${id}`,
    text: TEXTS[id],
    topic,
    name,
    confidence,
    fit,
  }));
  for (const output of ["a", "b"]) {
    assert.deepEqual(
      JSON.parse(await python(folder, `print(json.dumps(pq.read_table("${output}").sort_by("id").to_pylist()))`)),
      wanted,
    );
  }
});

Deno.test("every column comes back, from unlike parts and named folders, also from a table that was tagged before", async () => {
  using folder = tempFolder({ "texts.json": JSON.stringify(TEXTS.slice(0, 600)), "data.csv": "mine" });
  await python(
    folder,
    `
import os
texts = json.load(open("texts.json"))
for part, code in enumerate(["02134", "10001"]):
    rows = range(part, len(texts), 2)
    times = pa.array([1700000000123456789 + row for row in rows], pa.timestamp("ns", "Europe/Berlin"))
    columns = {"id": rows, "text": [texts[row] for row in rows], "at": times, "name": rows, f"only{part}": rows}
    os.makedirs(f"in/zip={code}/year=2024")
    pq.write_table(pa.table(columns), f"in/zip={code}/year=2024/part.parquet")`,
  );
  const refused = await runJob(folder, "in a --save data.csv");
  assert.match(refused.stdout + refused.stderr, /data.csv: it is there already.* add --force/);
  await succeed(runJob(folder, "in a --save m.kedge"));
  await succeed(runJob(folder, "a b --save m.kedge"));
  const [columns, type, first] = JSON.parse(
    await python(
      folder,
      `
table = pq.read_table("b").sort_by("id")
first = table.select(["zip", "year", "only0", "only1", "input_name"]).slice(0, 2).to_pydict()
print(json.dumps([sorted(table.column_names), str(table["at"].type), {**first, "at": str(table["at"][1].value)}]))`,
    ),
  );
  assert.equal(
    columns.join(" "),
    "at confidence fit id input_confidence input_fit input_input_name input_name input_topic name only0 only1 text topic year zip",
  );
  assert.equal(type, "timestamp[ns, tz=Europe/Berlin]");
  assert.deepEqual(first, {
    zip: ["02134", "10001"],
    year: [2024, 2024],
    only0: [0, null],
    only1: [null, 1],
    input_name: [0, 1],
    at: "1700000000123456790",
  });
  assert.deepEqual([folder.read("data.csv"), folder.list().includes("m.kedge.bak")], ["mine", true]);
});

for (
  const [name, texts] of [
    ["are not UTF-8", 'pa.array([b"caf\\xe9 loan"]).view(pa.string())'],
    ["are numbers", "[3]"],
  ]
) {
  Deno.test(`a file whose texts ${name} fails the job by name, and leaves no output`, async () => {
    using folder = await tableFolder();
    await python(folder, `pq.write_table(pa.table({"id": [0], "name": ["a"], "text": ${texts}}), "in/bad.parquet")`);
    const before = folder.list();
    const { code, stdout, stderr } = await runJob(folder, "in out --save m.kedge");
    assert.equal(code, 1);
    assert.match(stdout + stderr, /^Error: .*in\/bad\.parquet/m);
    assert.doesNotMatch(stdout + stderr, /Traceback|^\s+at /m);
    assert.deepEqual(folder.list(), before);
  });
}
