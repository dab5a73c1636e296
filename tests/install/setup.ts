// A repository and a package of the working tree, in a temporary folder. These need npm, git and a POSIX shell.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runProgram, tempFolder } from "../support/commands.ts";

export const scratch = tempFolder({
  // Ahead of any other on the PATH, this Deno notes its arguments and loads the probe.
  "bin/deno": `#!/bin/sh
echo "$@" > "$(dirname "$0")/arguments"
if [ "$1" = run ] && [ -n "$PROBE" ]; then shift; exec '${Deno.execPath()}' run --preload "$PROBE" "$@"; fi
exec '${Deno.execPath()}' "$@"
`,
});
addEventListener("unload", () => scratch[Symbol.dispose]());
export const at = (...names) => join(scratch.path, ...names);
Deno.chmodSync(at("bin/deno"), 0o755);
export const ENV = { PATH: `${at("bin")}:${Deno.env.get("PATH")}` };
export const PROBED = { ...ENV, PROBE: join(ROOT, "tests/install/worker_probe.js") };

export async function succeed(program, args, cwd, env = ENV) {
  const output = await runProgram(program, args, { cwd, env });
  assert.equal(output.code, 0, `${program} ${args.join(" ")}\n${output.stdout}${output.stderr}`);
  return output;
}

/** The working tree as a repository of its own, so that what is not yet committed is checked too. */
export const repository = at("repository");
const listed = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT);
for (const name of listed.stdout.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
  cpSync(join(ROOT, name), join(repository, name));
}
for (const args of ["init -q", "add -A", "-c user.name=Kedge -c user.email=kedge@example.org commit -qm Copy"]) {
  await succeed("git", args.split(" "), repository);
}

let packed;
export const pack = () =>
  packed ??= succeed("npm", ["pack", "--pack-destination", scratch.path], repository)
    .then(({ stdout }) => at(stdout.trim().split("\n").at(-1)));
