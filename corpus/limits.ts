import { KedgeError } from "./errors.ts";

/** The most that any fit takes, from the command line, the library or HTTP. */
export const LIMITS = {
  words: 1_000_000,
  documents: 20_000_000,
  nonZeros: 120_000_000,
  topics: 1024,
  /** Three arrays of this many doubles must fit in WebAssembly's 4 GiB. */
  wordsTimesTopics: 100_000_000,
  /** The refined method holds two arrays of this many singles. */
  documentsTimesTopics: 250_000_000,
  /** The full QR holds words × words doubles: 1.15 GB at this size. */
  fullQrWords: 12_000,
} as const;

export function checkLimit(found: number, limit: number, what: string, advice = ""): void {
  if (found > limit) throw new KedgeError("too-large", `Found ${found} ${what}, and the limit is ${limit}${advice}`);
}
