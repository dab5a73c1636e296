import assert from "node:assert/strict";
import { runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";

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
