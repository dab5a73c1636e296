// The constants of the method, each with its reason. They are no options: one set serves every corpus, and only the
// benchmark changes them, to show what each step is worth. Constants of precision stay beside their solvers.

/** What shapes the topics of a refined fit. A fit's state carries its own. */
export type Recipe = typeof DOCUMENT_RECIPE;

export const DOCUMENT_RECIPE = {
  // The subspace.
  /** A count is damped once it passes this many times what the word's frequency predicts. */
  burstBar: 8,
  /** Whether a document weighs in Q by its length, and not the same as every other. Short ones are mostly noise. */
  weighsTokens: true,
  /** Whether Q is scaled to even out the noise of frequent and rare words. */
  scalesWords: true,
  /** Steps of subspace iteration, where they can be shifted. Refinement makes up for a rough subspace. */
  products: 8,

  // The start.
  /** As an anchor, a word counts half when it has this share of an average topic's tokens, times the misfit. */
  halfTrust: 0.02,
  /**
   * Only this much of that share is for chance. The rest is for the quirks of real text, and fades with the misfit. Without
   * that, a large vocabulary's rarer topics get no anchor.
   */
  ofChance: 0.2,
  /**
   * The fainter the last dimension is beside the first, the more uses a word needs for its point to rise above the noise.
   * This matters where documents mix many topics. It raises the share to at most twice `halfTrust`.
   */
  usesPerFaintness: 1.5,
  /** The share falls with the misfit, but no lower than this. Even in an exact matrix, frequency should settle ties. */
  leastHalfTrust: 1e-7,
  /** A word that is trusted no more than this gets no simplex problem, and refinement alone finds its topics. */
  leastTrust: 0.07,
  /** The start can do without such rare words only while they hold up to this share of the tokens. */
  mostSkipped: 0.2,
  /** For raw text. More would split the real topics further than their words alone can tell how to mend. */
  spareTopics: 3,

  // The schedule of passes.
  /** The passes that find the documents' topics before the topics may change. */
  openingPasses: 3,
  /** The priors change slowly, and setting them takes a sum over all the documents. */
  passesPerRound: 4,
  /** The most rounds. Real corpora settle in a few, and a fit that has not by then says so. */
  rounds: 16,
  /** Refining stops once a pass moves less than this share of the tokens, or half of it where the model fits. */
  tolerance: 0.03,
  /** How much of its last change a word's counts are given again, which saves passes. */
  momentum: 0.85,
  /** Whether one last pass divides the real counts, so that the topics give each word its real frequency. */
  endsOnCounts: true,

  // What a pass believes of words.
  /** Whether a token is kept from voting for its own topic, which would hold a rare word wherever it started. */
  leavesOut: true,
  /** With this many tokens to a topic, priors and leaving out have half their force. Few are all the evidence there is. */
  scarceTokens: 20,
  /** The most pseudo-counts that a word gets in each topic while refining. They keep rare words from making topics. */
  wordPrior: 0.35,
  /** That of the last pass. It is weaker, since that pass measures topics and no longer shapes them. */
  lastWordPrior: 0.05,
  /** A topic's word prior adds up to at most this many times its own counts. More would starve a small topic. */
  wordPriorRatio: 1.5,
  /** What a word is given in every topic at the end, in counts, so that none is impossible. */
  smoothing: 0.003,

  // What a pass believes of documents.
  /** Taken off each of a document's topics where the model fits, so that traces of absent ones do not pull topics apart. */
  discount: 0.5,
  /** The pseudo-counts that a document gets in all topics together. */
  documentPrior: 0.5,
  /** The share of each document that is credited to the most widespread topics, where common words then gather. */
  generalShare: 0.05,
  /** The higher this is, the fewer topics divide the general share. */
  generalPower: 4,
  /**
   * From this many topics on, a document loses for good each one that has less of it than a part of an even share. A
   * pass then takes time only for the few that are left. Where the model fits, such traces are noise, and the part rises.
   */
  traces: { fromTopics: 256, part: 0.3, partIfFitting: 0.95 },

  /** Short documents are first taken to have one topic each. */
  clustering: {
    /** The most tokens in the document of an average token. Longer ones have general words, which belong in no cluster. */
    longest: 14,
    /** With fewer, a word's other documents say too little of it. */
    fewestDocuments: 100,
    /**
     * A topic's prior follows `sizePower` of its size. Even priors let a small topic grow, and true ones then take back
     * what is not its own. Leaving out more than a document's own votes shakes it loose from the start. Documents go on
     * changing topic long after these rounds, but to little gain.
     */
    rounds: [
      { sizePower: 0, leaveOut: 1.6 },
      { sizePower: 0.3, leaveOut: 1.4 },
      { sizePower: 0.7, leaveOut: 1 },
      { sizePower: 1, leaveOut: 1 },
    ],
    momentum: 0.9,
    /** The odds that a word is of its document's topic. With higher ones, a stray word decides the topic. */
    trust: 2.5,
    /** The pseudo-counts that a word gets in all topics together. */
    wordPrior: 1,
    loosening: {
      /** The more words a document has, the longer they hold one another in its topic. */
      passesPerToken: 0.5,
      /** The pseudo-counts that a document gets in all. */
      strength: 3,
      leaveOut: 0.8,
    },
  },

  /** Very many topics are found by splitting broad ones. */
  splitting: {
    /** It takes more topics than this, and fewer entries to each. With more, every dimension has something to tell. */
    aboveTopics: 256,
    mostEntriesPerTopic: 2000,
    broadTopics: 120,
    /** An entry goes to a broad topic after so many steps of EM, among those that have this much of its word beside the first. */
    steps: 6,
    leastWeight: 0.02,
    /** A broad topic may get up to this many times the topics that its size would give it. */
    surplus: 2,
    /** A dimension weighs by this power of its broad topic's size. With a higher one, general topics split into look-alikes. */
    sizePower: 0.3,
    /** So many of a word's uses are spread over all topics, which lets it into other branches. */
    doubt: 1,
  },

  /** A large corpus is first fitted in part. */
  large: {
    /** The part has this many entries for each topic, and at least so many in all and so many rows for each topic. */
    entriesPerTopic: 40_000,
    fewestEntries: 2_000_000,
    fewestRowsPerTopic: 150,
    /** With a larger part than this, fitting twice would save nothing. */
    largestShare: 0.4,
    /**
     * Unless its misfit is clearly low, held-out documents must bear out this much of the last share of a part's
     * eigenvalues. Otherwise a part that is `growth` times as large is tried.
     */
    check: { clearMisfit: 0.5, lastShare: 0.1, borneOut: 0.5, growth: 4 },
    /** The passes over the whole, which starts with each word as if `doubt` more of its uses had told nothing. */
    onWhole: { doubt: 1, passesPerRound: 2, tolerance: 0.06, momentum: 0.5 },
    /** They drop traces from this many topics on. With fewer, going over all of them is as quick. */
    tracesFrom: 32,
    /** About how many passes those are beside the part's, for the progress bar. */
    passesOnWhole: 0.25,
  },

  seeds: {
    /** While refining, a seed counts for its topic as if the topic held this many times all of its uses. */
    credit: 10,
    /** One use of a seed weighs at most this share of an average document, so that it draws the document along. */
    ofDocument: 0.15,
    /** It weighs up to this much more as more topics are free, since a seeded one then need not cover all near it. */
    ifFree: 0.5,
    /** All uses weigh at most this share of an average topic, so that frequent seeds do not swamp theirs. */
    ofTopic: 0.3,
    /** This many of a topic's most frequent seeds show where it lies. The points of rarer ones are noisy. */
    telling: 8,
    /** A word that lies just where a seed does can still be an anchor, if nothing else is left. */
    leastUnlike: 0.01,
    /** Seeds whose points are at a smaller cosine than this are of different subjects. */
    apart: 0.3,
  },

  matrix: {
    /** Words of one topic among k can meet up to k times as often as chance has it, so the bar rises with k. */
    burstBarPerTopic: 0.5,
    /** Q has no scale of its own. It is given this many counts for each word and topic, so that priors weigh little. */
    countsPerCell: 300,
    /** Enough steps to tell a matrix's rank, and to find its eigenvectors where that is low. */
    probingProducts: 3,
  },
};

