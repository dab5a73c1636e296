// What it costs to have documents in a workbook, in Parquet or in a file each, beside the same ones in a CSV.
import { join } from "node:path";
import Papa from "papaparse";
import { readExample } from "../../cli/io/example.ts";
import { writeParquet } from "../../topics/rows/parquet.ts";
import { writeXlsx } from "../../topics/rows/xlsx.ts";
import { command, reader, takeTurns } from "../contenders.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const ROWS = { workbook: 200_000, parquet: 2_000_000, folder: 50_000 };
const HEADER = ["id", "team", "text"];

export async function timeFiles({ rounds, scratch }: Setting): Promise<void> {
  const words = (await readExample()).flatMap(({ text }) => text.split(/\s+/));
  function* rowsOf(count: number, length = 16): Generator<string[]> {
    for (let row = 0; row < count; row++) {
      const first = row * 7919 % (words.length - length);
      yield [`t${row}`, `team ${row % 12}`, words.slice(first, first + length).join(" ")];
    }
  }
  const save = async (name: string, pieces: Iterable<Uint8Array>): Promise<string> => {
    await Deno.writeFile(join(scratch, name), ReadableStream.from(pieces));
    return join(scratch, name);
  };

  const columns = HEADER.map((name) => ({ name, width: 20, type: "text" as const }));
  const parquet = { columns, rows: rowsOf(ROWS.parquet) };
  const paths = [
    await save("200000.csv", csvOf(rowsOf(ROWS.workbook))),
    await save("200000.xlsx", await writeXlsx([{ name: "Rows", columns, rows: rowsOf(ROWS.workbook) }])),
    await save("2000000.csv", csvOf(rowsOf(ROWS.parquet))),
    await save("2000000.parquet", writeParquet(parquet)),
  ];
  const reads = await takeTurns(paths.map(reader), rounds, ({ run }) => run({}));
  printTable(
    "Reading a table",
    ["rows", "format", "file MB", "seconds", "peak MB"],
    reads.map((own, row) => [
      ...paths[row].slice(scratch.length + 1).split("."),
      (Deno.statSync(paths[row]).size / 1e6).toFixed(0),
      (median(own.map(({ timingsMs }) => timingsMs.read)) / 1000).toFixed(1),
      (Math.max(...own.map(({ peakBytes }) => peakBytes)) / 1e6).toFixed(0),
    ]),
  );

  const folder = join(scratch, "texts");
  Deno.mkdirSync(folder);
  for (const [id, , text] of rowsOf(ROWS.folder, 40)) Deno.writeTextFileSync(join(folder, `${id}.txt`), text);
  const table = await save("texts.csv", csvOf(rowsOf(ROWS.folder, 40)));
  const contenders = [command("one CSV", ["mine", table]), command("a file each", ["mine", folder])];
  const seconds = (await takeTurns(contenders, rounds, ({ run }) => run({})))
    .map((own) => median(own.map(({ processMs }) => processMs)) / 1000);
  printTable(
    `The whole command, on ${ROWS.folder} short texts`,
    ["", "seconds", "time"],
    seconds.map((time, row) => [contenders[row].name, time.toFixed(2), `${(time / seconds[0]).toFixed(1)}×`]),
  );
}

function* csvOf(rows: Iterable<string[]>): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  let batch = [HEADER];
  for (const row of rows) {
    if (batch.push(row) < 10_000) continue;
    yield encoder.encode(`${Papa.unparse(batch)}\r\n`);
    batch = [];
  }
  yield encoder.encode(Papa.unparse(batch));
}
