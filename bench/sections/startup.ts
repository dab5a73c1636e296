import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const DOCUMENTS = "cat dog pet\ndog pet cat\npet cat dog\ntax bank loan\nbank loan tax\nloan tax bank\n";
const RUNS = 30;

/** The whole of `deno task mine` on six short documents, beside a task that runs an empty module. */
export async function timeStartup({ scratch }: Setting): Promise<void> {
  const input = join(scratch, "six.txt");
  await Deno.writeTextFile(input, DOCUMENTS);
  await Deno.writeTextFile(join(scratch, "empty.ts"), "");
  await Deno.writeTextFile(join(scratch, "deno.json"), JSON.stringify({ tasks: { empty: "deno run -q empty.ts" } }));
  const tasks = [
    { name: "An empty task", cwd: scratch, args: ["empty"], times: [] as number[] },
    {
      name: "Kedge",
      cwd: fileURLToPath(new URL("../..", import.meta.url)),
      args: ["mine", input],
      times: [] as number[],
    },
  ];
  // The first runs fill Deno's caches.
  for (let run = -2; run < RUNS; run++) {
    for (const { name, cwd, args, times } of tasks) {
      const startedAt = performance.now();
      const { success } = await new Deno.Command(Deno.execPath(), { args: ["task", "-q", ...args], cwd }).output();
      if (!success) throw new Error(`${name} failed`);
      if (run >= 0) times.push(performance.now() - startedAt);
    }
  }
  const ms = tasks.map(({ times }) => median(times));
  const rows = tasks.map(({ name }, row) => [name, ms[row].toFixed(0), `${(ms[row] / ms[0]).toFixed(1)}×`]);
  printTable("Six short documents, from start to exit", ["", "ms", "time"], rows);
}