/** The rows of a co-occurrence matrix stand in for documents. They hold no tokens, and each mixes many topics. */
export const MATRIX_RECIPE: Recipe = {
  ...DOCUMENT_RECIPE,
  halfTrust: 0.4,
  ofChance: 1,
  usesPerFaintness: 0,
  leastTrust: 0,
  tolerance: 0.02,
  leavesOut: false,
  wordPrior: 0.3,
  generalShare: 0.1,
};

/** A vector places a whole document. So longer ones too are taken to have one topic, and they are barely loosened. */
export const MEANING_CHANGES: Partial<Recipe> = {
  clustering: {
    ...DOCUMENT_RECIPE.clustering,
    // Beyond this, a large topic wins documents just by knowing more of their words, and the small ones die out.
    longest: 30,
    fewestDocuments: 10,
    trust: 10,
    // A document shares its landmarks with its neighbours, so it takes more to shake it loose.
    rounds: [2.5, 2.5, 2, 1].map((leaveOut) => ({ sizePower: 1, leaveOut })),
    loosening: { ...DOCUMENT_RECIPE.clustering.loosening, passesPerToken: 0 },
  },
};

/** Which documents and words are fitted. All but the first apply to raw text alone, unless the user says otherwise. */
export const TRIMMING = {
  /** A document needs two tokens to hold a pair. The same bar holds for a length that tf-idf has weighted. */
  shortestDocument: 2,
  /**
   * How many of some documents a word must be in. The classic method takes any word as an anchor, and a rare word's row
   * is mostly noise. To the refined one, rare words only cost time.
   */
  fewestDocuments: {
    classic: (documents: number): number => Math.sqrt(documents) / 2,
    refined: (documents: number): number => Math.log2(documents) / 3,
  },
  /** A word that is in one document ties it to no other. */
  leastMinDf: 2,
  /** Those bars are lowered as far as it takes to keep this many words for each topic. */
  wordsPerTopic: 2,
  /** Where no number of topics is given, the fit makes do with what the data supports, down to these. */
  assumedTopics: 2,
  /** A word that is in more of the documents than this tells none apart. */
  maxDf: 0.9,
  /** In fewer documents than this, a word that is in most of them can still mark a topic. */
  maxDfFrom: 100,
};

