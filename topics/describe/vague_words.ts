/** English words that are too common to name a subject by, although they help to tell subjects apart. */
const VAGUE = new Set(
  `able back better big case day days feel find found good great guys help know little long look looks lot man men month
  months need needs new not old people please point pretty put right see set thank thanks thing things think time times
  today tonight tried try trying use used using want way week weeks year years`.split(/\s+/),
);

/** Whether a word or a phrase says little on its own. */
export function isVague(spelling: string): boolean {
  return spelling.split(" ").every((word) => VAGUE.has(word));
}
