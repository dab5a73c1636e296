// Adds what documents mean to their counts, as uses of landmarks.
import type { Encoder, EncoderId } from "../../core/encoder.ts";
import { describe, KedgeError } from "../../core/errors.ts";
import type { TextSettings } from "../../corpus/text/settings.ts";
import { nearestCost, runOnBackend } from "../backends.ts";
import type { Context } from "../context.ts";
import { LANDMARKS } from "../recipe.ts";
import type { FitOptions, Seed } from "../request/options.ts";
import type { Collection } from "./collection.ts";
import { countUses } from "./landmark_uses.ts";
import { isLandmark } from "./landmark_words.ts";
import { findUses, type Landmarks, landmarkWords, levelsOf, placeLandmarks } from "./landmarks.ts";
import { inOrderOfVectors, sampleOf } from "./vector_sample.ts";
import { areAlike, encode, openEncoder, vectorsOf } from "./vectors.ts";

/** How a model reads meaning. */
export interface Meaning extends Landmarks {
  /** Null for the user's own vectors. `probe` is its vector for a fixed sentence, by which it is known again. */
  encoder: (EncoderId & { probe: number[] }) | null;
}

/** Models keep its vector, so it may never change. */
const PROBE = "The ship rode out the storm at anchor, and sailed for home in the morning.";

/** A model's encoder, or the one that is `named` in its place. */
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
): Promise<{ collection: Collection; meaning: Meaning }> {
  const { documents, vocabulary } = collection;
  if (!documents) throw new KedgeError("invalid-request", "Found counts, and topics by meaning need documents");
  if (meaning && !meaning.levels.some(Boolean)) {
    const message =
      "This model is from a report without text, which has no landmarks; wanted the model as it was saved";
    throw new KedgeError("invalid-model", message);
  }
  const taken = vocabulary.find(isLandmark);
  if (taken) {
    throw new KedgeError("invalid-request", `Found the token ${describe(taken)}, wanted none that starts with U+FDD0`);
  }
  const needsEncoder = documents.vectors.length === 0 || options.encoder !== undefined;
  const encoder = meaning
    ? (needsEncoder || (meaning.encoder && context.runtime.openEncoder)) &&
      await encoderOf(meaning, options.encoder, context)
    : needsEncoder &&
      await openEncoder({ name: options.encoder, language: settings?.languages.join(",") || undefined }, context);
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
    const counted = await countUses(heard, vectors, placed, backend, context.runtime, onProgress);
    return {
      collection: { ...counted, encoder: encoder || undefined },
      meaning: placed,
    };
  });
}

async function recordOf(encoder: Encoder): Promise<Meaning["encoder"]> {
  return { name: encoder.name, revision: encoder.revision, probe: [...(await encode(encoder, [PROBE]))[0]] };
}

/** A seed's description stands for the landmarks that it would use most. */
export async function withDescriptions(
  seeds: readonly Seed[],
  meaning: Meaning | undefined,
  encoder: Encoder | undefined,
  context: Context,
): Promise<Seed[]> {
  if (!meaning || !encoder) {
    const message = "`seeds` has a description, which needs an encoder; fit with `meaning` or `encoder`, or give words";
    throw new KedgeError("invalid-option", message);
  }
  const [vectors, levels] = [
    await encode(encoder, seeds.map(({ description = "" }) => description)),
    levelsOf(meaning),
  ];
  const { uses } = await runOnBackend(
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
