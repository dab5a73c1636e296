/** The signed 32-bit number that follows `state`, by Marsaglia's xorshift. From a fixed start, results repeat. */
export function xorshift(state: number): number {
  state ^= state << 13;
  state ^= state >>> 17;
  return state ^ state << 5;
}
