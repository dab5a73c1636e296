// Adds what documents mean to their counts, as uses of landmarks.
import type { Encoder, EncoderId } from "../../core/encoder.ts";
import { describe, KedgeError } from "../../core/errors.ts";
import { scramble } from "../../corpus/text/repeats/hashing.ts";
import type { TextSettings } from "../../corpus/text/settings.ts";
import { isZero, type Vector } from "../../corpus/vectors.ts";
import type { Backend } from "../../solvers/backend.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { UnitRows } from "../../solvers/nearest.ts";
import { nearestCost, runOnBackend } from "../backends.ts";
import type { Context } from "../context.ts";
import { LANDMARKS } from "../recipe.ts";
import type { FitOptions, Seed } from "../request/options.ts";
import type { Collection } from "./collection.ts";
import { isLandmark } from "./landmark_words.ts";
import { findUses, type Landmarks, landmarkWords, placeLandmarks, unpackLevels } from "./landmarks.ts";
import { hashRows } from "./row_order.ts";
import { areAlike, encode, openEncoder, vectorsOf } from "./vectors.ts";

/** How a model reads meaning. */
export interface Meaning extends Landmarks {
  /** Null for the user's own vectors. `probe` is its vector for a fixed sentence, by which it is known again. */
  encoder: (EncoderId & { probe: number[] }) | null;
}

/** Models keep its vector, so it may never change. */
const PROBE = "The ship rode out the storm at anchor, and sailed for home in the morning.";
/** Documents meet the landmarks in blocks of about this many numbers. */
const BLOCK_NUMBERS = 2 ** 22;

export interface WithMeaning {
  collection: Collection;
  meaning: Meaning;
  encoder?: Encoder;
}

const unpacked = new WeakMap<Landmarks, UnitRows[]>();

function levelsOf(meaning: Meaning): UnitRows[] {
  return unpacked.get(meaning) ?? unpacked.set(meaning, unpackLevels(meaning)).get(meaning)!;
}

/** A model's encoder, or the one that is `named` in its place, unless the documents bring their vectors. */
async function encoderOf({ encoder: own }: Meaning, named: string | undefined, context: Context): Promise<Encoder> {
  if (!own) {
    const message =
      "This model was fitted to your own vectors; give these documents' too, in `vectors` or as each one's `vector`";
    throw new KedgeError("invalid-vectors", message);
  }
  const encoder = await openEncoder(named ? { name: named } : own, context);
  if (areAlike(await encode(encoder, [PROBE]), [Int16Array.from(own.probe)])) return encoder;
  const message = `The encoder ${describe(encoder.name)} gives other vectors than the model's; wanted ${
    describe(own.name)
  }`;
  throw new KedgeError("invalid-vectors", message);
}

/**
 * Reads a collection by a model's `meaning`. With `topics`, it also places landmarks for so many: all of them in a fit,
 * and in an update those that new subjects need.
 */
export async function withMeaning(
  collection: Collection,
  settings: TextSettings | null,
  options: Pick<FitOptions, "encoder" | "backend">,
  { meaning, topics }: { meaning?: Meaning; topics?: number },
  context: Context,
): Promise<WithMeaning> {
  const { documents, vocabulary } = collection;
  if (!documents) throw new KedgeError("invalid-request", "Found counts, and topics by meaning need documents");
  const taken = vocabulary.find(isLandmark);
  if (taken) {
    throw new KedgeError("invalid-request", `Found the token ${describe(taken)}, wanted none that starts with U+FDD0`);
  }
  const needsEncoder = documents.vectors.length === 0 || options.encoder !== undefined;
  const encoder = meaning
    ? (needsEncoder || (meaning.encoder && context.runtime.openEncoder)) &&
      await encoderOf(meaning, options.encoder, context)
    : needsEncoder && await openEncoder({ name: options.encoder, language: settings?.languages.join(",") }, context);
  const vectors = await vectorsOf(documents, settings, {
    encoder: encoder || undefined,
    dimensions: meaning?.mean.length,
  }, context);

  const cost = nearestCost(vectors.length, LANDMARKS.levels.at(-1)!.fewest, vectors[0]?.length ?? 0);
  const onProgress = context.phases.start("landmarks");
  // A model's own readers find the same whole numbers anywhere, and need no graphics card for it.
  return await runOnBackend(topics ? options : { backend: "cpu" }, cost, context, async (backend) => {
    const heard = topics ? inOrderOfVectors(collection, vectors) : collection;
    const sample = topics ? sampleOf(heard, vectors) : [];
    if (!meaning && sample.length < LANDMARKS.fewestMembers) {
      const message =
        `Found ${sample.length} different vectors, and topics by meaning need ${LANDMARKS.fewestMembers} or more`;
      throw new KedgeError("not-enough-data", message);
    }
    const placed: Meaning = sample.length === 0 ? meaning! : {
      encoder: meaning ? meaning.encoder : encoder ? await recordOf(encoder) : null,
      ...await placeLandmarks(sample, topics!, backend, meaning),
    };
    const counted = await countUses(heard, vectors, placed, backend, context, onProgress);
    return {
      collection: { ...counted, encoder: encoder || undefined },
      meaning: placed,
      encoder: encoder || undefined,
    };
  });
}

async function recordOf(encoder: Encoder): Promise<Meaning["encoder"]> {
  return { name: encoder.name, revision: encoder.revision, probe: [...(await encode(encoder, [PROBE]))[0]] };
}

function hashOf(vector: Vector): number {
  let hash = 0;
  for (let at = 0; at < vector.length; at++) hash = Math.imul(hash ^ hash >>> 15 ^ vector[at], 0x2c1b3c6d);
  return scramble(hash) >>> 0;
}

