import type { History, Mixture } from "../../model/topic_model.ts";

/** A word counts as used this many times more, in no topic of its own. A rare word then says little, as an unknown one does. */
const PSEUDO_COUNT = 2;
/** A topic is listed for a word if it has this share of the word, or more than its share of all words. */
const LEAST_SHARE = 0.03;
/** A word starts to be familiar at about this many uses. */
const FAMILIAR_USES = 10;

/**
 * How much likelier each word is in each topic than in all text: its _lift_. A word has the lift `bases[word]` in every
 * topic, and more in the few that are listed for it, from `offsets[word]` on.
 */
export class WordProfiles {
  readonly prevalence: Float64Array;
  readonly tokens: number;
  readonly offsets: Uint32Array;
  readonly frequencies: Float64Array;
  readonly bases: Float64Array;
  /** How much the word tells of its topic, in nats. */
  readonly information: Float64Array;
  /** How well the model knows the word. */
  readonly familiarity: Float64Array;
  topics: Uint16Array;
  lifts: Float64Array;
  #words = 0;
  #entries = 0;

  /** With room for some words, each to be written by `list` and then `endWord`. */
  constructor(prevalence: Float64Array, tokens: number, words: number) {
    this.prevalence = prevalence;
    this.tokens = tokens;
    this.offsets = new Uint32Array(words + 1);
    this.frequencies = new Float64Array(words);
    this.bases = new Float64Array(words);
    this.information = new Float64Array(words);
    this.familiarity = new Float64Array(words);
    this.topics = new Uint16Array(4 * words + 1);
    this.lifts = new Float64Array(4 * words + 1);
  }

  static of(
    { weights, prevalence }: Mixture,
    { tokens, smoothing }: Pick<History, "tokens" | "smoothing">,
  ): WordProfiles {
    const topics = prevalence.length;
    const profiles = new WordProfiles(Float64Array.from(prevalence), tokens, weights.length / topics);
    const sizes = profiles.prevalence.map((share) => share * tokens);
    const bars = profiles.prevalence.map((share) => Math.min(LEAST_SHARE, share));
    const counts = new Float64Array(topics);
    const addWord = (start: number): void => {
      let frequency = 0;
      for (let topic = 0; topic < topics; topic++) {
        counts[topic] = weights[start + topic] * sizes[topic] - smoothing;
        frequency += counts[topic];
      }
      frequency = Math.max(frequency, 0);
      for (let topic = 0; topic < topics; topic++) {
        if (counts[topic] > frequency * bars[topic]) profiles.list(topic, counts[topic]);
      }
      profiles.endWord(frequency);
    };
    for (let start = 0; start < weights.length; start += topics) addWord(start);
    return profiles;
  }

  /** Makes room for other words. */
  clear(): void {
    this.#words = this.#entries = 0;
  }

  /** Notes how often a topic has had the word in hand. */
  list(topic: number, count: number): void {
    if (this.#entries === this.lifts.length) {
      const { topics, lifts } = this;
      (this.topics = new Uint16Array(2 * lifts.length)).set(topics);
      (this.lifts = new Float64Array(2 * lifts.length)).set(lifts);
    }
    this.topics[this.#entries] = topic;
    this.lifts[this.#entries++] = count;
  }

  /** Ends the word in hand, which was used `frequency` times in all. */
  endWord(frequency: number): void {
    const { prevalence, topics, lifts } = this;
    const word = this.#words++;
    const first = this.offsets[word];
    const end = this.offsets[word + 1] = this.#entries;
    let listed = 0;
    for (let entry = first; entry < end; entry++) listed += lifts[entry];
    const scale = (listed > frequency ? frequency / listed : 1) / (frequency + PSEUDO_COUNT);
    const base = 1 - listed * scale;
    let rest = 1;
    let information = 0;
    for (let entry = first; entry < end; entry++) {
      const share = prevalence[topics[entry]];
      lifts[entry] *= scale / share;
      information += share * (lifts[entry] + base) * Math.log(lifts[entry] + base);
      rest -= share;
    }
    this.frequencies[word] = frequency;
    this.familiarity[word] = Math.log(1 + frequency / FAMILIAR_USES);
    this.bases[word] = base;
    this.information[word] = information + rest * base * Math.log(base);
  }

  /** How often the topic of one of a word's entries has had the word. */
  countAt(word: number, entry: number): number {
    return this.lifts[entry] * this.prevalence[this.topics[entry]] * (this.frequencies[word] + PSEUDO_COUNT);
  }
}
