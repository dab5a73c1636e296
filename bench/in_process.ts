import { createRuntime } from "../runtimes/create.ts";
import { startJob } from "../topics/context.ts";
import { mineTopics } from "../topics/mine.ts";
import type { Recipe } from "../topics/recipe.ts";
import type { MineRequest } from "../topics/request/request.ts";
import { type Judged, score, type Scores } from "./scores.ts";

export interface Trial extends Scores {
  passes: number;
  seconds: number;
}

const runtime = createRuntime();

/** Fits on the CPU in this process, so its time is a warm one, and scores the topics. */
export async function fitAndScore(corpus: Judged, request: MineRequest, recipe?: Partial<Recipe>): Promise<Trial> {
  const { result } = await mineTopics({ ...request, backend: "cpu", include: ["matrix"] }, startJob(runtime), {
    recipe,
  });
  const { topicWord, diagnostics } = result;
  const topics = { rows: topicWord!.length, cols: diagnostics.words, values: Float64Array.from(topicWord!.flat()) };
  return { ...score(corpus, topics), passes: diagnostics.passes ?? 0, seconds: diagnostics.timingsMs.fit / 1000 };
}
