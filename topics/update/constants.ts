// The constants of an update, each with its reason. docs/updating.md sets out the method.

export const LEARNING = {
  /** Passes over the new documents: the most, and the fewest, which is what a large batch needs and can afford. */
  passes: { most: 8, fewest: 3, entriesTimesTopics: 1e8 },
  /** How often a pass divides each word of a document again, given the others. */
  sweeps: 2,
  /** The pseudo-count that a document's topics have between them. */
  documentPrior: 1,
  /** The pseudo-count that a word gets in an average topic. A topic's add up to at most so many times its own counts. */
  wordPrior: 0.05,
  wordPriorRatio: 10,
  /** Both priors follow this power of a topic's size. Even ones would let small topics gather what fits nowhere. */
  sizePower: 0.5,
  /** A topic that grows over this many times as fast as the model holds on to its old words, so that it is not taken over. */
  fastestGrowth: 1.2,
  /**
   * A fit gathers common words in its largest topics, by crediting them with a share of each document beyond its first
   * words. An update must do as much, or those topics would seem to fade. The power says how few of them divide it.
   */
  general: { share: 0.06, beyond: 10, power: 3 },
  /** How far a word's other uses in a document vote for their topic. They say less than other words do. */
  repeats: 0.5,
  /** How much of a word's own vote is taken out of its counts. */
  leaveOut: 0.7,
  /** In documents of up to this mean length the words hold one another in place, so all are weighed together. */
  short: {
    length: 20,
    rounds: 3,
    /** The odds that a word is of its document's topic. */
    trust: 2,
    leaveOut: 1.6,
    /** In all topics together. */
    wordPrior: 1,
  },
  /** What each word is given in every topic at the end, if a model gave it less. Counts divided early are less sure. */
  smoothing: { short: 0.01, long: 0.035 },
  /**
   * The old counts were divided when less was known, so the new ones have more say in how a word is divided: by `least`
   * in a settled topic, and by `more` besides in one that has no documents yet. That is halved at `ripe` documents.
   */
  revision: { least: 1.5, more: 4, ripe: 40 },
};

/** For a model that does not say which words were trimmed as too common: those in this share of so many documents. */
export const COMMON_WORDS = { share: 0.7, fewestDocuments: 20 };

/** An update warns if this share of a batch has been read before, going by at least so many documents. */
export const REPEATS = { share: 0.2, fewestFound: 3 };

export const SURGES = {
  /** A word surges if it is this many times as frequent as the old topics explain. */
  ratio: 3,
  /** The chance that any word of a batch with nothing new does. */
  chance: 0.05,
  /** A word in fewer documents is not tested. */
  fewestDocuments: 3,
  /** A word that trimming kept out of the model may have been in this many documents of any batch like this one. */
  unseenDocuments: 0.5,
};

export const NEW_TOPICS = {
  /** A word counts as surging here with this much evidence, since a topic is judged by many words at once. */
  hint: 0.3,
  /** New topics are looked for in documents that have this share of surging words, and this many times what is usual. */
  novel: { share: 0.04, timesUsual: 2 },
  /** The most that are tried. Those that are not new are dropped, and like ones are merged. */
  most: 30,
  /** Passes before they are judged. */
  passes: 3,
  /** A new topic is the main one of this many documents, and holds this share of what an average topic has of the batch. */
  fewestDocuments: 5,
  leastSize: 0.1,
  /** It has this much of a document that has it. Less is a new way to put things, and no subject. */
  leastPurity: 0.4,
  /** It is judged by this many of its likeliest words, and by the share of their uses that the old topics do not explain. */
  words: 20,
  /**
   * That share must be this large if one of the words surges beyond doubt, or larger if they only do so together.
   * Before like topics are merged, each needs only a little. */
  leastNews: { toMerge: 0.22, withOne: 0.25, together: 0.42 },
  /** A word's surge speaks for a topic that has this part of it. */
  leastPart: 0.1,
  /** Together, words in so many documents need this much evidence. They share documents, so it is more than one needs. */
  together: { documents: 6, evidence: 1.3 },
  /** At this cosine with an old topic, it is that topic with a few new words. */
  sameAsOld: 0.75,
  /**
   * Two are merged if they are as alike as the model's own nearest topics usually are, within these cosines. Common words
   * alone can make any two alike, so they need the cosine `inNews` in what the old topics do not explain as well.
   */
  alike: { least: 0.25, most: 0.5, inNews: 0.15 },
  /** They are merged too if their parts of the documents have this cosine. */
  sharing: 0.4,
};

export const CHANGES = {
  /** A topic has grown or faded if its share has changed by this factor, and by more than chance explains. */
  factor: 1.25,
  /** The chance that any topic of a batch like the earlier documents is said to have. */
  chance: 0.05,
  /** A topic's bounds shift as it learns, which widens the error of its share by about this factor. */
  doubt: 1.3,
  /** The documents that have a topic are taken to have at least this much of it. */
  leastPurity: 0.4,
  /** A result lists this many of the new words. */
  words: 100,
};
