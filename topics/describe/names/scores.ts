// How well a phrase, a word or a pair of words stands for a topic. docs/method.md sets out the score.
import { NAMES } from "../constants.ts";
import { overlap, type Term } from "./terms.ts";
import type { Use } from "./uses.ts";

/** One phrase, or two for "and" to join. */
export interface Heading {
  parts: Use[];
  score: number;
}

const { phrase: PHRASE, pair: PAIR } = NAMES;

/** Among equals, the order must not follow from that of the documents. */
export function bestFirst(headings: Heading[]): Heading[] {
  const keyOf = ({ parts }: Heading): string => parts.flatMap(({ typed }) => typed).join(" ");
  return headings.sort((a, b) => b.score - a.score || (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** The topic's best term, if it is a noun that stands alone, scores 1. Documents have `meanLength` words. */
export function scoreUses(uses: Use[], all: Term[], meanLength: number): Heading[] {
  const best = Math.max(...all.map(({ merit }) => merit));
  const widest = uses.reduce((most, { texts }) => Math.max(most, texts.length), 0);
  // Phrases of the same terms vouch for each other, as "missed connection" and "miss my connection" do.
  const kin = new Map<string, number>();
  const keys = uses.map(({ terms, size, typed }) =>
    String([size, typed.length > 1, terms.length < size ? typed : terms.map(({ spelling }) => spelling)])
  );
  uses.forEach(({ texts }, at) => kin.set(keys[at], (kin.get(keys[at]) ?? 0) + texts.length));
  return bestFirst(uses.map((use, at) => {
    const { terms, size, typed, texts, isTerm, wholeness, nounness, belonging } = use;
    // But for a factor, the cosine of the name and the topic as vectors of words.
    const cover = terms.slice(0, size).reduce((total, { merit }) => total + Math.sqrt(merit / best / size), 0);
    // A phrase says more than its words do, if it is common here and rare elsewhere. In a long text it is a detail.
    const common = Math.sqrt((texts.length - 1) * (kin.get(keys[at])! - 1)) / widest;
    const support = common ** PHRASE.common * belonging ** PHRASE.own * meanLength ** PHRASE.length;
    const fillers = typed.length - size + terms.filter(({ isVague }) => isVague).length;
    const asPhrase = PHRASE.bonus * support * PHRASE.filler ** fillers * nounness ** PHRASE.noun;
    return {
      parts: [use],
      score: wholeness * cover * Math.max(typed.length > 1 ? asPhrase : 0, isTerm ? nounness : 0),
    };
  }));
}

/** The same with pairs of their best terms, for a topic that is wider than any one phrase. */
export function withPairs(ranked: Heading[]): Heading[] {
  const terms = ranked.filter(({ parts: [{ size, isTerm, terms }] }) =>
    (size === 1 || (isTerm && size === 2)) && !terms[0].isVague
  ).slice(0, PAIR.terms);
  const pairs = terms.flatMap(({ parts: [first], score }, at) => {
    const texts = new Set(first.texts);
    return terms.slice(at + 1).flatMap(({ parts: [second], score: added }): Heading[] => {
      if (overlap(first.terms[0].spelling, second.terms[0].spelling)) return [];
      // The second adds less where its texts have the first too.
      const shared = (second.texts.filter((text) => texts.has(text)).length + 0.5) / (second.texts.length + 2);
      const nounness = Math.sqrt(Math.min(first.nounness, second.nounness));
      return [{ parts: [first, second], score: PAIR.factor * nounness * (score + added * (1 - PAIR.shared * shared)) }];
    });
  });
  return bestFirst([...ranked, ...pairs]);
}
