// What starts a message in WhatsApp's export. The phone's locale writes the date, the time and any words beside them.

/** Marks of direction, which stand anywhere in a stamp. */
const MARKS = String.raw`[\u200e\u200f\u061c\u202a-\u202e]{0,3}`;
const DATE = String.raw`\p{Nd}{1,4}${MARKS}[-/.] ?\p{Nd}{1,2}${MARKS}[-/.] ?\p{Nd}{1,4}`;
/** As "PM", "p. m.", "klo" or "下午". */
const WORDS = String.raw`[\p{L}\p{M}\p{Zs}\p{Cf}.,،]`;
const TIME = String.raw`${WORDS}{1,16}\p{Nd}{1,2}(?:[:.]| h )\p{Nd}{2}`;
const SECONDS = String.raw`[:.]\p{Nd}{2}`;

/** An iPhone's stamp in brackets, Android's before a dash, and an old iPhone's before a colon. */
export const STAMP = [
  String.raw`${MARKS}\[${MARKS}(${DATE})(${TIME}(?:${SECONDS})?${WORDS}{0,16})\] `,
  String.raw`${MARKS}(${DATE})(${TIME}${WORDS}{0,16}?) [-–] `,
  String.raw`${MARKS}(${DATE})(${TIME}${SECONDS}${WORDS}{0,6}): `,
].join("|");

/** A notice, such as of a new subject, may have a colon too, but after a quotation mark. A log has levels there. */
export const SENDER = String
  .raw`(?!(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)((?:[^:"“„«\n]|["“][^:"”\n]{1,20}["”]){1,60}):(?: |(?=\n)|$)`;
