// Installs the Python package as docs/python.md says, where there is no Deno and no Node, and runs the first example.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../support/commands.ts";
import { at, repository, scratch, succeed } from "./setup.ts";

const read = (name) => Deno.readTextFileSync(join(ROOT, name));
const examples = ["README.md", "docs/python.md"].flatMap((name) => read(name).match(/(?<=```python\n)[^`]*/) ?? []);

Deno.test("a git URL, and a wheel that was built from a source archive, each install and run the example", async () => {
  Deno.mkdirSync(at("only-git"));
  for (const name of ["git", "uname"]) {
    Deno.symlinkSync((await succeed("sh", ["-c", `command -v ${name}`], ROOT)).stdout.trim(), at("only-git", name));
  }
  await succeed("python3", ["-m", "venv", at("venv")], scratch.path);
  const python = (...args) => succeed(at("venv/bin/python"), args, scratch.path, { PATH: at("only-git") });
  const install = (source) => python("-m", "pip", "install", "-q", "--no-compile", source);
  async function runExamples() {
    assert.ok(examples.length > 0);
    for (const example of new Set(examples)) {
      const { stdout } = await python(
        "-c",
        `${example}\nprint(tagged.topic.count() > 0.9 * len(frame), model.topics_.words.sum())`,
      );
      assert.match(stdout, /^True .*'navy'/m);
    }
  }

  const [, url] = read("docs/python.md").match(/^pip install "(git\+.*)"$/m);
  await install(url.replace("/path/to/kedge", repository));
  await runExamples();

  await python("-m", "pip", "uninstall", "-qy", "kedge");
  await install("build");
  await python("-m", "build", "--outdir", at("wheels"), join(repository, "integrations/python"));
  await install(at("wheels", [...Deno.readDirSync(at("wheels"))].find(({ name }) => name.endsWith(".whl")).name));
  await runExamples();
});
