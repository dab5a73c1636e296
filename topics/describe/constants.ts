/** How topics are put to a reader. */
export const DESCRIPTION = {
  /** Coherence is published for the ten likeliest words. */
  coherenceWords: 10,
  /** A name is made of this many likeliest words, so that the reader finds them in the topic's list. */
  nameCandidates: 20,
  /** A reader judges a topic by this many of its first words. */
  headWords: 3,
  /** Two forms of a word share at least this many letters, and their endings are no longer. */
  stemLength: 4,
  /** A word under this share of a topic's top weight is only a trace that a solver or the smoothing has left. */
  trace: 2e-3,
  /** With this many longer words of Han characters, there are enough to describe topics by. */
  manyHanWords: 500,
  /** As many typical documents as a reader takes in at once. */
  typical: 5,
  /** Working out every document's shares would take as long as the fit, so each topic shortlists this many by a vote. */
  shortlisted: 6,
  /** A word votes for the topics that have this much of it, and a typical document has this much of its topic. */
  leastBelonging: 0.1,
  /** A few words can be all of one topic by chance, so a document counts as longer by this share of the mean length. */
  doubt: 0.25,
};

/** How a topic is named. */
export const NAMES = {
  /** Phrases are sought in the first characters of some documents: so many known words in all, and for one topic. */
  sample: { words: 40_000, topicWords: 2000, opening: 600, openingWords: 60 },
  /** A phrase that fewer documents have would give away their text. */
  fewestDocuments: 5,
  mostWords: 4,
  /** What is left of the merit of a word such as "year" or "people". */
  vagueness: 0.2,
  /** Factors for a phrase and for each function word or vague word in it, and the exponents of the rest of its score. */
  phrase: { bonus: 2.1, filler: 0.92, common: 0.18, own: 0.3, length: -0.1, noun: 0.4 },
  /** So many terms are tried in pairs. The second loses up to a `shared` part of its score. */
  pair: { terms: 8, factor: 0.66, shared: 0.4 },
  /** So many phrases are encoded, in all and for a topic. A cosine's `weight` in the log of the score, and a rival's part in it. */
  meaning: { phrases: 600, fewest: 12, weight: 4, rival: 0.4 },
  /** A word with less nounness is taken for a verb or an adjective. */
  leastNoun: 0.5,
  /** A plural is shown if it is this common beside its singular. */
  plural: 0.1,
  /** So many names are kept, in case the best are taken. */
  candidates: 16,
  /** Below this score, a list of terms is the better name. A third term must keep it within this many characters. */
  leastScore: 0.4,
  length: 36,
};

/** How the passage that is shown of a typical document is chosen. */
export const PASSAGE = {
  /** It is judged by so many of the topic's words, each in its commonest forms. */
  words: 30,
  forms: 4,
  /** A reader sees about this many characters of it first. */
  judged: 240,
  /** The opening is the easiest to follow, so it is shown if it has this share of the best passage's score. */
  openingShare: 0.6,
};
