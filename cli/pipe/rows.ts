// Tagged rows go to the caller as columns, a batch at a time.
import type { OnProgress } from "../../core/progress.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import type { Applied } from "../../topics/tag/tag.ts";
import { send } from "./messages.ts";

const BATCH_ROWS = 10_000;

/** Beside each row's topic, confidence and fit. `cells` are its id, its text and its other columns. */
export type Wanted = ("shares" | "tags" | "cells")[];

export async function sendRows(
  { model, collection, tags }: Applied,
  wanted: Wanted,
  onProgress: OnProgress,
): Promise<void> {
  const { length: topics } = model.names;
  let [batch, first]: [DocumentTopics[], number] = [[], 0];
  function flush(): void {
    const shares = wanted.includes("shares") ? new Float64Array(batch.length * topics) : undefined;
    if (shares) batch.forEach((row, at) => shares.set(row.topics ?? [], at * topics));
    const listed = <Cell>(part: Wanted[number], cell: (row: DocumentTopics, at: number) => Cell): Cell[] | undefined =>
      wanted.includes(part) ? batch.map(cell) : undefined;
    send({
      names: model.names,
      topic: Int32Array.from(batch, ({ topic }) => topic ?? -1),
      confidence: Float64Array.from(batch, ({ confidence }) => confidence ?? NaN),
      fit: Float64Array.from(batch, ({ fit }) => fit),
      shares,
      tags: listed("tags", ({ tags = [] }) => tags.map(({ name }) => name)),
      evidence: listed("tags", ({ tags = [] }) => tags.map(({ evidence }) => evidence)),
      cells: listed("cells", ({ id, metadata }, at) => [id, collection!.text(first + at), metadata ?? {}]),
    });
    [batch, first] = [[], first + batch.length];
  }
  for (const row of wanted.includes("tags") ? await tags!.rowsWithTags(onProgress) : tags!.rows(onProgress)) {
    if (batch.length === BATCH_ROWS) flush();
    batch.push(row);
  }
  flush();
}
