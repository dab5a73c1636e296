// No run here can end by itself, so the tests do not depend on when a signal arrives.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempFolder } from "../support/commands.ts";
import { range } from "../support/numbers.ts";
import { until } from "../support/service.ts";

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };
const RUN = ["run", "-q", "--no-lock", "-c", join(ROOT, "deno.json"), "--allow-read", "--allow-write", "--allow-env"];
const ENDLESS = [...RUN, join(ROOT, "tests/support/endless_run.ts")];
const ignore = Deno.build.os === "windows";

function start(program, args, cwd, env = {}) {
  const child = new Deno.Command(program, { args, cwd, env, stdin: "piped", stdout: "piped" }).spawn();
  const keys = child.stdin.getWriter();
  let text = "", status;
  const ended = (async () => {
    for await (const piece of child.stdout.pipeThrough(new TextDecoderStream())) text += piece;
    await keys.close().catch(() => {});
    status = await child.status;
  })();
  return {
    text: () => text,
    async stop(signal) {
      child.kill(signal);
      await until(() => status);
      return status;
    },
    [Symbol.asyncDispose]: () => (status || child.kill("SIGKILL"), ended),
  };
}

for (const [signal, status] of Object.entries(SIGNALS)) {
  Deno.test(`${signal} removes the drafts, and the process dies of it`, { ignore }, async () => {
    for (const [stage, files, kept] of [["writing", 3, "old"], ["written", 1, "new"]]) {
      using folder = tempFolder({ "kept.txt": "old" });
      await using run = start(Deno.execPath(), [...ENDLESS, stage], folder.path);
      await until(() => run.text() === "ready\n");
      assert.equal(folder.list().length, files);
      assert.deepEqual([(await run.stop(signal)).signal, folder.list(), folder.read("kept.txt")], [
        signal,
        ["kept.txt"],
        kept,
      ]);
    }
  });

  Deno.test(`${signal} leaves no trial draft while the outputs are checked`, { ignore }, async () => {
    using folder = tempFolder();
    const options = { args: [...ENDLESS, "trying", signal], cwd: folder.path, signal: AbortSignal.timeout(30_000) };
    const ended = await new Deno.Command(Deno.execPath(), options).output();
    assert.deepEqual([ended.signal, folder.list()], [signal, []]);
  });

  Deno.test(`${signal} ends the mine task as it writes, and its outputs are as they were`, { ignore }, async () => {
    using folder = tempFolder({
      "a.txt": range(6, (at) => at % 2 ? "cat dog pet\n" : "tax bank loan\n").join(""),
      model: "old",
    });
    // A pipe that nobody reads holds the command up, with the model's draft written.
    spawnSync("mkfifo", [join(folder.path, "pipe")]);
    const before = folder.list();
    const args = [
      "task",
      "-q",
      "-c",
      join(ROOT, "deno.json"),
      "mine",
      "a.txt",
      "--save",
      "model",
      "--force",
      "--doc-topics",
      "pipe",
    ];
    await using run = start(Deno.execPath(), args, folder.path, { INIT_CWD: folder.path });
    // The trial draft, which comes and goes before the fit, is empty.
    const isWritten = (name) => statSync(join(folder.path, name), { throwIfNoEntry: false })?.size > 0;
    await until(() => folder.list().some((name) => /^\.kedge-.*\.tmp$/.test(name) && isWritten(name)));
    assert.deepEqual([(await run.stop(signal)).code, folder.list(), folder.read("model")], [status, before, "old"]);
  });
}