/** When raw text is fitted with the recipe's spare topics, and how they are merged away. */
export const SPARES = {
  /** Among more topics than this, a misplaced one matters less, and merging costs small, clear topics their place. */
  mostTopics: 12,
  /** In documents of up to so many different words, the smallest topics are mostly chance, and are well merged away. */
  short: { words: 20, mostTopics: 50 },
  /** With less than this to go on, a spare topic would be a single document or word. */
  fewestDocuments: 100,
  fewestWords: 200,
  /** Where the eigenvalues drop by this factor after the topics that are wanted, the data has just those. */
  cliff: 2,
  /** A smaller count of a word adds next to nothing to what two topics share. */
  leastCount: 0.05,
  /** The share of refinement's progress that comes before the merges. */
  progress: 0.6,
};

/** Where seeded topics are put. A topic's size is held against the tokens in the rows that have its seeds. */
export const SEED_PLACING = {
  /** With more than this share of the topics seeded, the user is drawing the whole map, and all the seeds steer. */
  fewSeeded: 0.5,
  /** A topic that the data has anyway is taken if it is about its seeds, it has this much of each, and at most this size. */
  atHome: 0.4,
  adopted: 2.5,
  /** Seeds whose rows would fill no more than this share of an average topic get a narrow one. */
  narrow: 0.5,
  /** Taken off the rows that tie a word to a narrow topic's seeds, since a single one may be chance. */
  doubt: 0.7,
  /** Where the user draws the whole map, a steered topic may have so many times that size. */
  steered: 3.5,
};

