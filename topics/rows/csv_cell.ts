/** What a spreadsheet would run as a formula. A signed number is none. */
const FORMULA = /^(?![+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/i;
/** A semicolon and a tab are among these, or a spreadsheet that splits on those would find a formula in the cell. */
const NEEDS_QUOTES = /[",;\t\r\n\ufeff]|^\s|\s$/;

/** A cell's text as it is, behind an apostrophe only where a spreadsheet would run it. Quotes do not prevent that. */
export function csvCell(text: string): string {
  const guard = FORMULA.test(text) ? "'" : "";
  return guard || NEEDS_QUOTES.test(text) ? `"${guard}${text.replaceAll('"', '""')}"` : text;
}
