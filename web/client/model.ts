// The model's file, as docs/models.md sets it out. It comes from the same release as this code.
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
  /** P(word). */
  readonly overall: Float64Array;
  readonly #header: Record<string, unknown>;
  readonly #firstLine: Uint8Array<ArrayBuffer>;
  /** As the file has them, which is by parts where topics have been merged. */
  readonly #stored: Float32Array<ArrayBuffer>;
  readonly #weights: Float32Array;
  readonly #hidesLoneHan: boolean;
  readonly #likeliest: number[][] = [];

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

  /** The file again, under other names for its topics. */
  toFile(labels: string[], names: string[]): Blob {
    const header = new TextEncoder().encode(`${JSON.stringify({ ...this.#header, labels, names })}\n`);
    const parts = [this.#firstLine, header, new Uint8Array(this.#stored.buffer)];
    return new Blob([...parts, Uint32Array.of(crc32(parts))], { type: "application/octet-stream" });
  }
}

/** Browsers have none of their own. */
function crc32(parts: Uint8Array[]): number {
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = value >>> 1 ^ (value & 1 ? 0xedb88320 : 0);
    return value;
  });
  return ~parts.reduce((crc, part) => part.reduce((crc, byte) => crc >>> 8 ^ table[(crc ^ byte) & 255], crc), -1) >>> 0;
}