/** How an update learns a batch. `docs/method.md` sets out the steps. */
export const UPDATE = {
  /** The old counts were divided when less was known, so they have only this much say in how a word is divided. */
  pastWeight: 0.4,
  /** The old counts already hold common words in place. More of a prior would starve the small topics, batch by batch. */
  recipe: { generalShare: 0, wordPriorRatio: 0.6 },
};

export const NEW_TOPICS = {
  /** A word surges if it is this many times as frequent as the old topics explain. */
  ratio: 3,
  /** The chance that any word of a batch with nothing new has an evidence of 1. */
  chance: 0.05,
  /** Failing that, words that are each in so many documents need this much evidence together. */
  together: { documents: 8, evidence: 2 },
  /** A word that the model lacks may have been in this many documents of any batch like this one. */
  unseen: 0.5,
  /** Candidates are fitted to the rows that have this share of words with a `hint` of evidence. */
  novelRow: 0.04,
  hint: 0.3,
  /** There are up to so many. At this cosine, two are of one subject. */
  most: 12,
  alike: 0.5,
  /** A new topic has this many documents, and this share of what an average topic has of the batch. */
  fewestDocuments: 5,
  leastSize: 0.1,
  /** Of the uses of its likeliest `words`, this share is of words that the batch has `timesEver` as often as all before it. */
  ownShare: 0.15,
  words: 20,
  timesEver: 1.5,
  /** At this cosine with an old topic, it is that topic with a few new words. */
  sameAsOld: 0.65,
  /** After the batch is learned, the old topics must still leave this share of those uses unexplained. */
  unexplained: 0.3,
};

export const SKETCH = {
  /** These keep any one document, and any word of a few, from being read out of a sketch. */
  fewestInPool: 3,
  fewestWithWord: 5,
  /** A pool counts as less alike by this power of its size, which keeps pools small. */
  sizePower: 0.5,
  /** Like pools are looked for among so many on either side of those that have a word, so that time stays linear. */
  reach: 96,
  /** Anchors are picked again once a model has read this many times the tokens that they were picked from. */
  growth: 3,
  /** Those that were picked from more than this stay, and need no sketch. */
  mostPicked: { documentsPerTopic: 200, tokens: 150_000 },
  /** So do those of a model that has read this many with no chance to pick them again. */
  mostTokens: 900_000,
  /** The say that the new fit then has beside the old counts, and the uses of a word that it is taken to have missed. */
  freshWeight: 0.3,
  doubt: 3,
};

