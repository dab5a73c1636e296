import { mineUntyped } from "../topics/mine.ts";
import type { Recipe } from "../topics/recipe.ts";
import type { MineRequest } from "../topics/request/request.ts";
import { type Judged, score, type Scores } from "./scores.ts";

export interface Trial extends Scores {
  passes: number;
  seconds: number;
}

/** Fits on the CPU in this process, so its time is a warm one, and scores the topics. */
export async function fitAndScore(corpus: Judged, request: MineRequest, recipe?: Partial<Recipe>): Promise<Trial> {
  const { topicWord, diagnostics } = await mineUntyped({ ...request, backend: "cpu", include: ["matrix"] }, { recipe });
  const topics = { rows: topicWord!.length, cols: diagnostics.words, values: Float64Array.from(topicWord!.flat()) };
  return { ...score(corpus, topics), passes: diagnostics.passes ?? 0, seconds: diagnostics.timingsMs.fit / 1000 };
}
