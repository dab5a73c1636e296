import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../cli/errors.ts";
import { readExample } from "../cli/example.ts";
import { toEntries } from "../solvers/sparse.ts";
import { prepareDataset } from "../topics/dataset.ts";
import { Phases } from "../topics/phases.ts";

export interface UciFile {
  name: string;
  path: string;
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

/** Writes the example's counts into `folder`, so that every contender reads the same file. */
export async function writeExample(folder: string): Promise<UciFile> {
  const counts = prepareDataset({ documents: await readExample() }, new Phases(), []).counts!;
  const { rows, cols, values } = toEntries(counts);
  const lines = Array.from(values, (count, entry) => `${rows[entry] + 1} ${cols[entry] + 1} ${count}`);
  const path = join(folder, "docword.example.txt");
  await Deno.writeTextFile(path, [counts.rows, counts.cols, lines.length, ...lines, ""].join("\n"));
  return { name: "example", path };
}
