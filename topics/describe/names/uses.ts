// The phrases that a topic's texts use, with all that their scores are made of.
import { spellPair, UNSPACED } from "../../../corpus/text/folding.ts";
import type { CleanText } from "../../../corpus/text/recounting.ts";
import type { TopicModel } from "../../model/topic_model.ts";
import { NAMES } from "../constants.ts";
import { AUXILIARY, CONTENT, findGrammar, NEGATOR } from "./grammar.ts";
import { findPhrases } from "./phrases.ts";
import type { Drawn } from "./sample.ts";
import type { Term } from "./terms.ts";

export interface Use {
  /** Its words, folded. */
  typed: string[];
  /** Those of the topic that have it, by their place in the sample. */
  texts: number[];
  /** The best first. */
  terms: Term[];
  /** How many of its words bear meaning. */
  size: number;
  isTerm: boolean;
  wholeness: number;
  nounness: number;
  /** P(topic | phrase). */
  belonging: number;
}

/** By topic, the phrases of its texts that have any of its terms. `text` is that of the `sample`. */
export function findUses(model: TopicModel, terms: Term[][], sample: Drawn[], text: CleanText): Use[][] {
  const { scanned, lexicon: { words } } = text;
  const grammar = findGrammar(text, model.text!);
  const byForm = terms.map((own) =>
    new Map(own.flatMap((term) => (term.forms ?? [term.spelling]).map((form) => [form, term])))
  );
  // Where words have no spaces between them, a term may be made of two at any point.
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
    const size = runs.filter((run) => grammar.classes[run] <= NEGATOR).length;
    const [first, last] = [content[0], content.at(-1)!].map(grammar.nounness);
    const hasAuxiliary = runs.some((run) => grammar.classes[run] === AUXILIARY);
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
      // A heading ends in a noun, unless its point is what befell one: "card was declined".
      const isClause = last < NAMES.leastNoun && byForm[topic].get(plain.at(-1)!) === terms[0];
      if (hasAuxiliary && !isClause) return;
      const [nounness, belonging] = [isClause ? Math.max(first, last) : last, shareOf(texts, topic) / all];
      uses[topic].push({ typed, texts, terms, size, isTerm, wholeness, nounness, belonging });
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
