import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../cli/errors.ts";
import { readExample } from "../cli/io/example.ts";
import type { MatrixInput } from "../corpus/corpus.ts";
import { readUci } from "../corpus/formats/counts/uci.ts";
import { createRuntime } from "../runtimes/create.ts";
import { selectSparseRows, type SparseMatrix, toEntries } from "../solvers/matrix/sparse.ts";
import { startJob } from "../topics/context.ts";
import { countCorpus } from "../topics/dataset/corpus.ts";
import { prepareDataset } from "../topics/dataset/dataset.ts";
import { toCorpus } from "../topics/steps.ts";
import { HELD_OUT_TENTH, type Judged } from "./scores.ts";

export interface UciFile {
  name: string;
  path: string;
}

/** The numbers of topics at which the published figures were taken. */
const USUAL_TOPICS: Record<string, number> = { kos: 30, ap: 50, gnews: 100, m10: 10, lenta: 40, banking: 77 };

export function usualTopics({ name }: { name: string }): number {
  return Object.hasOwn(USUAL_TOPICS, name) ? USUAL_TOPICS[name] : 20;
}

/** The UCI corpora in `folder`, or in its `uci` folder. */
export function listCorpora(folder: string, names?: string[]): UciFile[] {
  const home = existsSync(join(folder, "uci")) ? join(folder, "uci") : folder;
  const files = (existsSync(home) ? [...Deno.readDirSync(home)] : []).flatMap((entry) => {
    const name = /^docword\.(.+)\.txt(\.gz)?$/.exec(entry.name)?.[1];
    return name && (names?.includes(name) ?? true) ? [{ name, path: join(home, entry.name) }] : [];
  });
  if (files.length === 0) throw new UsageError(`Found no docword.${names?.join("|") ?? "NAME"}.txt.gz in ${home}`);
  return files.sort((a, b) => a.name.localeCompare(b.name));
}

/** The counts, with the lines of labels.NAME.txt if that lies beside them. */
export function readCorpus({ name, path }: UciFile): Judged {
  const { counts } = toCorpus(readUci(Deno.readFileSync(path), undefined, { docword: basename(path) }).counts);
  const labelPath = join(dirname(path), `labels.${name}.txt`);
  const labels = existsSync(labelPath) ? Deno.readTextFileSync(labelPath).trimEnd().split(/\r?\n/) : undefined;
  if (labels && labels.length !== counts.rows) {
    throw new Error(`${labelPath} has ${labels.length} lines, wanted one for each of ${counts.rows} documents`);
  }
  return { counts, labels };
}

/** The documents that are not held out. `tenth` chooses another tenth to leave out. */
export function trainingPart(counts: SparseMatrix, tenth: number = HELD_OUT_TENTH): SparseMatrix {
  return selectSparseRows(counts, [...Array(counts.rows).keys()].filter((document) => document % 10 !== tenth));
}

export function asInput(matrix: SparseMatrix): MatrixInput {
  const { rows, cols, values } = toEntries(matrix);
  return {
    shape: [matrix.rows, matrix.cols],
    rows: Array.from(rows),
    cols: Array.from(cols),
    values: Array.from(values),
  };
}

/** Writes counts into `folder`, so that every contender reads the same file. */
export function writeCorpus(folder: string, name: string, counts: SparseMatrix): UciFile {
  const { rows, cols, values } = toEntries(counts);
  const lines = Array.from(values, (count, entry) => `${rows[entry] + 1} ${cols[entry] + 1} ${count}`);
  const path = join(folder, `docword.${name}.txt`);
  Deno.writeTextFileSync(path, [counts.rows, counts.cols, lines.length, ...lines, ""].join("\n"));
  return { name, path };
}

export async function writeExample(folder: string): Promise<UciFile> {
  const context = startJob(createRuntime());
  const corpus = await countCorpus({ documents: await readExample() }, context);
  return writeCorpus(folder, "example", prepareDataset(corpus, {}, context).counts!.whole());
}
