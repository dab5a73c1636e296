// Finds the notices and labels that recur word for word around what people have to say.
import { startOf } from "../scanning/tokens.ts";
import { Filter, type HashedText, hashSpan, scramble } from "./hashing.ts";
import { boilerplateIn, eachPiece, toBoilerplate, type VisitPiece } from "./pieces.ts";

/** A piece must be in this many different documents, and in this share of them. Rarer ones can make no topic. */
const FREQUENT = { documents: 5, share: 0.002 };
/** What is frequent shows in a sample of at least this size, which bounds the time and the memory. */
const SAMPLE = { tokens: 2 ** 18, documents: 500 };

/** The hashes of the pieces that are boilerplate, rising. `originals` keeps copies of a document from counting. */
export function findBoilerplate(
  text: HashedText,
  originals: Int32Array,
  isContent: Uint8Array,
  kept?: RegExp,
): number[] {
  const sample = sampleOf(text, originals);
  const frequent = toBoilerplate(frequentPieces(text, sample), kept);
  const hashes = new Set<number>();
  for (const document of frequent.known.size > 0 ? sample : []) {
    const spans = boilerplateIn(text, document, frequent, isContent);
    if (spans.length === 0) continue;
    const start = startOf(text.ends, document);
    const isRemoved = new Uint8Array(text.ends[document] - start);
    for (const [from, to] of spans) isRemoved.fill(1, from - start, to - start);
    eachPiece(text, document, frequent.filter, (from, to, hash) => {
      if (frequent.known.has(hash) && isRemoved.subarray(from - start, to - start).includes(1)) hashes.add(hash);
    });
  }
  return [...hashes].sort((a, b) => a - b);
}

/** Different documents, chosen by their hashes, so that the order of the input does not matter. */
function sampleOf(text: HashedText, originals: Int32Array): number[] {
  const { ends } = text;
  const distinct = originals.filter((original, document) =>
    original === document && ends[document] > startOf(ends, document)
  );
  const tokens = distinct.reduce((total, document) => total + ends[document] - startOf(ends, document), 0);
  const bar = 2 ** 32 * Math.max(SAMPLE.tokens / tokens, SAMPLE.documents / distinct.length);
  const ranks = new Uint32Array(ends.length);
  for (const document of distinct) ranks[document] = scramble(hashSpan(text, startOf(ends, document), ends[document]));
  return Array.from(distinct.filter((document) => ranks[document] < bar));
}

function frequentPieces(text: HashedText, sample: number[]): number[] {
  const { ends } = text;
  const fewest = Math.max(FREQUENT.documents, Math.ceil(FREQUENT.share * sample.length));
  const size = sample.reduce((total, document) => total + ends[document] - startOf(ends, document), 0);
  const filter = new Filter(2 * size, 0);
  const add: VisitPiece = (_from, _to, hash) => filter.add(hash);
  for (const document of sample) eachPiece(text, document, filter, add);
  filter.least = Math.min(fewest, 255);

  const pieces = new Map<number, { documents: number; last: number }>();
  for (const document of sample) {
    eachPiece(text, document, filter, (_from, _to, hash) => {
      const { documents = 0, last } = pieces.get(hash) ?? {};
      if (last !== document) pieces.set(hash, { documents: documents + 1, last: document });
    });
  }
  return [...pieces].flatMap(([hash, { documents }]) => documents >= fewest ? hash : []);
}