/** How `topics: "auto"` chooses. `docs/method.md` sets out the rule. */
export const SELECTION = {
  /** The most topics that are chosen. Few readers take in more, and the cost of choosing grows with it. */
  most: 100,
  /** One topic would only be the corpus's mean. */
  fewest: 2,
  /** The eigenpairs that are found. Those beyond `most` show what noise looks like. */
  eigenpairs: 122,
  /** The share of the documents on which the eigenvectors of the others are tried. */
  heldOut: 0.2,
  /** With fewer documents, those held out would say too little. */
  fewestDocuments: 40,
  /** By how many times the eigenvalues must drop: to end the topics whatever follows, if little does, or if all else fails. */
  cliff: { sheer: 6, steep: 3, slight: 1.5 },
  /** What follows a drop is judged by this many eigenvalues, since one alone is noisy. */
  lookAhead: 3,
  /** Little follows a drop if less than this share of those is found again in the held-out documents. */
  littleFound: 0.5,
  /** Under this share of the second eigenvalue, the spectrum is running out, and its drops mean nothing. */
  faint: 0.02,
  /** Above this share of the second, an eigenvalue is a topic's even at the spectrum's end. */
  strong: 0.25,
  small: {
    /** The most small topics that are added beyond the others. */
    most: 5,
    /** A drop this steep shows one, unless its share that is found again is as low as this. */
    drop: 2,
    gainsaid: -0.1,
    /** This is enough for one that is found again, where nothing after it is. */
    dropIfLast: 1.1,
  },
  /** The bounds on the share of an eigenvalue that must be found again. */
  bar: { lowest: 0.08, highest: 0.75 },
  /** The last of this many equal parts of the spectrum shows how much is found again of mere noise. */
  tailParts: 6,
  /** That floor is lowered by this many standard errors, so that chance does not raise the bar. */
  floorErrors: 2,
  /** The height of a step down to nothing is the mean of this many shares before it. */
  stepWidth: 5,
};

/** Stability is measured by this many refits, each of which leaves out one of as many equal parts of the documents. */
export const STABILITY_REFITS = 5;

/** The pseudo-count that a document's topics have between them. It makes its shares unique, and barely moves them. */
export const DOCUMENT_PRIOR = 0.1;

/** How vectors become uses of landmarks. Models are read by these, so a change needs a new version of their format. */
export const LANDMARKS = {
  /**
   * A level has so many landmarks `perTopic`, within bounds, and no more than one for so many `documents`. Broad ones
   * hold a large topic together, and narrow ones tell close topics apart.
   */
  levels: [
    { perTopic: 8, fewest: 256, most: 768, documents: 8 },
    { perTopic: 32, fewest: 1024, most: 3072, documents: 2 },
  ],
  /** How many of a level's landmarks a document uses. The finer the topics, the less its words can tell them apart. */
  nearest: (landmarks: number): number => Math.ceil(Math.min(Math.max(Math.sqrt(landmarks) / 4, 6), landmarks / 4)),
  /** What a use counts beside a word, on average. Neighbouring landmarks mostly say the same. */
  weight: 0.2,
  /** All of a document's uses count at least this, so that one with no known words still shapes the topics. */
  leastWeight: 2.5,
  /** Landmarks are placed among this many vectors at most, in so many steps. */
  sample: 20_000,
  steps: 2,
  /** How hard a vector pulls on its nearest landmark, and on the next. */
  pulls: [2, 1],
  /** Each is the mean of at least so many different vectors. */
  fewestMembers: 3,
  /** How near new documents lie is measured at two `shares` of the lowest, on so many vectors, and never taken as exact. */
  reach: { shares: [0.03, 0.15], fewest: 30, most: 4000, leastSpread: 0.02 },
  /** A seed's description stands for those that it would use at least this often. */
  ofDescription: 1,
};

/** How a model learns from labels. `docs/method.md` sets out the steps. */
export const LESSONS = {
  /** A labelled row counts as this many unlabelled ones. */
  weight: 10,
  /** The say that the old counts keep beside the rows that they came of, which are divided again. */
  pastWeight: 0.1,
  /** The longer the unlabelled rows are clustered, the further the topics drift from what the labels meant. */
  clustering: { rounds: [{ sizePower: 0.5, leaveOut: 1 }], momentum: 0 },
  /** So many of a word's uses are spread over the topics, for a word that none of the rows has. */
  doubt: 0.01,
  /** The pieces of a split have even priors. Their rows are alike, so a large piece would swallow the others. */
  splitRounds: [1, 1].map((leaveOut) => ({ sizePower: 0, leaveOut })),
  /** Each piece of a split needs so many rows. */
  fewestToSplit: 10,
  /** Confidence is calibrated on so many labels, if this share of them bear the tags out. */
  calibration: { fewest: 50, most: 2000, leastConfirmed: 0.15 },
};
