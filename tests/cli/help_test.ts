import assert from "node:assert/strict";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ROOT, runDeno, runInfer, runMine } from "../support/commands.ts";

const kedge = (line) =>
  runDeno(["run", "-q", "--no-lock", "-RE", join(ROOT, "cli/main.ts"), ...line.split(" ").filter(Boolean)], {
    env: { INIT_CWD: "" },
  });

Deno.test("every way to ask for help or the version is answered", async () => {
  for (
    const [lines, start] of [
      [["--help", "-h", "help", "help help"], "Usage: kedge COMMAND"],
      [["mine --help", "mine -h", "help mine"], "Usage: kedge mine INPUT"],
      [["infer -h"], "Usage: kedge infer --model"],
      [["help serve"], "Usage: kedge serve [flags]"],
      [["--version", "-V", "mine --version"], `kedge ${manifest.version}\n`],
    ]
  ) {
    for (const line of lines) {
      const { code, stdout, stderr } = await kedge(line);
      assert.deepEqual([code, stdout.slice(0, start.length), stderr], [0, start, ""], line);
    }
  }
});

Deno.test("a task's usage line names the task", async () => {
  assert.match((await runMine(["--help"])).stdout, /^Usage: deno task mine INPUT/);
  assert.match((await runInfer(["--help"])).stdout, /^Usage: deno task infer --model/);
});

Deno.test("a missing or unknown command is a wrong call, but a file may be named as a flag is", async () => {
  for (
    const [line, status, message] of [
      ["", 2, /no command, wanted mine, infer, .*or serve; see kedge --help/],
      ["mien", 2, /"mien".*the nearest is mine/],
      ["help serf", 2, /the nearest is serve/],
      ["mine -- --version", 1, /Cannot read --version/],
    ]
  ) {
    const { code, stdout, stderr } = await kedge(line);
    assert.deepEqual([code, stdout], [status, ""]);
    assert.match(stderr, message);
  }
});
