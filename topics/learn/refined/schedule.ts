// Which passes refinement runs, and when it stops.
import { sum } from "../../../solvers/matrix/dense.ts";
import { colPriorOf, type Round, type Rules } from "../../../solvers/refinement/rounds.ts";
import type { Recipe } from "../../recipe.ts";

/** All that a schedule knows of a corpus. */
export interface CorpusSummary {
  /** By topic, at the start, with any earlier counts. */
  sizes: Float64Array;
  /** How many words have any counts. */
  words: number;
  /** Those of the rows that are being divided. */
  tokens: number;
  misfit: number;
  /** For short documents, of which each is first taken to have one topic: their mean length. */
  shortLength?: number;
}

const PLAIN = { values: "damped", holdsColumns: false, momentum: 0, leaveOut: 0, rowDiscount: 0 } as const;

/** From 0 to 1: the force of the priors and of leaving out. A few tokens are all the evidence there is. */
export function priorWeight({ sizes }: Pick<CorpusSummary, "sizes">, { scarceTokens }: Recipe): number {
  return 1 / (1 + scarceTokens * sizes.length / sum(sizes));
}

export function schedule(corpus: CorpusSummary, recipe: Recipe): Round[] {
  const { sizes, words, tokens, misfit, shortLength } = corpus;
  const [topics, weight] = [sizes.length, priorWeight(corpus, recipe)];
  const wordPrior = (most: number): Required<Rules>["colPrior"] => (
    { most: weight * most, cols: words, ratio: recipe.wordPriorRatio }
  );
  const isClustered = shortLength !== undefined && recipe.rounds > 0;
  // The opening finds the documents' topics while the words' stay as they are.
  const opening: Round = {
    pass: { ...PLAIN, holdsColumns: true },
    times: isClustered ? Math.min(recipe.openingPasses, 1) : recipe.openingPasses,
    given: {
      rowPrior: new Float64Array(topics).fill(weight * recipe.documentPrior / topics),
      rowBonus: new Float64Array(topics),
      colPrior: colPriorOf(sizes, wordPrior(recipe.wordPrior)),
    },
  };
  const { fromTopics, part, partIfFitting } = recipe.traces;
  const usual: Round = {
    pass: {
      ...PLAIN,
      momentum: recipe.momentum,
      leaveOut: recipe.leavesOut ? weight : 0,
      rowDiscount: recipe.discount * (1 - misfit) * weight,
      ...topics >= fromTopics && { trace: (misfit * part + (1 - misfit) * partIfFitting) / topics },
    },
    times: recipe.passesPerRound,
    rules: {
      colPrior: wordPrior(recipe.wordPrior),
      // Common words then gather in the topics that reach unusually many documents, and stop heading every topic.
      rowBonus: { scale: misfit, share: recipe.generalShare, power: recipe.generalPower },
    },
    bar: recipe.tolerance * (1 + misfit) * tokens,
  };
  const rounds = [opening, ...isClustered ? cluster(corpus, recipe) : Array<Round>(recipe.rounds).fill(usual)];
  const last: Round = {
    pass: { ...rounds.at(-1)!.pass, values: "counts", holdsColumns: false, momentum: 0 },
    times: 1,
    ...shortLength === undefined && { rules: { colPrior: wordPrior(recipe.lastWordPrior) } },
  };
  return recipe.endsOnCounts ? [...rounds, last] : rounds;
}

/**
 * Dividing each word of a short document on its own leaves it near its start, since its few words hold one another in
 * place. So whole documents are moved first, and ordinary passes then let their words part again.
 */
function cluster(corpus: CorpusSummary, recipe: Recipe): Round[] {
  const { rounds, momentum, trust, wordPrior, loosening } = recipe.clustering;
  const weight = priorWeight(corpus, recipe);
  const force = recipe.leavesOut ? weight : 0;
  const given = { colPrior: corpus.sizes.map(() => wordPrior * weight / corpus.sizes.length) };
  return [
    ...rounds.map(({ sizePower, leaveOut }) => ({
      pass: { momentum, trust, leaveOut: force * leaveOut },
      times: recipe.passesPerRound,
      given,
      rules: { rowPrior: { strength: 1, power: sizePower } },
    })),
    {
      pass: { ...PLAIN, leaveOut: force * loosening.leaveOut },
      times: Math.max(Math.round(loosening.passesPerToken * corpus.shortLength!) - 1, 1),
      given,
      rules: { rowPrior: { strength: weight * loosening.strength, power: 1 } },
      // Clustering takes the place of the rounds that settle.
      bar: Infinity,
    },
  ];
}
