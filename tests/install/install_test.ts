// Installs Kedge in each way that docs/install.md gives, into temporary folders, and uses it there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { postJson, ROOT, runProgram, startServer, tempFolder } from "../support/commands.ts";
import { english, NOTES } from "../support/encoder.ts";
import { entriesOf } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { serviceTest, until } from "../support/service.ts";
import { at, ENV, pack, PROBED, repository, scratch, succeed } from "./setup.ts";

const CPU_WORKER_RAN = /^Worker ran: .*cpu.worker\.[jt]s$/m;
/** Enough work for a second thread. */
const LARGE = JSON.stringify({ counts: entriesOf(randomCounts(seeded(1), 3000, 600, 60)), topics: 40, backend: "cpu" });

/** A folder with data in it, and with settings that would stop any Deno that read them. */
const usersFolder = () =>
  tempFolder({
    "deno.json": "{ broken",
    "deno.lock": "{ broken",
    "package.json": "{ broken",
    "node_modules/zod/package.json": "{ broken",
    "large.json": LARGE,
    "notes.txt": NOTES.join("\n"),
    "pets.txt": PETS_AND_MONEY.join("\n"),
  });

async function checkCommand(kedge) {
  using folder = usersFolder();
  const before = folder.list();
  const run = (line, env) => succeed(kedge, line.split(" "), folder.path, env);
  assert.equal((await run("--version")).stdout, `kedge ${manifest.version}\n`);
  assert.match((await run("mine --help")).stdout, /^Usage: kedge mine /);
  for (const [args, status] of [[["mine", "missing.txt"], 1], [["mine", "--nothing"], 2]]) {
    assert.equal((await runProgram(kedge, args, { cwd: folder.path, env: ENV })).code, status);
  }

  const { diagnostics } = JSON.parse((await run("mine notes.txt --topics 2 --language en --meaning --json")).stdout);
  assert.equal(diagnostics.meaning.encoder, english.name);

  const example = await run(
    "mine --example --topics 8 --json --threads 2 --backend cpu --save model --report page.html",
    PROBED,
  );
  assert.equal(JSON.parse(example.stdout).topics.length, 8);
  assert.match(example.stderr, CPU_WORKER_RAN);
  assert.match(folder.read("page.html"), /id="report">.*"title":"State of the Union/);
  const { documents } = JSON.parse((await run("infer --model model pets.txt --json")).stdout);
  assert.equal(documents.length, PETS_AND_MONEY.length);
  assert.ok(documents.some(({ topics }) => topics?.length === 8));
  for (const name of ["tickets.xlsx", "codecs.zip", "pdf.zip", "tickets.mbox"]) {
    const { stdout } = await succeed(
      kedge,
      ["mine", join(ROOT, "fixtures/formats", name), "--topics", "3"],
      folder.path,
    );
    assert.match(stdout, /kitten/);
  }
  assert.deepEqual(folder.list(), [...before, "model", "page.html"].sort());

  const service = await startServer(kedge, ["serve", "--port", "0"], { cwd: folder.path, env: PROBED });
  try {
    assert.match(await (await fetch(service.url)).text(), /<script type="module">.{10000}/s);
    const response = await fetch(`${service.url}v1/topics`, postJson(LARGE));
    assert.equal((await response.json()).topics.length, 40);
    const pdfs = postJson(Deno.readFileSync(join(ROOT, "fixtures/formats/pdf.zip")));
    assert.equal((await (await fetch(`${service.url}v1/topics?topics=3`, pdfs)).json()).topics.length, 3);
    await until(() => /^Worker ran: .*routes.worker/m.test(service.stderr));
  } finally {
    assert.equal((await service.stop("SIGTERM")).code, 0);
  }
}

/** `files` make the folder a project that has Kedge, perhaps after `install` has run in it. */
async function checkLibrary(files, install) {
  const program = `import { type FitOptions, KedgeError, mine, type Topic } from "@kedge/kedge";
// @ts-expect-error: the options have their types.
const _options: FitOptions = { method: "other" };
const result = await mine(JSON.parse(Deno.readTextFileSync("large.json")), { threads: 2 });
// @ts-expect-error: and so has the result.
const _name: number = result.topics[0].name;
const topics: Topic[] = result.topics;
console.log(topics.length, await mine({ documents: [] }).catch((error) => error instanceof KedgeError));
`;
  using project = tempFolder({ ...files, "large.json": LARGE, "program.ts": program });
  await install?.(project.path);
  await succeed(at("bin/deno"), ["check", "program.ts"], project.path);
  const { stdout, stderr } = await succeed(at("bin/deno"), ["run", "--allow-read", "program.ts"], project.path, PROBED);
  assert.equal(stdout, "40 true\n");
  assert.match(stderr, CPU_WORKER_RAN);
}

async function installWithNpm(source, prefix) {
  await succeed("npm", ["install", "-g", "--allow-git=all", "--prefix", at(prefix), source], scratch.path);
  return at(prefix, "bin/kedge");
}
const addWithNpm = (source) => (project) => succeed("npm", ["install", "--allow-git=all", source], project);

serviceTest("the packed command works outside the checkout", async (test) => {
  const kedge = await installWithNpm(await pack(), "packed");
  await checkCommand(kedge);

  await test.step("each command gets only its own permissions", async () => {
    const ENCODING = "read write env ffi net=huggingface.co,*.hf.co";
    for (
      const [command, wanted] of [["mine", ENCODING], ["infer", ENCODING], ["edit", "read write env"], [
        "serve",
        "read net env run write ffi",
      ]]
    ) {
      await succeed(kedge, [command, "--help"], scratch.path);
      assert.equal(scratch.read("bin/arguments").match(/(?<=--allow-)\S+|-A\b/g).join(" "), wanted);
    }
  });

  await test.step("signals reach the command, and it dies of them with no draft left", async () => {
    using folder = usersFolder();
    // A pipe that nobody reads holds the command up, with the model's draft written.
    spawnSync("mkfifo", [join(folder.path, "pipe")]);
    const before = folder.list();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      const args = ["mine", "pets.txt", "--save", "model", "--doc-topics", "pipe"];
      const child = new Deno.Command(kedge, { args, cwd: folder.path, env: ENV }).spawn();
      await until(() => folder.list().length > before.length).finally(() => child.kill(signal));
      assert.deepEqual([(await child.status).signal, folder.list()], [signal, before]);
    }
  });

  await test.step("with no Deno on the PATH, npx fetches one", async () => {
    Deno.mkdirSync(at("only-node"));
    for (const name of ["node", "npx", "sh"]) {
      Deno.symlinkSync((await succeed("sh", ["-c", `command -v ${name}`], ROOT)).stdout.trim(), at("only-node", name));
    }
    const { stdout } = await succeed(kedge, ["mine", "--help"], dirname(kedge), { PATH: at("only-node") });
    assert.match(stdout, /^Usage: kedge mine /);
  });
});

serviceTest("the command from a git URL works outside the checkout", async () => {
  await checkCommand(await installWithNpm(`git+file://${repository}`, "from-git"));
});

serviceTest("the command that Deno installs from a clone works outside it", async () => {
  const [line] = Deno.readTextFileSync(join(ROOT, "docs/install.md")).match(/^deno install -g .*/m);
  await succeed("sh", ["-c", line], repository, { ...ENV, DENO_INSTALL_ROOT: at("by-deno") });
  await checkCommand(at("by-deno/bin/kedge"));
});

serviceTest("a Deno program imports the packed library, with its types", async () => {
  await checkLibrary({ "package.json": "{}" }, addWithNpm(await pack()));
});

serviceTest("a Deno program imports the library from a git URL, with its types", async () => {
  await checkLibrary({ "package.json": "{}" }, addWithNpm(`git+file://${repository}`));
});

serviceTest("a Deno program imports the library from a clone, with its types", async () => {
  await checkLibrary({
    "deno.json": JSON.stringify({ links: [repository], compilerOptions: { lib: ["deno.window", "dom"] } }),
  });
});
