// The model's file, as docs/models.md sets it out. It comes from the same release as this code.
import { fromUint8Array } from "js-base64";
import { crc32 } from "../../corpus/bytes/checksum.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import { hidesLoneHan, isLoneHan, isPresent } from "../../topics/describe/shown_words.ts";
import { joinParts } from "../../topics/model/topic_model.ts";

export interface RankedWord {
  word: number;
  /** Its share of all tokens: those in the topic, and those in any. */
  inTopic: number;
  overall: number;
}

/** A word that a topic owes only to smoothing would head every list of distinctive words. */
const CANDIDATES = 400;

export class Model {
  readonly vocabulary: string[];
  readonly prevalence: number[];
  /** In any of its languages. */
  readonly stopwords: string[];
  /** P(word). */
  readonly overall: Float64Array;
  readonly #header: Record<string, unknown>;
  readonly #firstLine: Uint8Array<ArrayBuffer>;
  /** As the file has them, which is by parts where topics have been merged. */
  readonly #stored: Float32Array<ArrayBuffer>;
  readonly #weights: Float32Array;
  readonly #hidesLoneHan: boolean;
  readonly #likeliest: number[][] = [];
  #followed?: { word: number; shares: number[] };

  constructor(base64: string) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const headerStart = bytes.indexOf(10) + 1;
    const weightsStart = bytes.indexOf(10, headerStart) + 1;
    const header = JSON.parse(new TextDecoder().decode(bytes.subarray(headerStart, weightsStart)));
    this.#header = header;
    this.#firstLine = bytes.slice(0, headerStart);
    this.#stored = new Float32Array(bytes.slice(weightsStart, -4).buffer);
    this.vocabulary = header.vocabulary;
    this.stopwords = [header.text?.stopwords ?? [], ...header.text?.rules?.ownStopwords ?? []].flat();
    const stored = { prevalence: header.prevalence, prior: header.prior, weights: this.#stored };
    const { prevalence, weights } = header.parts ? joinParts({ ...stored, topics: header.parts }) : stored;
    [this.prevalence, this.#weights] = [prevalence, weights];
    this.overall = Float64Array.from(
      this.vocabulary,
      (_, word) => this.prevalence.reduce((sum, share, topic) => sum + share * this.weight(word, topic), 0),
    );
    this.#hidesLoneHan = header.text !== null && hidesLoneHan(this.vocabulary);
  }

  /** P(word | topic). */
  weight(word: number, topic: number): number {
    return this.#weights[word * this.prevalence.length + topic];
  }

  /** P(topic | word). */
  belonging(word: number, topic: number): number {
    return this.overall[word] && this.weight(word, topic) * this.prevalence[topic] / this.overall[word];
  }

  /** The words that have a real part in a topic, by falling weight. */
  likeliest(topic: number): number[] {
    if (this.#likeliest[topic]) return this.#likeliest[topic];
    const top = this.vocabulary.reduce((most, _, word) => Math.max(most, this.weight(word, topic)), 0);
    const words = [...this.vocabulary.keys()]
      .filter((word) =>
        isPresent(this.weight(word, topic), top) && !(this.#hidesLoneHan && isLoneHan(this.vocabulary[word]))
      );
    return this.#likeliest[topic] = words.sort((a, b) => this.weight(b, topic) - this.weight(a, topic)).slice(
      0,
      CANDIDATES,
    );
  }

  /** By weight at a `distinctness` of 0. Toward 1, what counts is how much of the word is the topic's own. */
  rank(topic: number, distinctness: number, count: number): RankedWord[] {
    const merit = (word: number): number =>
      (1 - 0.75 * distinctness) * Math.log(this.weight(word, topic)) +
      2 * distinctness * Math.log(this.belonging(word, topic));
    return this.likeliest(topic).map((word) => ({ word, merit: merit(word) })).sort((a, b) => b.merit - a.merit).slice(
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

  /** The file again, under other names for its topics. */
  toFile(labels: string[], names: string[]): Uint8Array<ArrayBuffer> {
    const header = new TextEncoder().encode(`${JSON.stringify({ ...this.#header, labels, names })}\n`);
    const content = joinBytes([this.#firstLine, header, new Uint8Array(this.#stored.buffer)]);
    return joinBytes([content, new Uint8Array(Uint32Array.of(crc32(content)).buffer)]);
  }

  toBase64(labels: string[], names: string[]): string {
    return fromUint8Array(this.toFile(labels, names));
  }
}
