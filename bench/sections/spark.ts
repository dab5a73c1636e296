// The PySpark job beside one local fit, its own sample's fit, and MLlib.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type DenseMatrix, normalize, rowOf, zeros } from "../../solvers/matrix/dense.ts";
import { fromEntries, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { mineCommand, output } from "../contenders.ts";
import { drawDocuments, plantTopics, type Shape, topicErrors } from "../planted.ts";
import { spellWord, writePlantedText } from "../planted_text.ts";
import { formatScores, score } from "../scores.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const SHAPE: Shape = { documents: 1_000_000, words: 10_000, topics: 30, length: 40 };
/** So many topics are this large beside the others. */
const RARE = { topics: 10, size: 0.03 };
const [SAMPLE, JUDGED] = [100_000, 50_000];

const inRoot = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export async function compareOnSpark({ scratch }: Setting): Promise<void> {
  const spark = await output(inRoot("integrations/spark/setup"), []);
  const [csv, table, saved, json] = ["text.csv", "table", "model.kedge", "mllib.json"].map((name) =>
    join(scratch, name)
  );
  const planted = plantTopics(SHAPE);
  const sizes = Float64Array.from({ length: SHAPE.topics }, (_, topic) => topic < RARE.topics ? RARE.size : 1);
  writePlantedText(csv, SHAPE, planted, sizes);
  const python = join(spark, "bin/python");
  const convert = "import sys, pyarrow.csv as c, pyarrow.dataset as d; " +
    "d.write_dataset(c.read_csv(sys.argv[1]), sys.argv[2], format='parquet', max_rows_per_file=125000, max_rows_per_group=125000)";
  await output(python, ["-c", convert, csv, table]);
  const counts = freshCounts(planted, sizes);

  const topics = String(SHAPE.topics);
  const local = (...flags: string[]) => async (): Promise<Topics> => {
    await mineCommand("", [
      csv,
      "--topics",
      topics,
      "--save",
      saved,
      "--out",
      join(scratch, "topics.txt"),
      "--doc-topics",
      join(scratch, "tagged.csv"),
      ...flags,
    ]).run({});
    return loadModel(Deno.readFileSync(saved));
  };
  const contenders: Record<string, () => Promise<Topics>> = {
    "Kedge on Spark": async () => {
      const args = [table, join(scratch, "own"), "--save", saved, "--topics", topics, "--sample", String(SAMPLE)];
      await output(inRoot("integrations/spark/run"), args, { KEDGE_IS_BUILT: "1" });
      return loadModel(Deno.readFileSync(saved));
    },
    "Kedge, one local fit": local(),
    "Kedge, the sample alone": local("--sample", String(SAMPLE)),
    "MLlib's online LDA": async () => {
      const args = [
        "--driver-memory",
        "3g",
        inRoot("bench/programs/mllib.py"),
        table,
        join(scratch, "mllib"),
        topics,
        json,
      ];
      const env = {
        PATH: `${spark}/bin:${Deno.env.get("PATH")}`,
        JAVA_HOME: `${spark}/lib/jvm`,
        SPARK_LOCAL_IP: "127.0.0.1",
      };
      await output(join(spark, "bin/spark-submit"), args, env);
      return JSON.parse(Deno.readTextFileSync(json));
    },
  };
  const rows: string[][] = [];
  let first: number | undefined;
  for (const [name, fit] of Object.entries(contenders)) {
    const startedAt = performance.now();
    const model = await fit();
    const seconds = (performance.now() - startedAt) / 1000;
    const topicWord = byPlantedWord(model);
    const scores = score({ counts }, topicWord);
    const rare = topicErrors(topicWord, planted).slice(0, RARE.topics);
    const cells = [...formatScores([scores]).slice(0, 2), scores.perplexity.toFixed(1), median(rare).toFixed(2)];
    rows.push([name, ...cells, seconds.toFixed(0), `${(seconds / (first ??= seconds)).toFixed(1)}×`]);
  }
  const title = `${SHAPE.documents} planted documents, ${
    (Deno.statSync(csv).size / 1e6).toFixed(0)
  } MB, to tagged rows`;
  printTable(title, ["", "NPMI", "diversity", "perplexity", "error of a rare topic", "seconds", "time"], rows);
}

/** The weights are words by topics, at any scale. */
interface Topics {
  vocabulary: string[];
  weights: ArrayLike<number>;
}

/** A phrase counts for each of its words. */
function byPlantedWord({ vocabulary, weights }: Topics): DenseMatrix {
  const numbers = new Map(Array.from({ length: SHAPE.words }, (_, word) => [spellWord(word), word]));
  const topicWord = zeros(SHAPE.topics, SHAPE.words);
  for (let topic = 0; topic < SHAPE.topics; topic++) {
    const row = rowOf(topicWord, topic);
    vocabulary.forEach((term, at) => {
      for (const word of term.split(" ")) {
        if (numbers.has(word)) row[numbers.get(word)!] += weights[at * SHAPE.topics + topic];
      }
    });
    normalize(row);
  }
  return topicWord;
}

/** Documents that no tool has seen. */
function freshCounts(planted: DenseMatrix, sizes: Float64Array): SparseMatrix {
  const [rows, cols]: number[][] = [[], []];
  let row = 0;
  for (const { words } of drawDocuments({ ...SHAPE, documents: JUDGED, seed: 2 }, planted, sizes)) {
    for (const word of words) rows.push(row), cols.push(word);
    row++;
  }
  return fromEntries(JUDGED, SHAPE.words, { rows, cols, values: rows.map(() => 1) });
}
