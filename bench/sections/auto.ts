import { kedge, takeTurns } from "../contenders.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

/** What `topics: "auto"` chooses, and what it costs beside a single fit of that many topics, and of the default. */
export async function timeAuto({ corpora, rounds }: Setting): Promise<void> {
  const { run } = kedge("Kedge", { backend: "cpu" });
  const rows: string[][] = [];
  for (const { name, path } of corpora) {
    const chosen = (await run({ docword: path, topics: "auto", seed: 1 })).anchors.length;
    const contenders = (["auto", chosen, 20] as const).map((topics) => ({
      name: String(topics),
      run: (seed: number) => run({ docword: path, topics, seed }),
    }));
    const runs = await takeTurns(contenders, rounds, ({ run }, seed) => run(seed));
    const [auto, ...singles] = runs.map((own) => median(own.map(({ timingsMs }) => timingsMs.fit)) / 1000);
    rows.push([name, String(chosen), auto.toFixed(2), ...singles.map((single) => (auto / single).toFixed(1))]);
  }
  printTable("Choosing the number of topics", ["", "chosen", "seconds", "in fits of that many", "in fits of 20"], rows);
}
