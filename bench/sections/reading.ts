import { join } from "node:path";
import { EntryList } from "../../corpus/entry_list.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import { counter, kedge, takeTurns } from "../contenders.ts";
import { writeCorpus } from "../corpora.ts";
import { plantTopics } from "../planted.ts";
import { writePlantedText } from "../planted_text.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";
import { prepareText } from "../texts.ts";
import { HUNDRED_MEGABYTES } from "./whole.ts";

const WIDE = { words: 300_000, documents: 4000, length: 300, topics: 10 };

/** From a CSV to counts, for the English corpora and for planted text. Then the memory that a large vocabulary takes. */
export async function timeReading(setting: Setting): Promise<void> {
  const { rounds, peers, scratch, texts } = setting;
  const contenders = [
    ...peers?.counters ?? [],
    counter("Kedge", {}),
    counter("Kedge, words as typed", { noPhrases: true, clean: false, stem: false }),
  ];
  for (const corpus of [...texts.filter(({ language }) => language === "en"), undefined]) {
    const csv = corpus ? (await prepareText(corpus, scratch)).csv : join(scratch, "text.csv");
    if (!corpus) writePlantedText(csv, HUNDRED_MEGABYTES, plantTopics(HUNDRED_MEGABYTES));
    const megabytes = (await Deno.stat(csv)).size / 1e6;
    const runs = await takeTurns(contenders, rounds, ({ run }) => run({ csv }));
    const seconds = runs.map((own) => median(own.map(({ timingsMs }) => timingsMs.read)) / 1000);
    printTable(
      `Reading ${corpus?.name ?? "planted text"}, ${megabytes.toFixed(1)} MB`,
      ["", "seconds", "MB/s", "speed", "non-zeros", "peak MB"],
      runs.map((own, row) => [
        contenders[row].name,
        seconds[row].toFixed(2),
        (megabytes / seconds[row]).toFixed(1),
        `${(seconds[0] / seconds[row]).toFixed(1)}×`,
        String(own[0].nonZeros),
        (Math.max(...own.map(({ peakBytes }) => peakBytes)) / 1e6).toFixed(0),
      ]),
    );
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
