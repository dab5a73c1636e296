// Finds the notices and labels that recur word for word around what people have to say.
import { startOf } from "../scanning/tokens.ts";
import { hashDocuments, type HashedText, scramble } from "./hashing.ts";
import { eachWithBoilerplate, findPieces, makeFilter, toBoilerplate } from "./pieces.ts";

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
  if (frequent.known.size === 0) return [];
  const hashes = new Set<number>();
  for (const { document, spans, pieces } of eachWithBoilerplate(text, sample, frequent, isContent)) {
    const start = startOf(text.ends, document);
    const isRemoved = new Uint8Array(text.ends[document] - start);
    for (const [from, to] of spans) isRemoved.fill(1, from - start, to - start);
    for (const { from, to, hash } of pieces) {
      if (isRemoved.subarray(from - start, to - start).includes(1)) hashes.add(hash);
    }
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
  const hashes = hashDocuments(text);
  return Array.from(distinct.filter((document) => scramble(hashes[document]) >>> 0 < bar));
}

function frequentPieces(text: HashedText, sample: number[]): number[] {
  const { ends } = text;
  const fewest = Math.max(FREQUENT.documents, Math.ceil(FREQUENT.share * sample.length));
  const size = sample.reduce((total, document) => total + ends[document] - startOf(ends, document), 0);
  const filter = makeFilter(2 * size);
  findPieces(text, sample, filter, 0).next();
  const holders = new Map<number, number>();
  for (const [, pieces] of findPieces(text, sample, filter, Math.min(fewest, 255))) {
    for (const hash of new Set(pieces.map(({ hash }) => hash))) holders.set(hash, (holders.get(hash) ?? 0) + 1);
  }
  return [...holders].flatMap(([hash, documents]) => documents >= fewest ? hash : []);
}
