// With an encoder, a name is also judged by what it means.
import type { Encoder } from "../../../core/encoder.ts";
import { spellPair } from "../../../corpus/text/folding.ts";
import type { Vector } from "../../../corpus/vectors.ts";
import { innerProduct, toUnit, UNIT, unitRow, unitRows } from "../../../solvers/nearest.ts";
import { encode } from "../../dataset/vectors.ts";
import { NAMES } from "../constants.ts";
import type { Drawn } from "./sample.ts";
import { bestFirst, type Heading } from "./scores.ts";

/** Each topic's best phrases, scored again by how near they lie to the centre of its texts, and how far from the others. */
export async function weighByMeaning(
  ranked: Heading[][],
  sample: Drawn[],
  vectors: Vector[],
  encoder: Encoder,
): Promise<Heading[][]> {
  const { phrases, fewest, weight, rival } = NAMES.meaning;
  const sums = ranked.map(() => new Float64Array(encoder.dimensions));
  for (const { document, topic } of sample) vectors[document].forEach((value, at) => sums[topic][at] += value);
  const centres = unitRows(ranked.length, encoder.dimensions);
  sums.forEach((sum, topic) => toUnit(sum, unitRow(centres, topic)));

  const lists = ranked.map((own) => own.slice(0, Math.max(fewest, phrases / ranked.length)));
  const textOf = ({ parts: [{ typed }] }: Heading): string => typed.reduce(spellPair);
  const texts = [...new Set(lists.flat().map(textOf))];
  const encoded = new Map((await encode(encoder, texts)).map((vector, at) => [texts[at], vector]));
  return lists.map((list, topic) => {
    const weighed = list.map((heading) => {
      const vector = encoded.get(textOf(heading))!;
      const cosines = lists.map((_, other) => innerProduct(vector, unitRow(centres, other)) / UNIT ** 2);
      const [own] = cosines.splice(topic, 1);
      return { ...heading, score: heading.score * Math.exp(weight * (own - rival * Math.max(0, ...cosines))) };
    });
    // Encoders differ in their cosines' range, so the best keeps the score that the best had.
    const best = Math.max(...weighed.map(({ score }) => score));
    return bestFirst(weighed.map(({ parts, score }) => ({ parts, score: list[0].score * score / best })));
  });
}
