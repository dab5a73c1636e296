// A model's words, as the viewer ranks and follows them.
import { leadingWords } from "../../topics/describe/leading_words.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";

export interface RankedWord {
  word: number;
  /** Its share of all tokens: those in the topic, and those in any. */
  inTopic: number;
  overall: number;
}

/** A word that a topic owes only to smoothing would head every list of distinctive words. */
const CANDIDATES = 400;

export class TopicWords {
  readonly vocabulary: string[];
  readonly prevalence: number[];
  /** In any of its languages. */
  readonly stopwords: string[];
  /** P(word). */
  readonly overall: Float64Array;
  /** By topic, the words that have a real part in it, by falling weight. */
  readonly likeliest: number[][];
  readonly #weights: Float32Array;
  #followed?: { word: number; shares: number[] };

  constructor(model: TopicModel) {
    const { vocabulary, prevalence, weights, text } = model;
    [this.vocabulary, this.prevalence, this.#weights] = [vocabulary, prevalence, weights];
    this.stopwords = [text?.stopwords ?? [], ...text?.rules?.ownStopwords ?? []].flat();
    ({ probabilities: this.overall, likeliest: this.likeliest } = leadingWords(model, CANDIDATES));
  }

  /** P(word | topic). */
  weight(word: number, topic: number): number {
    return this.#weights[word * this.prevalence.length + topic];
  }

  /** P(topic | word). */
  belonging(word: number, topic: number): number {
    return this.overall[word] && this.weight(word, topic) * this.prevalence[topic] / this.overall[word];
  }

  /** By weight at a `distinctness` of 0. Toward 1, what counts is how much of the word is the topic's own. */
  rank(topic: number, distinctness: number, count: number): RankedWord[] {
    const merit = (word: number): number =>
      (1 - 0.75 * distinctness) * Math.log(this.weight(word, topic)) +
      2 * distinctness * Math.log(this.belonging(word, topic));
    return this.likeliest[topic].map((word) => ({ word, merit: merit(word) })).sort((a, b) => b.merit - a.merit).slice(
      0,
      count,
    )
      .map(({ word }) => ({
        word,
        inTopic: this.weight(word, topic) * this.prevalence[topic],
        overall: this.overall[word],
      }));
  }

  /** By topic, its share of all the uses of a word: alone, in any form, and inside phrases. */
  usesIn(word: number, forms: ReadonlyMap<string, string[]>): number[] {
    if (this.#followed?.word === word) return this.#followed.shares;
    const spelling = this.vocabulary[word];
    const own = (forms.get(spelling) ?? [spelling]).map((form) => ` ${form} `);
    const holders = [...this.vocabulary.keys()].filter((other) =>
      other === word ||
      (this.vocabulary[other].includes(" ") && own.some((form) => ` ${this.vocabulary[other]} `.includes(form)))
    );
    const all = holders.reduce((sum, holder) => sum + this.overall[holder], 0) || 1;
    const shares = this.prevalence.map((share, topic) =>
      holders.reduce((sum, holder) => sum + share * this.weight(holder, topic), 0) / all
    );
    this.#followed = { word, shares };
    return shares;
  }
}
