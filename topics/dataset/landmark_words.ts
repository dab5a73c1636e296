// In a vocabulary, a landmark is spelt with a character that Unicode keeps for a program's own use.
const MARK = "\ufdd0";

export function landmarkWord(level: number, row: number): string {
  return `${MARK}${level}.${row}`;
}

export function isLandmark(word: string): boolean {
  return word.startsWith(MARK);
}