/** Copies have the same words, but may differ in their vectors. Which of them is heard must not follow from their order. */
function inOrderOfVectors(collection: Collection, vectors: Vector[]): Collection {
  const { counts, firstRows, muted } = collection;
  if (!muted) return collection;
  const [hashes, ordered] = [Array.from(counts, (shard) => [...hashRows(shard)]).flat(), muted.slice()];
  const single = [...vectors.keys()].filter((document) => firstRows![document + 1] - firstRows![document] === 1);
  const copied = new Set(
    single.map((document) => firstRows![document]).filter((row) => muted[row]).map((row) => hashes[row]),
  );
  const copies = new Map([...copied].map((hash) => [hash, [] as [row: number, key: number][]]));
  for (const document of single) {
    copies.get(hashes[firstRows![document]])?.push([firstRows![document], hashOf(vectors[document])]);
  }
  for (const rows of copies.values()) {
    const heard = rows.filter(([row]) => !muted[row]).length;
    rows.sort((a, b) => a[1] - b[1]).forEach(([row], at) => ordered[row] = Number(at >= heard));
  }
  return { ...collection, muted: ordered };
}

/** Distinct vectors of documents that shape the topics, chosen and ordered by their hashes. */
function sampleOf({ firstRows, muted }: Collection, vectors: Vector[]): Vector[] {
  const byHash = new Map<number, Vector>();
  vectors.forEach((vector, document) => {
    const rows = muted?.subarray(firstRows![document], firstRows![document + 1]);
    if ((rows?.length && !rows.includes(0)) || isZero(vector)) return;
    const hash = hashOf(vector);
    if (!(String(byHash.get(hash) ?? "~") < (byHash.has(hash) ? String(vector) : ""))) byHash.set(hash, vector);
  });
  return Array.from(Uint32Array.from(byHash.keys()).sort().subarray(0, LANDMARKS.sample), (hash) => byHash.get(hash)!);
}

/** A document's uses are whole numbers that follow from its length and its vector, and are dealt out among its passages. */
async function countUses(
  collection: Collection,
  vectors: Vector[],
  meaning: Meaning,
  backend: Backend,
  { runtime }: Context,
  onProgress: (share: number) => unknown,
): Promise<Collection> {
  const { counts: old, firstRows: oldRows, muted: oldMuted, vocabulary, firstSeen } = collection;
  const [levels, counts] = [levelsOf(meaning), new Shards([], runtime)];
  const words = landmarkWords(levels);
  const [firstRows, muted] = [new Uint32Array(vectors.length + 1), [] as number[]];
  for (
    let first = 0, size = Math.ceil(BLOCK_NUMBERS / Math.max(meaning.mean.length, 256));
    first < vectors.length;
    first += size
  ) {
    const [offsets, indices, values] = [[0], [] as number[], [] as number[]];
    (await findUses(vectors.slice(first, first + size), meaning.mean, levels, backend)).forEach((uses, at) => {
      const [document, start, end] = [first + at, oldRows![first + at], oldRows![first + at + 1]];
      const passages = Array.from({ length: end - start }, (_, passage) => {
        const { matrix, firstRow } = old.around(start + passage);
        const [from, to] = matrix.offsets.subarray(start + passage - firstRow);
        return { words: matrix.indices.slice(from, to), counts: matrix.values.slice(from, to) };
      });
      const length = passages.reduce((total, { counts }) => counts.reduce((a, b) => a + b, total), 0);
      // A long document has as many uses as words.
      const scale = isZero(vectors[document]) ? 0 : Math.max(length / uses.length, 1);
      const rows = passages.length || Math.sign(scale);
      for (let row = 0; row < rows; row++) {
        passages[row]?.words.forEach((word, entry) => (indices.push(word), values.push(passages[row].counts[entry])));
        for (const [landmark, weight] of uses) {
          const all = Math.round(scale * weight);
          const count = Math.floor((all + (row + landmark) % rows) / rows);
          if (count > 0) indices.push(vocabulary.length + landmark), values.push(count);
        }
        offsets.push(indices.length);
        muted.push(passages[row] && oldMuted ? oldMuted[start + row] : 0);
      }
      firstRows[document + 1] = muted.length;
    });
    counts.append({
      rows: offsets.length - 1,
      cols: vocabulary.length + words.length,
      offsets: Uint32Array.from(offsets),
      indices: Uint32Array.from(indices),
      values: Float64Array.from(values),
    });
    await onProgress(first / vectors.length);
  }
  counts.close();
  return {
    ...collection,
    counts,
    firstRows,
    vectors,
    muted: oldMuted && Uint8Array.from(muted),
    vocabulary: [...vocabulary, ...words],
    firstSeen: firstSeen && [...firstSeen, ...words],
  };
}

/** A seed's description stands for the landmarks that it would use most. */
export async function withDescriptions(
  seeds: readonly Seed[],
  meaning: Meaning,
  encoder: Encoder,
  context: Context,
): Promise<Seed[]> {
  const [vectors, levels] = [
    await encode(encoder, seeds.map(({ description = "" }) => description)),
    levelsOf(meaning),
  ];
  const uses = await runOnBackend(
    { backend: "cpu" },
    0,
    context,
    (backend) => findUses(vectors, meaning.mean, levels, backend),
  );
  const words = landmarkWords(levels);
  return seeds.map((seed, topic) => {
    const nearest = seed.description ? uses[topic].filter(([, weight]) => weight >= LANDMARKS.ofDescription) : [];
    return { ...seed, words: [...seed.words ?? [], ...nearest.map(([landmark]) => words[landmark])] };
  });
}
