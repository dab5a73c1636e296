import { join } from "node:path";
import { type Analyses, type DocumentInput, infer, mine } from "../../mod.ts";
import { command, takeTurns } from "../contenders.ts";
import { spellWord } from "../planted_text.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

type Random = () => number;
/** A document to be written. */
type Row = { day: number; topic: number; author?: number; length?: number };

const [TOPICS, WORDS, DAYS] = [8, 40, 42];
const CORPORA = { empty: 1000, planted: 300 };
const COLUMNS = { product: 30, region: 8, channel: 4, plan: 3, team: 12, language: 6, status: 2, device: 5 };

const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));
const dateOf = (day: number): string => new Date(Date.UTC(2025, 0, 6 + day)).toISOString();
const percent = (hits: number, of: number): string => `${(100 * hits / of).toFixed(1)}%`;

/** SplitMix32, whose neighbouring seeds give unrelated streams. */
function seeded(state: number): Random {
  return () => {
    let mixed = state = state + 0x9e3779b9 | 0;
    mixed = Math.imul(mixed ^ mixed >>> 16, 0x21f0aaad);
    mixed = Math.imul(mixed ^ mixed >>> 15, 0x735a2d97);
    return ((mixed ^ mixed >>> 15) >>> 0) / 2 ** 32;
  };
}

function poisson(random: Random, mean: number): number {
  let count = 0;
  for (let left = mean; (left += Math.log(1 - random())) > 0;) count++;
  return count;
}

/** One word in five is of any topic. */
function wordsOf(random: Random, { topic, length = 10 }: Row): string[] {
  return times(
    length,
    () => spellWord(WORDS * (random() < 0.2 ? Math.floor(TOPICS * random()) : topic) + Math.floor(WORDS * random())),
  );
}

function series(countOf: (day: number, topic: number) => number): Row[] {
  return times(DAYS, (day) => times(TOPICS, (topic) => times(countOf(day, topic), () => ({ day, topic })))).flat(2);
}

/** Each writes fifty rows within `days`, most of them on two topics of their own. */
function authors(random: Random, days: number): Row[] {
  return times(40, (author) => {
    const [start, own] = [DAYS * random(), times(2, () => Math.floor(TOPICS * random()))];
    return times(50, (at) => ({
      author,
      day: Math.floor(start + days * random()) % DAYS,
      topic: random() < 0.8 ? own[at % 2] : Math.floor(TOPICS * random()),
    }));
  }).flat();
}

function reportsAnything({ groupings, effects = [] }: Analyses): boolean {
  const [{ spikes, steps, trends }] = groupings!;
  return spikes!.length + steps!.length > 0 ||
    [...trends!, ...effects.flatMap(({ topics }) => topics)].some(({ direction }) => direction);
}

async function fitModel(): Promise<string> {
  const random = seeded(0);
  const documents = series(() => 10).map((row) => wordsOf(random, row).join(" "));
  return (await mine({ documents, topics: TOPICS, noPhrases: true, include: ["model"] })).model!;
}

