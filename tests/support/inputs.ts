import assert from "node:assert/strict";
import { finish } from "../../core/progress.ts";
import { countText, scanText, settleText } from "../../corpus/text/counting.ts";
import { loadStemmers } from "../../corpus/text/forms/stemmers.ts";
import { loadProseReader } from "../../corpus/text/prose/prose.ts";
import { LANGUAGES } from "../../corpus/text/stop_lists/lists.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { readInput } from "../../mod.ts";
import { range } from "./numbers.ts";
import { documentsOf, runtime } from "./runtime.ts";

export const bytesOf = (content) => typeof content === "string" ? new TextEncoder().encode(content) : content;

/** A file that arrives `size` bytes at a time. */
export function fileOf(name, content, size = Infinity) {
  const bytes = bytesOf(content);
  return {
    name,
    *stream() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    },
  };
}

/** Each document as [id, its first words, metadata], without what it lacks at the end. */
export function listed({ ids, excerpts, metadata }) {
  return excerpts.map((text, at) => [ids[at] ?? String(at + 1), text, ...metadata[at] ? [metadata[at]] : []]);
}

export async function documentsIn(name, content, options) {
  return listed((await readInput(fileOf(name, content), options)).request.documents);
}

/** A request's matrix as nested arrays, beside the rest of it. */
export async function matrixIn(name, content, options) {
  const { counts, cooccurrence, ...rest } = (await readInput(fileOf(name, content), options)).request;
  const { shape, rows, cols, values } = counts ?? cooccurrence;
  const matrix = range(shape[0], () => range(shape[1], () => 0));
  values.forEach((value, entry) => matrix[rows[entry]][cols[entry]] += value);
  return { [counts ? "counts" : "cooccurrence"]: matrix, ...rest };
}

export function assertRefused(name, content, message, options) {
  return assert.rejects(readInput(fileOf(name, content), options), { name: "KedgeError", message });
}

const [readProse, stemmers] = [await loadProseReader(true), await loadStemmers(LANGUAGES)];

/** What is counted in some documents, with a list of [word, count] for each row, the words as first seen. */
export function counted(documents, options = {}) {
  using heap = new TextHeap(runtime);
  const scanned = finish(scanText(documentsOf(documents), options, readProse, heap));
  const counted = countText(scanned, finish(settleText(scanned, options, stemmers, () => 0)), runtime),
    result = { ...counted, counts: counted.counts.whole() };
  const { rows, offsets, indices, values } = result.counts;
  const places = new Map(result.firstSeen.map((word, place) => [word, place]));
  const bags = range(
    rows,
    (row) =>
      range(
        offsets[row + 1] - offsets[row],
        (at) => [result.vocabulary[indices[offsets[row] + at]], values[offsets[row] + at]],
      ).sort(([a], [b]) => places.get(a) - places.get(b)),
  );
  return { ...result, vocabulary: result.firstSeen, bags };
}

export const SUBJECTS = [
  "cat dog pet kitten puppy leash collar vet".split(" "),
  "tax bank loan credit debt rate bond cash".split(" "),
  "mayor subway borough taxi bridge harbor avenue tower".split(" "),
];

/** Sentences on each subject in turn. Those on the last have "New York" among their words. */
export function sentences(random, count, length = 8) {
  return range(count, (at) => {
    const words = range(length, () => SUBJECTS[at % 3][Math.floor(8 * random())]);
    if (at % 3 === 2) words.splice(Math.floor(length * random()), 0, "New York");
    return `The ${words.join(" ")}.`;
  });
}
