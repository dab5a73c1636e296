// Reading and writing as the command does it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, runDeno, runMine, tempFolder } from "../../support/commands.ts";
import { range } from "../../support/numbers.ts";
import { sample, samplesIn } from "./saving.ts";

Deno.test("an output in a folder that cannot be written is refused before the input is read", async () => {
  using folder = tempFolder({ "bad.csv": 'id,text\n1,"cut', "closed/a": "" });
  // A folder's mode does not bind root, as whom tests may run, so here Deno closes the folder.
  const flags = ["-q", "--no-lock", "-RWE", "--deny-write=closed", "-c", join(ROOT, "deno.json")];
  const command = [join(ROOT, "cli/mine_task.ts"), "bad.csv", "--save", "closed/a.kedge"];
  const { code, stderr } = await runDeno(["run", ...flags, ...command], { cwd: folder.path });
  assert.equal(code, 1);
  assert.match(stderr, /^Error: Cannot write .*a.kedge in the folder /);
});

Deno.test("a folder goes on past a file that cannot be opened, and leaves out the report that is written into it", async () => {
  using folder = tempFolder({ ...samplesIn("html.zip"), "z.pdf": sample("report.pdf") });
  Deno.symlinkSync("nowhere", join(folder.path, "gone.pdf"));
  for (const _ of range(2)) {
    const { code, stderr } = await runMine([".", "--topics", "3", "--report", "report.html"], { cwd: folder.path });
    assert.equal(code, 0, stderr);
    assert.match(stderr, /Read 13 files as HTML, PDF[^]*Passed over a file: Cannot read .*gone.pdf/);
  }
});