/** How often `by` reports anything where nothing was planted, and how often it finds a planted spike. */
export async function judgeFindings(): Promise<void> {
  const model = await fitModel();
  function ask(random: Random, rows: Row[], unit?: string): ReturnType<typeof infer> {
    const documents = rows.map((row): DocumentInput => ({
      tokens: wordsOf(random, row),
      metadata: {
        date: dateOf(row.day),
        author: row.author,
        team: "abc"[(row.author ?? Math.floor(3 * random())) % 3],
      },
    }));
    return infer({ model, documents, by: ["date:day", "team"], unit });
  }
  const isWeekend = (day: number): boolean => day % 7 >= 5;
  const empty: [name: string, make: (random: Random) => Row[], unit?: string][] = [
    ["Steady", (random) => series(() => poisson(random, 5))],
    [
      "Quiet weekends, and one busy day",
      (random) => series((day) => poisson(random, day === 16 ? 25 : isWeekend(day) ? 1.5 : 6)),
    ],
    [
      "One topic triples at weekends",
      (random) => series((day, topic) => poisson(random, topic === 0 && isWeekend(day) ? 15 : 5)),
    ],
    [
      "Documents grow from 5 words to 25",
      (random) => series(() => poisson(random, 5)).map((row) => ({ ...row, length: 5 + (row.day >> 1) })),
    ],
    ["Authors of 50 rows in three days", (random) => authors(random, 3), "author"],
    ["Authors of 50 rows at any time", (random) => authors(random, DAYS), "author"],
  ];
  const falseRates = [];
  for (const [kind, [name, make, unit]] of empty.entries()) {
    let reports = 0;
    for (const random of times(CORPORA.empty, (at) => seeded(1e6 * (kind + 1) + at))) {
      reports += Number(reportsAnything(await ask(random, make(random), unit)));
    }
    falseRates.push([name, percent(reports, CORPORA.empty)]);
  }
  printTable(`Nothing planted, in ${CORPORA.empty} corpora of each kind`, ["", "report anything"], falseRates);

  const trueRates = [];
  for (const [usual, length] of [[10, 1], [20, 1], [10, 3], [10, 7], [5, 2]]) {
    const hits = [0, 0, 0];
    for (const random of times(CORPORA.planted, (at) => seeded(1e7 * usual + 1e3 * length + at))) {
      const first = Math.floor((DAYS - length) * random());
      const isPlanted = (day: number, topic: number): boolean => topic === 0 && day >= first && day < first + length;
      const rows = series((day, topic) => isPlanted(day, topic) ? 3 * usual : poisson(random, usual));
      const { documents, groupings } = await ask(random, rows);
      const topic = median(documents.flatMap(({ topic }, at) => rows[at].topic === 0 && topic !== null ? topic : []));
      const own = groupings![0].spikes!.filter((spike) => spike.topic === topic);
      const isRight = own.some(({ from, to }) =>
        dateOf(first).startsWith(from) && dateOf(first + length - 1).startsWith(to)
      );
      [own.length > 0, isRight, groupings![0].rising!.includes(topic)].forEach((isHit, at) =>
        hits[at] += Number(isHit)
      );
    }
    trueRates.push([
      `From ${usual} rows a day to ${3 * usual}, for ${length}`,
      ...hits.map((count) => percent(count, CORPORA.planted)),
    ]);
  }
  printTable(
    `Spikes in one of ${TOPICS} topics, in ${DAYS} days`,
    ["", "found", "on the right days", "called rising"],
    trueRates,
  );
}

/** What twelve columns add to the tagging of a million rows. */
export async function timeColumns({ scratch, rounds }: Setting): Promise<void> {
  const [input, model, out] = ["columns.csv", "columns.kedge", "columns_out.csv"].map((name) => join(scratch, name));
  await Deno.writeFile(model, Uint8Array.fromBase64(await fitModel()));
  const [random, names] = [seeded(1), ["created", "closed", "rating", "price", ...Object.keys(COLUMNS)]];
  const lines = times(1e6, () => {
    const [day, topic] = [365 * random(), Math.floor(TOPICS * random())];
    return [
      wordsOf(random, { day, topic, length: 16 }).join(" "),
      new Date(Date.parse(dateOf(0)) + 864e5 * day).toISOString(),
      dateOf(Math.floor(day + 9 * random())).slice(0, 10),
      1 + Math.floor(5 * random()),
      (10 / Math.sqrt(1 - random())).toFixed(2),
      ...Object.entries(COLUMNS).map(([name, values]) => name[0] + Math.floor(values * random() ** 2)),
    ].join();
  });
  await Deno.writeTextFile(input, `text,${names}\n${lines.join("\n")}\n`);
  const args = ["infer", "--model", model, input, "--brief", "--out", out];
  const tasks = [command("Tagging", args), command("With twelve --by", [...args, "--by", names.join()])];
  const runs = await takeTurns(tasks, rounds, ({ run }) => run({}));
  const ms = runs.map((own) => median(own.map(({ processMs }) => processMs)));
  printTable(
    "A million rows",
    ["", "seconds", "time"],
    tasks.map(({ name }, at) => [name, (ms[at] / 1000).toFixed(1), `${(ms[at] / ms[0]).toFixed(2)}×`]),
  );
}
