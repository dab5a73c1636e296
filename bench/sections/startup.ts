import { join } from "node:path";
import { command, output, pathOf, program, takeTurns } from "../contenders.ts";
import { plantTopics, type Shape } from "../planted.ts";
import { writePlantedText } from "../planted_text.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const SMALL: Shape = { documents: 300, words: 1000, topics: 10, length: 15 };
/** The first runs fill Deno's caches. */
const RUNS = { untimed: 2, timed: 30 };

/** A small file from start to exit, by the task and by the npm package's launcher, beside programs that do nothing. */
export async function timeStartup({ scratch }: Setting): Promise<void> {
  const [csv, deno] = [join(scratch, "small.csv"), Deno.execPath()];
  writePlantedText(csv, SMALL, plantTopics(SMALL));
  await output(deno, ["run", "-q", "--no-lock", "-A", pathOf("../packaging/build.ts")]);
  const args = ["mine", csv, "--doc-topics", join(scratch, "small-tagged.csv")];
  const programs = [
    program("deno eval 1", deno, ["eval", "1"]),
    program("node -e 1", "node", ["-e", "1"]),
    program("kedge, from npm", "node", [pathOf("../packaging/launch.js"), ...args]),
    command("deno task mine", args),
  ];
  const runs = await takeTurns(programs, RUNS.untimed + RUNS.timed, ({ run }) => run({}));
  const ms = runs.map((own) => median(own.slice(RUNS.untimed).map(({ processMs }) => processMs)));
  const rows = programs.map(({ name }, row) => [name, ms[row].toFixed(0), `${(ms[row] / ms[0]).toFixed(1)}×`]);
  printTable(`${SMALL.documents} short rows, fitted and tagged`, ["", "ms", "time"], rows);
}
