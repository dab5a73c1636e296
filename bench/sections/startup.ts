import { join } from "node:path";
import { command, takeTurns } from "../contenders.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const DOCUMENTS = "cat dog pet\ndog pet cat\npet cat dog\ntax bank loan\nbank loan tax\nloan tax bank\n";
/** The first runs fill Deno's caches. */
const RUNS = { untimed: 2, timed: 30 };

/** The whole of `deno task mine` on six short documents, beside a task that runs an empty module. */
export async function timeStartup({ scratch }: Setting): Promise<void> {
  const [input, config] = [join(scratch, "six.txt"), join(scratch, "deno.json")];
  await Deno.writeTextFile(input, DOCUMENTS);
  await Deno.writeTextFile(join(scratch, "empty.ts"), "");
  await Deno.writeTextFile(config, JSON.stringify({ tasks: { empty: "deno run -q empty.ts" } }));
  const tasks = [command("An empty task", ["empty"], config), command("Kedge", ["mine", input])];
  const runs = await takeTurns(tasks, RUNS.untimed + RUNS.timed, ({ run }) => run({}));
  const ms = runs.map((own) => median(own.slice(RUNS.untimed).map(({ processMs }) => processMs)));
  const rows = tasks.map(({ name }, row) => [name, ms[row].toFixed(0), `${(ms[row] / ms[0]).toFixed(1)}×`]);
  printTable("Six short documents, from start to exit", ["", "ms", "time"], rows);
}
