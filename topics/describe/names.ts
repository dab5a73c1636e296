import { UNSPACED } from "../../corpus/text/folding.ts";
import { DESCRIPTION, NAMES } from "./constants.ts";

/** A word that could name a topic. */
export interface Candidate {
  spelling: string;
  merit: number;
}

/**
 * Two or three terms to name each topic, phrases first. The likelier topics choose first, and no name is another's or one
 * of those that are `taken`. A topic keeps a name that it is `given`, and one with no candidates is named by its anchor.
 */
export function chooseNames(
  candidates: Candidate[][],
  anchors: string[],
  taken: ReadonlySet<string | undefined>,
  given: (string | undefined)[] = [],
): string[] {
  const names = new Set(taken);
  return candidates.map((rivals, topic) => {
    if (given[topic] !== undefined) return given[topic];
    const ranked = rivals.map((rival) => ({ ...rival, merit: rival.merit * (isPhrase(rival) ? NAMES.phraseBonus : 1) }))
      .sort((a, b) => b.merit - a.merit);
    const terms: Candidate[] = [];
    for (const rival of ranked) {
      const length = [...terms, rival].reduce((total, { spelling }) => total + spelling.length + 2, -2);
      const isWanted = terms.length < NAMES.fewestTerms ||
        (terms.length < NAMES.mostTerms && length <= NAMES.length && rival.merit >= NAMES.leastMerit * terms[0].merit);
      if (isWanted && !terms.some((term) => overlap(term.spelling, rival.spelling))) terms.push(rival);
    }
    const spelt = terms.sort((a, b) => Number(isPhrase(b)) - Number(isPhrase(a))).map(({ spelling }) => spelling).join(
      ", ",
    );
    let name = spelt && !names.has(spelt.toLowerCase()) ? spelt : anchors[topic];
    while (names.has(name.toLowerCase())) name = `${name} (${topic})`;
    names.add(name.toLowerCase());
    return name;
  });
}

function isPhrase({ spelling }: Candidate): boolean {
  return spelling.includes(" ");
}

/** Whether one term would only repeat the other, as "film" does "film festival", and "economic" does "economy". */
function overlap(a: string, b: string): boolean {
  if (UNSPACED.test(a) && (a.includes(b) || b.includes(a))) return true;
  return a.split(" ").some((word) => b.split(" ").some((other) => word === other || areKin(word, other)));
}

/** Whether two words differ only in their endings. */
function areKin(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared >= DESCRIPTION.stemLength && Math.min(a.length, b.length) - shared <= 1 &&
    Math.max(a.length, b.length) - shared <= DESCRIPTION.stemLength;
}
