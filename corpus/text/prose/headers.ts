// Which `Name: value` lines are the headers of a message, and not a form or a dialogue.

export type Field = { name: string; value: string; start: number; end: number };

const FIELD =
  /^[ \t]{0,40}\*{0,2}(\p{L}[\p{L}\d]{0,30}(?:-[\p{L}\d.-]{1,50})?(?: \p{L}{1,12})?) ?(?::\*{0,2}(?=\s|$)|：|:(?=[^/\d]))/u;
export const SENDER = /^(?:from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|보낸 사람)$/;
const SUBJECT = /^(?:subject|betreff|objet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|тема|主题|主旨|件名|제목)$/;
const PROTOCOL =
  /^(?:message-id|mime-version|content-(?:type|transfer-encoding|disposition)|return-path|newsgroups|nntp-posting-host|in-reply-to)$/;
const ROUTINE =
  /^(?:to|b?cc|date|sent(?: by)?|received|sender|path|xref|references|organi[sz]ation|lines|distribution|originator|expires|importance|attachments|an|gesendet|datum|à|envoyé|para|enviado(?: el)?|кому|отправлено|收件人|发送时间)$/;
const EXTENSION =
  /^(?:x|list|content|nntp|mime|message|reply|return|in-reply|followup|thread|user|dkim|arc|delivered|received|authentication|article)-/;
export const ADDRESS = /\w@[\w-]{1,63}\.\w/;
const TIME = /\d:\d\d/;

export const namesSource = (line = "") => line.length < 200 && (ADDRESS.test(line) || TIME.test(line));
const isKnown = ({ name }: Field) => [SENDER, SUBJECT, ROUTINE, EXTENSION].some((names) => names.test(name));

/** An indented line under the last field may be the first paragraph, so it must look like part of a header. */
function continues({ name }: Field, line: string, next = ""): boolean {
  if (/^[ \t]/.test(line)) return /[@=;<]|\d:\d/.test(line) || /^\s*\S+:/.test(next) || SUBJECT.test(name);
  return (name === "to" || name === "cc") && (/\w@\w/.test(line) || /^(?:cc|subject):/i.test(next));
}

/** The run of `Name: value` lines from `start`, each with its continuation lines. */
export function fieldsAt(lines: string[], start: number): Field[] {
  const fields: Field[] = [];
  for (let at = start; at < lines.length && lines[at].trim(); at++) {
    const [line, last, match] = [lines[at], fields.at(-1), FIELD.exec(lines[at])];
    const field = match && { name: match[1].toLowerCase(), value: line.slice(match[0].length), start: at, end: at + 1 };
    if (field && (!last || !/^[ \t]/.test(line) || isKnown(field))) fields.push(field);
    else if (last && continues(last, line, lines[at + 1])) {
      last.value += ` ${line.trim()}`;
      last.end++;
    } else break;
  }
  return fields;
}

/** Which of the fields are headers; none in a form or a dialogue. A MIME part's headers open no new message. */
export function headersAmong(fields: Field[]): { headers: Field[]; subject?: Field; opensMessage: boolean } {
  const named = (names: RegExp) => fields.find(({ name }) => names.test(name));
  const [sender, subject, known] = [named(SENDER), named(SUBJECT), fields.filter(isKnown)];
  const timed = fields.some(({ value }) => TIME.test(value));
  const addressed = fields.filter(({ value }) => ADDRESS.test(value));
  const opensMessage = Boolean(
    subject ? sender ?? named(/^cc$/) : sender && addressed.includes(sender) && known.length > 1,
  );
  if (opensMessage || (named(PROTOCOL) && (known.length > 1 || /^\s*\w+\/\w/.test(known[0].value)))) {
    // A form may follow without a blank line, so a field of another name stays if it says something.
    const isAmong = ({ name, start }: Field) =>
      name.includes("-") || (start > known[0].start && start < known.at(-1)!.start);
    const isTerse = ({ value }: Field) => namesSource(value) || value.trim().split(" ").length < 3;
    const isHeader = (field: Field) => isKnown(field) || (isAmong(field) && isTerse(field));
    return { headers: fields.filter(isHeader), subject, opensMessage };
  }
  // Outlook in any other language: the sender, a time, the recipients, and the subject last.
  const isOutlook = fields.length >= 4 && fields.length <= 6 && timed && addressed[0] === fields[0] &&
    addressed.length > 1 && new Set(fields.map(({ name }) => name)).size === fields.length;
  return { headers: isOutlook ? fields : [], subject: isOutlook ? fields.at(-1) : undefined, opensMessage: isOutlook };
}
