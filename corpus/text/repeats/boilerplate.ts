// Finds the text that recurs word for word around what people have to say: signatures, notices, banners and form fields.
import { sum } from "../../../solvers/matrix/dense.ts";
import { AFTER_COLON, FLAG_BITS, OPENS_LINE, startOf } from "../scanning/tokens.ts";
import { Filter, type HashedText, hashSpan, scramble, SHINGLE } from "./hashing.ts";
import { eachPiece, type VisitPiece } from "./pieces.ts";

/** A piece must be in this many different documents, and in this share of them. Rarer ones can make no topic. */
const FREQUENT = { documents: 5, share: 0.002 };
/** Many people end on the same few words, such as "Easy to use", so a part of a line must be this much more frequent. */
const IN_LINE_FACTOR = 4;
/** What is frequent shows in a sample of at least this size, which bounds the time and the memory. */
const SAMPLE = { tokens: 2 ** 18, documents: 500 };
/** A piece surrounds something only if this share of its documents have this many other words of content. */
const OWN_TEXT = { share: 0.5, words: 2 };
/** A gap of so few words between repeated pieces is a slot for a name. */
const SLOT = 3;
/** No two people write so many words alike. */
const CERTAIN_LENGTH = 25;
/** A piece is a signature if this share of its uses are on lines after all of a document's own text. */
const SIGNATURE = 0.8;
/** A piece belongs to a subject if the rest of its documents share this many times more words than chance gives. */
const KINSHIP = 1.5;
/** That is judged on so many documents, and so many words of each. */
const JUDGED = { documents: 48, words: 48 };
/** A match on a rarer word than this counts no more, since one would decide it. */
const RAREST = 2e-3;

/** Pieces that are in the same documents, and so are likely parts of one passage. */
interface Passage {
  hashes: number[];
  documents: number;
  /** Of those, how many have text of their own, and in how many this comes on a line after it. */
  withOwnText: number;
  asSignature: number;
  /** The own words of the first few. */
  samples: number[][];
  lastDocument: number;
}

/** The hashes of the pieces that are boilerplate, rising. `originals` keeps copies of a document from counting. */
export function findBoilerplate(text: HashedText, originals: Int32Array, isContent: Uint8Array): number[] {
  const sample = sampleOf(text, originals);
  const passages = frequentPassages(text, sample);
  if (passages.size === 0) return [];
  const uses = tallyUses(text, sample, passages, isContent);
  const isOfASubject = kinshipTest(uses);
  return [...new Set(passages.values())].filter(({ hashes, documents, withOwnText, asSignature, samples }) =>
    withOwnText >= OWN_TEXT.share * documents &&
    (hashes.length + SHINGLE > CERTAIN_LENGTH || asSignature >= SIGNATURE * withOwnText || !isOfASubject(samples))
  ).flatMap(({ hashes }) => hashes).sort((a, b) => a - b);
}

/** Different documents, chosen and ordered by their hashes, so that the order of the input does not matter. */
function sampleOf(text: HashedText, originals: Int32Array): number[] {
  const { ends } = text;
  const distinct = originals.filter((original, document) =>
    original === document && ends[document] > startOf(ends, document)
  );
  const tokens = distinct.reduce((total, document) => total + ends[document] - startOf(ends, document), 0);
  const bar = 2 ** 32 * Math.max(SAMPLE.tokens / tokens, SAMPLE.documents / distinct.length);
  const ranks = new Uint32Array(ends.length);
  for (const document of distinct) ranks[document] = scramble(hashSpan(text, startOf(ends, document), ends[document]));
  return Array.from(distinct.filter((document) => ranks[document] < bar)).sort((a, b) => ranks[a] - ranks[b]);
}

