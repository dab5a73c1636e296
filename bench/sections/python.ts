// The Python package beside the command, from a table's file to tagged rows with their evidence.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { command, type Contender, output, pathOf, takeTurns } from "../contenders.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";
import { prepareText } from "../texts.ts";

type Times = Record<string, number>;

export async function timePython({ texts, topics: asked, rounds, scratch }: Setting): Promise<void> {
  const corpora = texts.filter(({ name, paths }) =>
    ["bbc", "banking"].includes(name) && paths.every((path) => existsSync(path))
  );
  if (corpora.length === 0) return console.log("\nSkipping the section python: neither bbc nor banking is chosen.");
  const python = pathOf("../.cache/python/bin/python");
  if (!existsSync(python)) await output("python3", ["-m", "venv", pathOf("../.cache/python")]);
  await output(python, ["-m", "pip", "install", "-q", "-e", pathOf("../integrations/python")]);

  const rows: string[][] = [];
  for (const corpus of corpora) {
    const { csv, topics } = await prepareText(corpus, scratch, asked);
    const contenders: Contender<object, Times>[] = [
      command("The command", ["mine", csv, "--topics", `${topics}`, "--export", join(scratch, "out.csv"), "--force"]),
      {
        name: "Python",
        run: () => output(python, [pathOf("programs/in_python.py"), csv, `${topics}`]).then(JSON.parse),
      },
    ];
    // The first round fills the caches.
    const [ofCommand, ofPython] = await takeTurns(contenders, rounds + 1, ({ run }) => run({}));
    const ms = (runs: Times[], name: string): number => median(runs.slice(1).map((times) => times[name]));
    const [whole, job] = [ms(ofCommand, "processMs"), ms(ofPython, "job")];
    const seconds = [whole, job, ms(ofPython, "imports")].map((ms) => (ms / 1000).toFixed(2));
    rows.push([
      corpus.name,
      ...seconds.slice(0, 2),
      `${(job / whole).toFixed(2)}×`,
      seconds[2],
      ms(ofPython, "single").toFixed(1),
    ]);
  }
  printTable(
    "`mine --export` beside `read_csv`, `fit` and `tag`, each with the start of Deno",
    ["", "command, s", "Python, s", "time", "Python's imports, s", "`predict` of one text, ms"],
    rows,
  );
}
