import { DOCUMENT_RECIPE, type Recipe } from "../../topics/recipe.ts";
import { asInput, readCorpus, trainingPart, usualTopics } from "../corpora.ts";
import { fitAndScore, type Trial } from "../in_process.ts";
import { mean, SCORE_NAMES } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";

export const UNREFINED: Partial<Recipe> = { leastTrust: 0, openingPasses: 0, rounds: 0, endsOnCounts: false };

const WITHOUT: Record<string, Partial<Recipe>> = {
  "damping bursts": { burstBar: Infinity },
  "weighing tokens": { weighsTokens: false },
  "scaling words": { scalesWords: false },
  "half the products": { products: 4 },
  "distrust of rare anchors": { halfTrust: 0 },
  "skipping the rarest words": { leastTrust: 0 },
  "all refinement": UNREFINED,
  "opening passes": { openingPasses: 0 },
  "clustering": { clustering: { ...DOCUMENT_RECIPE.clustering, longest: 0 } },
  "leaving out": { leavesOut: false },
  "the discount": { discount: 0 },
  "a weaker word prior in small topics": { wordPriorRatio: Infinity },
  "the strong word prior": { wordPrior: 0.01 },
  "general topics": { generalShare: 0 },
  "momentum": { momentum: 0 },
  "the last pass": { endsOnCounts: false },
  "stopping early": { tolerance: 0 },
};

/** What the refined method loses without each of its steps. */
export async function ablate({ corpora, topics }: Setting): Promise<void> {
  const whole: Trial[] = [];
  const ablated = Object.keys(WITHOUT).map((): Trial[] => []);
  for (const file of corpora) {
    const corpus = readCorpus(file);
    const request = { counts: asInput(trainingPart(corpus.counts)), topics: topics ?? usualTopics(file) };
    whole.push(await fitAndScore(corpus, request));
    for (const [row, recipe] of Object.values(WITHOUT).entries()) {
      ablated[row].push(await fitAndScore(corpus, request, recipe));
    }
  }

  const signed = (value: number, digits: number): string => (value < 0 ? "" : "+") + value.toFixed(digits);
  const rows = Object.keys(WITHOUT).map((name, row) => {
    const change = (of: (trial: Trial) => number | undefined, digits: number): string => {
      const changes = ablated[row].map((trial, corpus) => of(trial)! - of(whole[corpus])!).filter(Number.isFinite);
      return changes.length > 0 ? signed(mean(changes), digits) : "";
    };
    return [
      name,
      change(({ npmi }) => npmi, 3),
      change(({ diversity }) => diversity, 3),
      `${change(({ perplexity }) => 100 * Math.log(perplexity), 1)}%`,
      change(({ agreement }) => agreement, 3),
      change(({ passes }) => passes, 0),
    ];
  });
  const title = `The mean change over ${corpora.map(({ name }) => name).join(", ")}`;
  printTable(title, ["without", ...SCORE_NAMES, "passes"], rows);
}
