// No command destroys what the user cannot make again.
import assert from "node:assert/strict";
import { unzipSync, zipSync } from "fflate";
import { join } from "node:path";
import { Outputs } from "../../cli/io/outputs.ts";
import { editModel, loadModel, mine, saveModel, update } from "../../mod.ts";
import { hasUsersWork } from "../../topics/model/edit.ts";
import { ROOT, runDeno, runProgram, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TEXTS = sentences(seeded(1), 90);
const TABLE = `text,team\n${TEXTS.map((text) => `${text},a\n`).join("")}`;
const MODEL = loadModel((await mine({ documents: TEXTS, topics: 3, include: ["model"] })).model);
const COMMAND = ["run", "-q", "--no-lock", "-c", join(ROOT, "deno.json"), "-RWE", join(ROOT, "cli/main.ts")];

function workplace(files = {}) {
  const folder = tempFolder({ "a.csv": TABLE, "m.kedge": saveModel(MODEL), ...files });
  const options = { cwd: folder.path };
  return {
    ...folder,
    bytes: (name) => Deno.readFileSync(join(folder.path, name)),
    write: (name, bytes) => Deno.writeFileSync(join(folder.path, name), bytes),
    kedge: (args) => runDeno([...COMMAND, ...args.split(" ")], options),
    shell: (line) =>
      runProgram("bash", ["-c", line.replace("kedge ", `"$0" ${COMMAND.join(" ")} `), Deno.execPath()], options),
  };
}

async function succeed(pending) {
  const outcome = await pending;
  assert.equal(outcome.code, 0, outcome.stderr);
  return outcome;
}

async function assertRefused(folder, args, name, message) {
  const before = folder.bytes(name);
  const { code, stdout, stderr } = await folder.kedge(args);
  assert.deepEqual([code, stdout, folder.bytes(name)], [1, "", before], args);
  assert.match(stderr, message);
}

const ALL = "--out o.json --doc-topics d.csv --export e.csv --export e.xlsx --export e.parquet --report r.html " +
  "--set-aside s.csv --save n.kedge";

Deno.test("no output replaces a file of another kind without --force, and it is refused before any reading", async () => {
  using folder = workplace({ "data.csv": TABLE, "keep.kedge": saveModel(MODEL), "keep.kedge.bak": "mine" });
  for (const flag of ["out", "doc-topics", "export", "report", "set-aside", "save"]) {
    await assertRefused(
      folder,
      `mine absent.csv --${flag} data.csv`,
      "data.csv",
      /data.csv: it is there already.*--force/,
    );
  }
  await assertRefused(folder, "infer --model m.kedge a.csv --out keep.kedge", "keep.kedge", /it is a model, and not/);
  await assertRefused(folder, "edit --model m.kedge --save data.csv", "data.csv", /is not a model/);
  await assertRefused(folder, "pass --model m.kedge a.csv --out data.csv", "data.csv", /is not a file of sums/);
  await assertRefused(
    folder,
    "edit --model m.kedge --save keep.kedge",
    "keep.kedge.bak",
    /keep.kedge.bak: it is there/,
  );
  await assertRefused(folder, "mine a.csv --export a.csv --force", "a.csv", /also an input/);
  await succeed(folder.kedge("mine a.csv --export data.csv --force"));
  assert.match(folder.read("data.csv"), /^\ufeff?topic,share,confidence,fit,other_topics,evidence,text/);
});

Deno.test("a command runs again, and gives the same result although its outputs lie in its folder", async () => {
  using folder = workplace();
  Deno.removeSync(join(folder.path, "m.kedge"));
  await succeed(folder.kedge(`mine . --topics 3 ${ALL}`));
  const first = ["d.csv", "e.xlsx", "n.kedge"].map(folder.bytes);
  for (const out of ["o.json", "o.txt", "o.txt"]) {
    await succeed(folder.kedge(`mine . --topics 3 ${ALL.replace("o.json", out)}`));
  }
  assert.deepEqual(["d.csv", "e.xlsx", "n.kedge"].map(folder.bytes), first);

  folder.write("e.xlsx", zipSync(unzipSync(folder.bytes("e.xlsx"))));
  folder.write("e.csv", folder.bytes("e.csv").subarray(3));
  for (const name of ["e.xlsx", "e.csv"]) {
    await assertRefused(folder, `mine . --export ${name}`, name, /has been changed/);
  }
  assert.match((await succeed(folder.kedge("mine . --topics 3"))).stderr, /Read 1 file[^]*Passed over 10 files/);
});

Deno.test("a folder of many documents is read without the summary and the report in it", async () => {
  using folder = workplace(Object.fromEntries(range(120, (at) => [`d/${at}.txt`, TEXTS[at % 90]])));
  for (const _ of range(2)) {
    assert.match(
      (await succeed(folder.kedge("mine d --topics 3 --out d/o.txt --report d/r.html"))).stderr,
      /Read 120 files/,
    );
  }
});

Deno.test("a new fit replaces no model that has the user's names or merges", async () => {
  const named = editModel(MODEL, { rename: { 0: MODEL.origins[0].anchor } });
  const edited = [named, editModel(MODEL, { merge: [[0, 1]] }), { ...MODEL, names: MODEL.names.with(1, "Money") }];
  const updated = loadModel((await update({ model: named, documents: TEXTS })).model);
  assert.deepEqual([MODEL, ...edited, updated].map((model) => hasUsersWork(model)), [false, true, true, true, true]);
  using folder = workplace({ "m.kedge": saveModel(named), "seeds": "Pets: cat, dog" });
  await assertRefused(folder, "mine a.csv --save m.kedge", "m.kedge", /your names, merges or labels/);
  for (const force of [" --force", ""]) {
    await succeed(folder.kedge(`mine a.csv --topics 3 --seeds seeds --save m.kedge${force}`));
  }
  assert.deepEqual(folder.bytes("m.kedge.bak"), saveModel(named));
  await assertRefused(folder, "mine a.csv --save m.kedge", "m.kedge", /your names, merges or labels/);
});

Deno.test("MODEL.bak has the model before, and both keep its mode", async () => {
  using folder = workplace();
  Deno.chmodSync(join(folder.path, "m.kedge"), 0o664);
  for (const left of [3, 2]) {
    await succeed(folder.shell("umask 077; kedge edit --model m.kedge --merge 0,1 --save m.kedge"));
    assert.equal(loadModel(folder.bytes("m.kedge.bak")).names.length, left);
  }
  assert.deepEqual(["m.kedge", "m.kedge.bak"].map((name) => Deno.statSync(join(folder.path, name)).mode & 0o777), [
    0o664,
    0o664,
  ]);
});

Deno.test("an update refuses another language, and takes a new subject in its own", async () => {
  const batch = (...words) =>
    range(40, (at) => range(12, (next) => words[(at + next * next) % words.length]).join(" "));
  for (
    const documents of [
      batch(..."der die und nicht mit ist Rechnung Betrag Zahlung Mahnung für".split(" ")),
      batch(..."пратка куриер доставка адрес склад".split(" ")),
    ]
  ) {
    await assert.rejects(update({ model: MODEL, documents }), {
      code: "not-enough-data",
      message: /knows 0% of their words/,
    });
  }
  const { changes } = await update({
    model: MODEL,
    documents: batch(..."the violin of cello and flute oboe".split(" ")),
  });
  assert.ok(changes.newWords.join().includes("violin"));
});

Deno.test("a command that cannot print has written nothing", { ignore: Deno.build.os !== "linux" }, async () => {
  using folder = workplace();
  for (
    const command of [
      "update a.csv --save m.kedge",
      "edit --merge 0,1 --save m.kedge",
      "infer a.csv --json --export e.csv",
    ]
  ) {
    const { code, stderr } = await folder.shell(`kedge ${command} --model m.kedge > /dev/full`);
    assert.deepEqual(
      [code, folder.list(), folder.bytes("m.kedge")],
      [1, ["a.csv", "m.kedge"], saveModel(MODEL)],
      stderr,
    );
  }
  await succeed(folder.shell("kedge update a.csv --model m.kedge --save m.kedge 2> /dev/full"));
  assert.notDeepEqual(folder.bytes("m.kedge"), saveModel(MODEL));
});

Deno.test("of two commands that save one model at once, the second is refused", async () => {
  using folder = workplace();
  for (const name of ["m.kedge", "new.kedge"]) {
    const path = join(folder.path, name);
    const [first, second] = [await Outputs.claim({ save: path }, []), await Outputs.claim({ save: path }, [])];
    await first.write([{ path, content: ["first"] }]);
    await assert.rejects(second.write([{ path, content: ["second"] }]), /was changed while this command ran/);
    assert.equal(folder.read(name), "first");
  }
  assert.deepEqual(folder.bytes("m.kedge.bak"), saveModel(MODEL));
});

Deno.test("standard input is never an output, and a filter ends when its reader does", async () => {
  using folder = workplace();
  const { code, stderr } = await folder.shell("kedge infer --model m.kedge - --out a.csv --force < a.csv");
  assert.deepEqual([code, folder.read("a.csv")], [1, TABLE]);
  assert.match(stderr, /also an input/);
  const { stdout } = await succeed(
    folder.shell("yes 'lost cat' | timeout 100 kedge infer --model m.kedge - | head -1; exit ${PIPESTATUS[1]}"),
  );
  assert.match(stdout, /^id,topic_0.*\n$/);
});

Deno.test("--set-aside lists every piece that cleaning removed, and none that --keep names", async () => {
  const rows = TEXTS.map((text, at) =>
    `"@shop @Shop${at % 2} ${text}\nSent from my iPhone${at ? "" : "\n-- \nAnn"}"\n`
  );
  using folder = workplace({ "a.csv": `text\n${rows.join("")}`, "keep.txt": "@shop1\r\n" });
  const wanted = [
    "kind,documents,text",
    'signatures,1,"\'-- \nAnn"',
    'handles,90,"\'@shop"',
    'handles,45,"\'@Shop0"',
    "boilerplate,90,sent from my iphone\n",
  ].join("\n");
  await succeed(folder.kedge("mine a.csv --topics 3 --keep keep.txt --set-aside s.csv --save m.kedge"));
  await succeed(folder.kedge("infer a.csv --model m.kedge --set-aside t.csv"));
  assert.deepEqual([folder.read("s.csv"), folder.read("t.csv")], [wanted, wanted]);
});
