// How well each phrase, word or pair of words stands for a topic. docs/method.md sets out the score.
import { spellPair, UNSPACED } from "../../../corpus/text/folding.ts";
import type { CleanText } from "../../../corpus/text/recounting.ts";
import type { TopicModel } from "../../model/topic_model.ts";
import { NAMES } from "../constants.ts";
import { CONTENT, findGrammar } from "./grammar.ts";
import { findPhrases } from "./phrases.ts";
import type { Drawn } from "./sample.ts";
import { overlap, type Term } from "./terms.ts";

/** A phrase in its folded words, with the topic's texts that have it. */
export interface Part {
  typed: string[];
  texts: number[];
}

/** A phrase, or two for "and" to join, with the terms that it has. */
export interface Heading {
  parts: Part[];
  words: string[];
  score: number;
}

interface Use extends Part {
  /** The best first. */
  terms: Term[];
  /** How many of its words are no function words. */
  size: number;
  isTerm: boolean;
  wholeness: number;
  nounness: number;
  /** P(topic | phrase). */
  belonging: number;
}

/** For each topic, the best first. `text` is that of the `sample`. */
export function findHeadings(model: TopicModel, terms: Term[][], sample: Drawn[], text: CleanText): Heading[][] {
  const meanLength = sample.reduce((total, { length }) => total + length, 0) / sample.length;
  return findUses(model, terms, sample, text).map((uses, topic) => {
    const best = Math.max(...terms[topic].map(({ merit }) => merit));
    const widest = uses.reduce((most, { texts }) => Math.max(most, texts.length), 0);
    const scoreOf = ({ terms, size, typed, texts, isTerm, wholeness, nounness, belonging }: Use): number => {
      const weights = terms.slice(0, size).map(({ merit }) => Math.sqrt(merit / best));
      // But for a factor, the cosine of the name and the topic as vectors of words.
      const cover = weights.reduce((a, b) => a + b) / Math.sqrt(size);
      const asTerm = isTerm ? cover * nounness : 0;
      // A phrase says more than its words do, if it is common here and rare elsewhere. In a long text it is a detail.
      const support = ((texts.length - 1) / widest) ** 0.18 * belonging ** 0.3 * meanLength ** -0.1;
      const asPhrase = cover * nounness ** 0.4 * support * NAMES.phraseBonus * NAMES.link ** (typed.length - size);
      return wholeness * (size > 1 ? Math.max(asPhrase, asTerm) : cover * nounness * (isTerm ? 1 : support * 1.4));
    };
    const ranked = uses.map((use) => ({ use, score: scoreOf(use), key: use.typed.join(" ") }))
      .sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1));
    const toHeading = (parts: Use[], score: number): Heading => ({
      parts,
      score,
      words: parts.flatMap(({ terms }) => terms.map(({ spelling }) => spelling)),
    });
    const pairs = ranked.filter(({ use }) => use.size === 1 || (use.isTerm && use.size === 2)).slice(0, NAMES.paired)
      .flatMap((a, at, all) =>
        all.slice(at + 1).filter((b) => !overlap(a.use.terms[0].spelling, b.use.terms[0].spelling)).map((b) => {
          // The second adds less where its texts have the first too.
          const texts = new Set(a.use.texts);
          const shared = (b.use.texts.filter((text) => texts.has(text)).length + 0.5) / (b.use.texts.length + 2);
          const nounness = Math.sqrt(Math.min(a.use.nounness, b.use.nounness));
          return toHeading([a.use, b.use], (a.score + b.score * (1 - 0.4 * shared)) * NAMES.pair * nounness);
        })
      );
    return [...ranked.map(({ use, score }) => toHeading([use], score)), ...pairs]
      .sort((a, b) => b.score - a.score).slice(0, NAMES.candidates);
  });
}

/** By topic, the phrases of its texts that have any of its terms. */
function findUses(model: TopicModel, terms: Term[][], sample: Drawn[], text: CleanText): Use[][] {
  const { scanned, lexicon: { words } } = text;
  const grammar = findGrammar(text, model.text!);
  const byForm = terms.map((own) =>
    new Map(own.flatMap((term) => (term.forms ?? [term.spelling]).map((form) => [form, term])))
  );
  // Where words have no spaces between them, any stretch of a term may be one.
  const pieces = new Set(
    byForm.flatMap((own) => [...own.keys()]).flatMap((form) =>
      UNSPACED.test(form) ? [...form].flatMap((_, at) => [form.slice(0, at), form.slice(at)]) : form.split(" ")
    ),
  );
  const isLeading = new Uint8Array(words.length).map((_, run) =>
    Number(grammar.classes[run] === CONTENT && pieces.has(words[run]))
  );
  const negators = new Map(model.text!.rules?.negators);
  const sizes = new Float64Array(terms.length);
  for (const { topic } of sample) sizes[topic]++;

  const uses = terms.map((): Use[] => []);
  const fewest = Math.max(NAMES.fewestDocuments, model.history.options?.minDf ?? 0);
  for (const { runs, texts, wholeness } of findPhrases(scanned, grammar, isLeading, fewest)) {
    const typed = runs.map((run) => scanned.runs[run]);
    const plain = runs.map((run, at) => negators.get(typed[at]) ?? words[run]);
    const spans = plain.flatMap((_, from) =>
      plain.slice(from).map((_, more) => plain.slice(from, from + more + 1).reduce(spellPair))
    );
    const content = runs.filter((run) => grammar.classes[run] === CONTENT);
    const byTopic: number[][] = [];
    for (const text of texts) (byTopic[sample[text].topic] ??= []).push(text);
    const shareOf = ({ length }: number[], topic: number): number => length * model.prevalence[topic] / sizes[topic];
    const all = byTopic.reduce((total, own, topic) => total + shareOf(own, topic), 0);
    byTopic.forEach((texts, topic) => {
      if (texts.length < 2 || !spans.some((span) => byForm[topic].has(span))) return;
      const terms = [...new Set(spans.flatMap((span) => byForm[topic].get(span) ?? []))].sort((a, b) =>
        b.merit - a.merit
      );
      const isTerm = byForm[topic].has(typed.reduce(spellPair));
      const [nounness, belonging] = [grammar.nounness(content.at(-1)!), shareOf(texts, topic) / all];
      uses[topic].push({ typed, texts, terms, size: content.length, isTerm, wholeness, nounness, belonging });
    });
  }
  return uses.map((own) => inOneForm(own, model.text!.languages[0]));
}

/** A single word is shown in its commonest form. English headings are plural, unless the texts seldom are. */
function inOneForm(uses: Use[], language: string): Use[] {
  const words = new Map(uses.filter(({ typed }) => typed.length === 1).map((use) => [use.typed[0], use]));
  return uses.flatMap((use) => {
    const { spelling, forms } = use.terms[0];
    if (use.typed.length > 1) return use;
    if (use.typed[0] !== spelling) return [];
    const plural = language === "en" &&
      [`${spelling}s`, spelling.replace(/y$/, "ies")].find((form) => forms?.indexOf(form)! > 0);
    const { texts = [], wholeness = 0 } = words.get(plural || "") ?? {};
    const isUsual = plural && texts.length * wholeness >= NAMES.plural * use.texts.length;
    return isUsual ? { ...use, typed: [plural] } : use;
  });
}
