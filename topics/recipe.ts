/**
 * The constants of the refined method. They are no options: one set serves every corpus, and only the benchmark changes
 * them, to show what each step is worth. `docs/method.md` gives the reasons.
 */
export interface Recipe {
  /** A count is damped once it passes this many times what the word's frequency predicts. */
  burstBar: number;
  /** Whether a document weighs in Q by its length, and not the same as every other. */
  weighsTokens: boolean;
  /** Whether Q is scaled to even out frequent and rare words. */
  scalesWords: boolean;
  /** Steps of subspace iteration, where they can be shifted. */
  products: number;
  /** As an anchor, a word counts half when it has this share of an average topic's tokens. */
  halfTrust: number;
  /** A word that is trusted no more than this gets no simplex problem, and refinement alone finds its topics. */
  leastTrust: number;
  /** The fewest passes that find the documents' topics before the topics may change. */
  openingPasses: number;
  /** The most rounds of passes after those. */
  rounds: number;
  /** Refining stops once a pass moves less than this share of the tokens, or half of it where the model fits. */
  tolerance: number;
  momentum: number;
  /** Whether a token is kept from voting for its own topic. */
  leavesOut: boolean;
  /**
   * Taken off each of a document's topics where the model fits, so that traces of absent ones do not pull topics apart.
   */
  discount: number;
  /** Whether the prior over a document's topics follows the corpus. */
  learnsPrior: boolean;
  /** The most pseudo-counts that a word gets in each topic while refining. */
  wordPrior: number;
  /** The share of each document that is credited to the most widespread topics. */
  generalShare: number;
  /** Whether one last pass shares out the real counts. */
  endsOnCounts: boolean;
}

export const DOCUMENT_RECIPE: Recipe = {
  burstBar: 8,
  weighsTokens: true,
  scalesWords: true,
  products: 8,
  halfTrust: 0.04,
  leastTrust: 0.07,
  openingPasses: 3,
  rounds: 16,
  tolerance: 0.03,
  momentum: 0.85,
  leavesOut: true,
  discount: 0.5,
  learnsPrior: true,
  wordPrior: 0.35,
  generalShare: 0.05,
  endsOnCounts: true,
};

/** The rows of a co-occurrence matrix stand in for documents. They hold no tokens, and each mixes many topics. */
export const MATRIX_RECIPE: Recipe = {
  ...DOCUMENT_RECIPE,
  halfTrust: 0.4,
  leastTrust: 0,
  tolerance: 0.02,
  leavesOut: false,
  wordPrior: 0.3,
  generalShare: 0.1,
};
