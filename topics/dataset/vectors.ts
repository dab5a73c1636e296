// Where documents' vectors come from: from the user, or from a sentence encoder.
import type { Encoder, EncoderChoice } from "../../core/encoder.ts";
import { describe, KedgeError, plural } from "../../core/errors.ts";
import { cleanTexts } from "../../corpus/text/cleaned.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { TextSettings } from "../../corpus/text/settings.ts";
import { isZero, type Vector } from "../../corpus/vectors.ts";
import { innerProduct, toUnit, UNIT } from "../../solvers/nearest.ts";
import type { Context } from "../context.ts";
import { loadTools } from "./lookup.ts";

/** Texts go to the encoder in blocks of this size, and the vectors of so many characters of them serve their repeats. */
const BLOCK = { characters: 2 ** 20, remembered: 2 ** 25 };
/** Builds of one encoder give a text vectors at a higher cosine than this, and different encoders at one near 0. */
const SAME_ENCODER = 0.9;
/** Given vectors are held against the encoder's for so many documents. */
const CHECKED = 8;

export async function openEncoder(choice: EncoderChoice, { runtime, phases }: Context): Promise<Encoder> {
  if (runtime.openEncoder) return await runtime.openEncoder(choice, () => phases.start("download"));
  const message = "Found no encoder that may be used here; give each document a `vector`, or set KEDGE_ENCODER";
  throw new KedgeError("encoder-unavailable", message);
}

export async function encode(
  encoder: Encoder,
  texts: string[],
  onProgress?: Parameters<Encoder["encode"]>[1],
): Promise<Vector[]> {
  const [all, { dimensions }] = [await encoder.encode(texts, onProgress), encoder];
  return texts.map((_, at) => {
    const vector = new Int16Array(dimensions);
    toUnit(all.subarray(at * dimensions, (at + 1) * dimensions), vector);
    return vector;
  });
}

/** Whether two lists of vectors for the same texts may come of one encoder. */
export function areAlike(first: Vector[], second: Vector[]): boolean {
  const products = first.map((vector, at) =>
    vector.length === second[at].length ? innerProduct(vector, second[at]) : 0
  );
  return Math.max(...products) > SAME_ENCODER * UNIT ** 2;
}

/** The documents' own vectors if they have any, and else the encoder's. A blank document's is zero. */
export async function vectorsOf(
  documents: Documents,
  settings: TextSettings | null,
  { encoder, dimensions = encoder?.dimensions }: { encoder?: Encoder; dimensions?: number },
  { runtime, phases }: Context,
): Promise<Vector[]> {
  const tools = await loadTools(settings, documents);
  const clean = (chosen: number[]): string[] =>
    cleanTexts(chosen.map((document) => documents.text(document)), settings, tools, runtime).map((text) =>
      /[\p{L}\p{N}\p{So}]/u.test(text) ? text.replace(/\s+/g, " ").trim() : ""
    );
  if (encoder && documents.vectors.length === 0) {
    const [vectors, known, onProgress] = [[] as Vector[], new Map<string, Vector>(), phases.start("encode")];
    for (let end = 0, done = 0, remembered = 0; end < documents.length;) {
      const block: number[] = [];
      let size = 0;
      for (; end < documents.length && size < BLOCK.characters; end++) {
        size += documents.text(block[block.push(end) - 1]).length + 1;
      }
      if ((remembered += size) > BLOCK.remembered) [remembered] = [size, known.clear()];
      const texts = clean(block);
      const fresh = [...new Set(texts)].filter((text) => !known.has(text));
      const report = (share: number): unknown =>
        onProgress((done + share * size) / (documents.characters + documents.length));
      (await encode(encoder, fresh, report as typeof onProgress)).forEach((vector, at) => known.set(fresh[at], vector));
      for (const text of texts) vectors.push(known.get(text)!);
      done += size;
    }
    return vectors;
  }

  const given = checkGiven(documents, dimensions, (document) => clean([document])[0] === "");
  const tried = encoder ? [...given.keys()].filter((document) => !isZero(given[document])).slice(0, CHECKED) : [];
  if (tried.length === 0 || areAlike(await encode(encoder!, clean(tried)), tried.map((at) => given[at]))) return given;
  const message = `These vectors are not what ${
    encoder!.name
  } makes of these documents; wanted its own, in their order`;
  throw new KedgeError("invalid-vectors", message);
}

function checkGiven(documents: Documents, dimensions: number | undefined, isBlank: (at: number) => boolean): Vector[] {
  const wanted = dimensions ?? documents.vectors.find(Boolean)!.length;
  const zero = new Int16Array(wanted);
  return documents.ids.map((id, document) => {
    const vector = documents.vectors[document];
    const found = !vector
      ? "no vector"
      : vector.length !== wanted
      ? `a vector of ${plural(vector.length, "number")}`
      : isZero(vector) && "a vector of zeros";
    if (!found) return documents.text(document).trim() ? vector! : zero;
    if (isBlank(document)) return zero;
    const whose = dimensions ? "the model's" : "the first";
    const message =
      `Document ${id === undefined ? document + 1 : describe(id)} has ${found}; wanted one like ${whose}, ` +
      `of ${plural(wanted, "number")} that are not all zero${vector ? "" : ", in `vectors` or as its `vector`"}`;
    throw new KedgeError("invalid-vectors", message);
  });
}
