import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeVectors } from "../../corpus/formats/npy.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { withDefaults } from "../../meaning/defaults.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import { toUnit } from "../../solvers/nearest.ts";
import { xorshift } from "../../solvers/random.ts";
import type { MineResult } from "../../topics/result.ts";
import { command, findEncodingPeers, mineCommand } from "../contenders.ts";
import { mean, meanCoherence } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";
import { type Prepared, prepareText, takeMainTopics, vectorsPath } from "../texts.ts";

interface Trial {
  tags: unknown[];
  /** Each topic's likeliest. */
  words?: string[][];
  processMs: number;
}

const MILLION = { documents: 1_000_000, dimensions: 384, topics: 50 };

async function kedge({ csv, topics }: Prepared, scratch: string, flags: string[]): Promise<Trial> {
  const [rows, out] = [join(scratch, "tagged.csv"), join(scratch, "topics.json")];
  const args = ["mine", csv, "--topics", String(topics), "--doc-topics", rows, "--out", out, ...flags];
  const { processMs } = await command("Kedge", args).run({});
  const result: MineResult = JSON.parse(await Deno.readTextFile(out));
  const words = result.topics.map(({ words }) => words.map(({ word }) => word));
  return { tags: await takeMainTopics(rows), words, processMs };
}

/** The tools split text in their own ways, so a document has a word or a phrase if its text does. */
function coherenceIn(texts: string[], topics: string[][]): number {
  const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  const words = [...new Set(topics.flatMap((list) => list.slice(0, 10)))];
  const [documents, patterns] = [texts.map(spaced), words.map(spaced)];
  const pairs = documents.flatMap((text, row) =>
    patterns.flatMap((word, col) => text.includes(word) ? [[row, col]] : [])
  );
  const entries = { rows: pairs.map(([row]) => row), cols: pairs.map(([, col]) => col), values: pairs.map(() => 1) };
  const counts = fromEntries(texts.length, words.length, entries);
  return meanCoherence({ counts }, topics.map((list) => list.map((word) => words.indexOf(word))));
}

function jobFor({ csv, topics, language }: Prepared, scratch: string): Record<string, unknown> {
  const { name, original = name } = withDefaults({ language });
  const reduced = join(scratch, "reduced.npy");
  return { csv, topics, seed: 1, encoder: original, stopwords: [...functionWords(language)], reduced };
}

/** Every tool gets the same vectors, which sentence-transformers makes once. */
export async function compareOnVectors({ texts, topics, scratch }: Setting): Promise<void> {
  const peer = await findEncodingPeers();
  const [agreements, coherence, seconds]: [string, ...number[]][][] = [[], [], []];
  for (const corpus of texts) {
    const prepared = await prepareText(corpus, scratch, topics);
    const [job, vectors] = [jobFor(prepared, scratch), vectorsPath(corpus.name)];
    await Deno.mkdir(join(vectors, ".."), { recursive: true });
    if (!existsSync(vectors)) await peer({ ...job, tool: "encode", out: vectors });
    const trials = [
      await peer<Trial>({ ...job, tool: "bertopic", vectors }),
      await peer<Trial>({ ...job, tool: "k-means", vectors }),
      // On the five dimensions that BERTopic's UMAP has just found.
      await peer<Trial>({ ...job, tool: "k-means", vectors: job.reduced }),
      await kedge(prepared, scratch, ["--vectors", vectors]),
    ];
    const [first, last] = [trials[0], trials[3]];
    agreements.push([corpus.name, ...trials.map(({ tags }) => prepared.agreement(tags.map(String)))]);
    seconds.push([corpus.name, first.processMs / 1000, last.processMs / 1000, first.processMs / last.processMs]);
    // BERTopic does not split Chinese into words.
    if (corpus.language === "zh") continue;
    coherence.push([corpus.name, ...[first, last].map(({ words }) => coherenceIn(prepared.texts, words!))]);
  }
  printWithMeans("Agreement on the same vectors", ["BERTopic", "k-means", "UMAP and k-means", "Kedge"], agreements, 3);
  printWithMeans("NPMI of the topics' words", ["BERTopic", "Kedge"], coherence, 3);
  printWithMeans("Seconds from saved vectors to tagged rows", ["BERTopic", "Kedge", "speed"], seconds, 1);
}

function printWithMeans(title: string, header: string[], rows: [string, ...number[]][], digits: number): void {
  const means = header.map((_, column) => mean(rows.map((row) => row[column + 1] as number)));
  const cells = [...rows, ["Mean", ...means]].map((row) =>
    row.map((cell) => typeof cell === "string" ? cell : cell.toFixed(digits))
  );
  printTable(title, ["", ...header], cells);
}

/** From a CSV file to tagged rows, with each tool's own encoding. Both encoders must have been downloaded. */
export async function timeEncoding({ texts, topics, scratch }: Setting): Promise<void> {
  const peer = await findEncodingPeers();
  const rows: [string, ...number[]][] = [];
  for (const corpus of texts) {
    const prepared = await prepareText(corpus, scratch, topics);
    const folder = corpus.language !== "en" && Deno.env.get("KEDGE_MULTILINGUAL");
    const trials = [
      await peer<Trial>({ ...jobFor(prepared, scratch), tool: "bertopic" }),
      await kedge(prepared, scratch, folder ? ["--encoder", folder] : ["--meaning"]),
    ];
    const [theirs, ours] = trials.map(({ processMs }) => processMs / 1000);
    rows.push([
      corpus.name,
      ...trials.map(({ tags }) => prepared.agreement(tags.map(String))),
      theirs,
      ours,
      theirs / ours,
    ]);
  }
  printWithMeans(
    "With encoding",
    ["BERTopic's agreement", "Kedge's", "BERTopic's seconds", "Kedge's", "speed"],
    rows,
    3,
  );
}

/** Short planted documents, whose vectors scatter around their topics' own. */
export async function fitMillionVectors({ scratch }: Setting): Promise<void> {
  const { documents, dimensions, topics } = MILLION;
  let state = 1;
  const random = (): number => (state = xorshift(state)) / 2 ** 31;
  const centres = Array.from({ length: topics }, () => Float64Array.from({ length: dimensions }, random));
  const letters = (number: number): string => number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit]);
  const word = (topic: number): string =>
    `w${letters(100 * (random() > 0 ? topic : topics) + Math.floor(99 * random() ** 2))}x`;
  const [csv, npy] = [join(scratch, "million.csv"), join(scratch, "million.npy")];
  const lines = Array.from(
    { length: documents },
    (_, row) => Array.from({ length: 8 }, () => word(row % topics)).join(" "),
  );
  await Deno.writeTextFile(csv, `text\n${lines.join("\n")}\n`);
  const vectors = lines.map((_, row) => {
    const vector = new Int16Array(dimensions);
    toUnit(centres[row % topics].map((value) => value + 2 * random()), vector);
    return vector;
  });
  await Deno.writeFile(npy, ReadableStream.from(writeVectors(vectors)));
  const args = [csv, "--vectors", npy, "--topics", String(topics), "--doc-topics", join(scratch, "tagged.csv")];
  const { processMs, peakBytes } = await mineCommand("Kedge", [...args, "--out", join(scratch, "topics.json")]).run({});
  const cells = [(processMs / 1000).toFixed(0), (peakBytes / 1e6).toFixed(0)];
  printTable(`${documents} vectors of ${dimensions} numbers, ${topics} topics`, ["seconds", "peak MB"], [cells]);
}
