// A mix of letters and digits may name a product, or be somebody's password or account. Models are passed around, so it
// is a word only if many documents have it.
import { hashDocuments } from "../repeats/hashing.ts";
import { withHashes } from "../repeats/repeats.ts";
import { eachPlace, findTokens, FLAG_BITS, type Scanned } from "../scanning/tokens.ts";

/** In so many different documents, or in half of a corpus that is too small for that. */
const FEWEST_DOCUMENTS = 10;
/** With six digits it could be a phone, card or account number, however many documents have it. 0x starts an error's code. */
const ACCOUNT = /^(?!0x)(?:\D*\d){6}/;

export function isCode(word: string): boolean {
  return /\d/.test(word) && !word.includes(" ");
}

export function isAccountNumber(word: string): boolean {
  return ACCOUNT.test(word);
}

/** The codes that are words. `bare` takes a run's possessive off. */
export function findCodes(scanned: Scanned, bare: (run: string) => string): string[] {
  const { tokens, ends, runs } = scanned;
  const holders = new Map<string, Set<number>>();
  const [byRun, isWanted] = [new Map<number, Set<number>>(), new Uint8Array(runs.length)];
  runs.forEach((run, number) => {
    if (!isCode(run) || isAccountNumber(run) || scanned.isGiven(number)) return;
    byRun.set(number, holders.get(bare(run)) ?? holders.set(bare(run), new Set()).get(bare(run))!);
    isWanted[number] = 1;
  });
  if (holders.size === 0) return [];
  const [fewest, hashes] = [Math.min(FEWEST_DOCUMENTS, ends.length / 2), hashDocuments(withHashes(scanned))];
  eachPlace(findTokens(scanned, 0, isWanted), ends, (at, document) => {
    const texts = byRun.get(tokens[at] >> FLAG_BITS)!;
    if (texts.size < fewest) texts.add(hashes[document]);
  });
  return [...holders].flatMap(([code, { size }]) => size >= fewest ? code : []).sort();
}
