import { join } from "node:path";
import Papa from "papaparse";
import { readExample } from "../../cli/io/example.ts";
import { EntryList } from "../../corpus/entry_list.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import { counter, kedge, takeTurns } from "../contenders.ts";
import { writeCorpus } from "../corpora.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const WIDE = { words: 300_000, documents: 4000, length: 300, topics: 10 };

/** From an English CSV to counts, at one size and at ten times that. Then the memory that a large vocabulary takes. */
export async function timeReading(setting: Setting): Promise<void> {
  const { rounds, peers, scratch } = setting;
  const contenders = [
    ...peers?.counters ?? [],
    counter("Kedge", {}),
    counter("Kedge, words as typed", { noPhrases: true, clean: false, stem: false }),
  ];
  const rows = (await readExample()).map(({ text, metadata }) => [metadata.year, metadata.president, text]);
  const body = `${Papa.unparse(rows)}\r\n`;
  const csv = join(scratch, "addresses.csv");
  let before: number[] | undefined;
  for (const copies of [1, 10]) {
    await Deno.writeTextFile(csv, `year,president,text\r\n${body.repeat(copies)}`);
    const megabytes = (await Deno.stat(csv)).size / 1e6;
    const runs = await takeTurns(contenders, rounds, ({ run }) => run({ csv }));
    const seconds = runs.map((own) => median(own.map(({ timingsMs }) => timingsMs.read)) / 1000);
    printTable(
      `A CSV of ${copies * rows.length} passages, ${megabytes.toFixed(0)} MB`,
      ["", "seconds", "MB/s", "speed", "growth", "non-zeros", "peak MB"],
      runs.map((own, row) => [
        contenders[row].name,
        seconds[row].toFixed(2),
        (megabytes / seconds[row]).toFixed(1),
        `${(seconds[0] / seconds[row]).toFixed(1)}×`,
        before ? `${(seconds[row] / before[row]).toFixed(1)}×` : "",
        String(own[0].nonZeros),
        (Math.max(...own.map(({ peakBytes }) => peakBytes)) / 1e6).toFixed(0),
      ]),
    );
    before = seconds;
  }
  await weighWideVocabulary(setting);
}

async function weighWideVocabulary({ scratch, peers }: Setting): Promise<void> {
  const { words, documents, length, topics } = WIDE;
  // Each document draws on its topic's tenth of the words: half of its tokens on common ones, and half evenly.
  const entries = new EntryList(Infinity);
  for (let token = 0, state = 1; token < documents * length; token++) {
    state = state * 48271 % 0x7fffffff;
    const document = Math.floor(token / length);
    const place = state / 0x7fffffff;
    const rank = token % 2 === 0 ? (words / topics) ** place - 1 : words / topics * place;
    entries.push(document, Math.floor(rank) * topics + document % topics, 1);
  }
  const { path } = writeCorpus(scratch, "wide", fromEntries(documents, words, entries.entries()));
  const contenders = [
    ...peers?.tools.filter(({ name }) => name === "NMF") ?? [],
    kedge("Kedge classic", { method: "classic", backend: "cpu" }),
    kedge("Kedge", { backend: "cpu" }),
  ];
  const rows = [];
  for (const { name, run } of contenders) {
    const { timingsMs, peakBytes } = await run({ docword: path, topics, seed: 1, out: join(scratch, "topics") });
    rows.push([name, (timingsMs.fit / 1000).toFixed(2), (peakBytes / 1e6).toFixed(0)]);
  }
  printTable(`${words} words, ${documents} documents, ${topics} topics`, ["", "seconds", "peak MB"], rows);
}
