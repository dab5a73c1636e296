// The constants of an update, each with its reason. docs/updating.md sets out the method.

export const LEARNING = {
  /** Passes over the new documents: the most, and the fewest, which is what a large batch needs and can afford. */
  passes: { most: 10, fewest: 3, entriesTimesTopics: 1e8 },
  /** How often a pass divides each word of a document again, given the others. */
  sweeps: 2,
  /** The pseudo-count that a document's topics have between them. */
  documentPrior: 0.7,
  /** How far a word's other uses in a document vote for their topic. They say less than other words do. */
  repeats: 0.5,
  /** The most pseudo-counts that a word gets in each topic, and how many times a topic's own counts they add up to. */
  wordPrior: { most: 0.08, ratio: 3 },
  /** What each word is given in every topic at the end, for a model that had nothing of the kind. */
  smoothing: 0.01,
  /**
   * The old counts were divided when less was known, so the new ones have this much more say in how a word is divided.
   * That is halved once a topic has `ripe` tokens, since a settled topic should stay as it is.
   */
  revision: { weight: 1.5, ripe: 3000 },
  own: 1,
};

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
  /** New topics are looked for in documents that have this share of surging words, and this many times what is usual. */
  novel: { share: 0.04, timesUsual: 2 },
  /** The most that are tried. Those that are not new are dropped, and like ones are merged. */
  most: 30,
  /** Passes before they are judged. */
  passes: 3,
  /** A new topic is the main one of this many documents, and holds this share of what an average topic has of the batch. */
  fewestDocuments: 5,
  leastSize: 0.1,
  /** It is judged by this many of its likeliest words, and this share of their uses must be more than the old topics explain. */
  words: 20,
  leastNews: 0.33,
  /** Two are merged if they are as alike as the model's own nearest topics usually are, within these cosines. */
  alike: { least: 0.25, most: 0.5 },
  /** They are merged too if their parts of the documents have this cosine. */
  together: 0.4,
};

export const CHANGES = {
  /** A topic has grown or faded if its share has changed by this factor, and by more than chance explains. */
  factor: 1.25,
  /** The chance that any topic of a batch like the earlier documents is said to have. */
  chance: 0.05,
  /** A result lists this many of the new words. */
  words: 100,
};