/** By the hash of each frequent piece. */
function frequentPassages(text: HashedText, sample: number[]): Map<number, Passage> {
  const { tokens, ends } = text;
  const fewest = Math.max(FREQUENT.documents, Math.ceil(FREQUENT.share * sample.length));
  const size = sample.reduce((total, document) => total + ends[document] - startOf(ends, document), 0);
  const filter = new Filter(2 * size, 0);
  const add: VisitPiece = (_from, _to, hash) => filter.add(hash);
  for (const document of sample) eachPiece(text, document, filter, add);
  filter.least = Math.min(fewest, 255);

  const pieces = new Map<number, { documents: number; fewest: number; last: number; company: number }>();
  for (const document of sample) {
    eachPiece(text, document, filter, (from, to, hash) => {
      let piece = pieces.get(hash);
      if (!piece) {
        // A few words over and over meet by chance.
        const words = new Set(tokens.subarray(from, to).map((token) => token >> FLAG_BITS)).size;
        if (words < 0.75 * (to - from)) return;
        const isOwnLine = tokens[from] & OPENS_LINE &&
          (to === ends[document] || tokens[to] & (OPENS_LINE | AFTER_COLON));
        const isInLine = to - from < SHINGLE && !isOwnLine;
        pieces.set(
          hash,
          piece = { documents: 0, fewest: isInLine ? IN_LINE_FACTOR * fewest : fewest, last: -1, company: 0 },
        );
      }
      if (piece.last === document) return;
      piece.documents++;
      piece.last = document;
      piece.company = piece.company + scramble(document + 1) | 0;
    });
  }

  const byCompany = new Map<number, Passage>();
  const passages = new Map<number, Passage>();
  for (const [hash, { documents, fewest, company }] of pieces) {
    if (documents < fewest) continue;
    const passage = byCompany.get(company) ??
      { hashes: [], documents, withOwnText: 0, asSignature: 0, samples: [], lastDocument: -1 };
    passage.hashes.push(hash);
    byCompany.set(company, passage);
    passages.set(hash, passage);
  }
  return passages;
}

/** Fills in what surrounds each passage. Returns how often each run is a word of a document's own. */
function tallyUses(
  text: HashedText,
  sample: number[],
  passages: Map<number, Passage>,
  isContent: Uint8Array,
): Float64Array {
  const { tokens, ends } = text;
  const filter = Filter.of([...passages.keys()]);
  const uses = new Float64Array(text.runs.length);
  for (const document of sample) {
    const [start, end] = [startOf(ends, document), ends[document]];
    const found: { passage: Passage; from: number; to: number }[] = [];
    eachPiece(text, document, filter, (from, to, hash) => {
      const passage = passages.get(hash);
      if (passage) found.push({ passage, from, to });
    });
    found.sort((a, b) => a.from - b.from);

    const own: number[] = [];
    /** Where the document's own text ends. */
    let ownEnd = start;
    const addOwn = (from: number, to: number): void => {
      for (let at = from; at < to; at++) {
        const run = tokens[at] >> FLAG_BITS;
        uses[run] += isContent[run];
        if (found.length > 0 && isContent[run] && own.length < JUDGED.words) own.push(run);
      }
    };
    let done = start;
    for (const { from, to } of [...found, { from: end, to: end }]) {
      if (from - done > SLOT || (from > done && (done === start || from === end))) addOwn(done, from);
      if (from - done > SLOT || (from > done && done === start)) ownEnd = from;
      done = Math.max(done, to);
    }
    if (own.length < OWN_TEXT.words) continue;
    // A shingle may start with the last word or two of the document's own.
    const endsLine = ownEnd > start &&
      tokens.subarray(ownEnd, Math.min(ownEnd + SLOT, end)).some((token) => token & OPENS_LINE);
    for (const { passage, from } of found) {
      if (passage.lastDocument === document) continue;
      passage.lastDocument = document;
      passage.withOwnText++;
      if (endsLine && from >= ownEnd) passage.asSignature++;
      if (passage.samples.length < JUDGED.documents) passage.samples.push(own);
    }
  }
  return uses;
}

/** Gives a test of whether some documents' words have more in common than those of any documents do. */
function kinshipTest(uses: Float64Array): (samples: number[][]) => boolean {
  const total = sum(uses);
  const weightOf = (run: number): number => 1 / Math.max(uses[run] / total, RAREST);
  const byChance = uses.reduce((chance, count, run) => chance + count * (count - 1) / total ** 2 * weightOf(run), 0);
  const seen = new Uint32Array(uses.length);
  return (samples) => {
    let [matches, pairs, words] = [0, 0, 0];
    for (const runs of samples) {
      for (const run of runs) matches += seen[run] * weightOf(run);
      for (const run of runs) seen[run]++;
      pairs += words * runs.length;
      words += runs.length;
    }
    for (const runs of samples) for (const run of runs) seen[run] = 0;
    return matches > KINSHIP * byChance * pairs;
  };
}
