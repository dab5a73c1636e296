import { hasProse, type Note, someLineStarts, withoutLines } from "./removal.ts";

type Field = { name: string; value: string; start: number; end: number };

const FIELD = /^[ \t]{0,40}\*{0,2}([\p{L}][\p{L}\d-]{0,50}(?: \p{L}{1,12})?) ?(?::\*{0,2}(?=\s|$)|：|:(?=[^/\d]))/u;
const SENDER = /^(?:from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|보낸 사람)$/;
const SUBJECT = /^(?:subject|betreff|objet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|тема|主题|主旨|件名|제목)$/;
const PROTOCOL =
  /^(?:message-id|mime-version|content-(?:type|transfer-encoding|disposition)|return-path|newsgroups|nntp-posting-host|in-reply-to)$/;
const ROUTINE =
  /^(?:to|b?cc|date|sent(?: by)?|received|sender|path|xref|references|organi[sz]ation|lines|distribution|keywords|originator|expires|importance|attachments|an|gesendet|datum|à|envoyé|para|enviado(?: el)?|кому|отправлено|收件人|发送时间|[a-z]+(?:-[a-z\d]+)+)$/;
const ADDRESS = /\w@[\w-]{1,63}\.\w/;
const TIME = /\d:\d\d/;
const REPLY_PREFIX = /^(?:\s*(?:re|fwd?|aw|wg|tr|rv|sv|vs|enc|odp|回复|答复|转发)(?:\[\d+\])? ?[:：]){1,20}/i;
// ">5 days", ">= 3" and ">_<" quote nobody.
const QUOTE = /[ \t]{0,8}(?:(?:[|:] ?)?(?:>|&gt;)(?![=_.:]|[$€£]?\d)|[A-Z]{2,3}>[ >])/y;
const RULE = /^\s{0,40}(?:[-_=]{2}.{0,160}[-_=]{2}|-{5}.{0,160}|.{0,60} message:)\s*$/;
const REPLY_RULE =
  /[ \t]{0,40}[-_]{2,40} ?(?:original message|forwarded (?:message|by)|ursprüngliche nachricht|message d'origine|mensaje original)/iy;
const BOUNDARY = /^--[\w=+.'/-]{1,80}\s*$/;
const HEADER_SIGN = /[:：](?:(?<=(?:^|\n)[^\n:：]{1,60}.)[^\n]*\n(?:[ \t]|[^\n:：]{1,60}[:：])|(?<=content-type:))/i;

const isKnown = ({ name }: Field) => SENDER.test(name) || SUBJECT.test(name) || ROUTINE.test(name);

/** The run of `Name: value` lines from `start`, each with its continuation lines. */
function fieldsAt(lines: string[], start: number): Field[] {
  const fields: Field[] = [];
  for (let at = start; at < lines.length && lines[at].trim(); at++) {
    const [line, last, match] = [lines[at], fields.at(-1), FIELD.exec(lines[at])];
    const field = match && { name: match[1].toLowerCase(), value: line.slice(match[0].length), start: at, end: at + 1 };
    const indented = /^[ \t]/.test(line);
    if (field && (!last || !indented || isKnown(field))) fields.push(field);
    // An indented line under the last field may be the first paragraph, so it must look like part of a header.
    else if (
      last &&
      (indented
        ? /[@=;<]|\d:\d/.test(line) || /^\s*\S+:/.test(lines[at + 1] ?? "") || SUBJECT.test(last.name)
        : ADDRESS.test(line) && /^(?:to|cc)$/.test(last.name))
    ) {
      last.value += ` ${line.trim()}`;
      last.end++;
    } else break;
  }
  return fields;
}

/** Which of the fields are headers; none in a form or a dialogue. A MIME part's headers open no new message. */
function headersAmong(fields: Field[]): { headers: Field[]; subject?: Field; opensMessage: boolean } {
  const named = (names: RegExp) => fields.find(({ name }) => names.test(name));
  const [sender, subject, known] = [named(SENDER), named(SUBJECT), fields.filter(isKnown)];
  const timed = fields.some(({ value }) => TIME.test(value));
  const addressed = fields.filter(({ value }) => ADDRESS.test(value));
  const opensMessage = Boolean(
    subject ? sender ?? named(/^cc$/) : sender && addressed.includes(sender) && known.length > 1,
  );
  if (opensMessage || (named(PROTOCOL) && (known.length > 1 || /^\s*\w+\/\w/.test(known[0].value)))) {
    // A form may follow without a blank line, so a field of another name stays if it says something.
    const isHeader = (field: Field) =>
      isKnown(field) ||
      (field.start < known.at(-1)!.start &&
        (ADDRESS.test(field.value) || TIME.test(field.value) || field.value.trim().split(" ").length < 3));
    return { headers: fields.filter(isHeader), subject, opensMessage };
  }
  // Outlook in any other language: the sender, a time, the recipients, and the subject last.
  const isOutlook = fields.length >= 4 && fields.length <= 6 && timed && addressed[0] === fields[0] &&
    addressed.length > 1 && new Set(fields.map(({ name }) => name)).size === fields.length;
  return { headers: isOutlook ? fields : [], subject: isOutlook ? fields.at(-1) : undefined, opensMessage: isOutlook };
}

/** Drops quoted lines with their attributions, unless no prose would be left. */
function withoutQuotes(lines: string[], note: Note): string {
  const quoted = lines.map((line) => someLineStarts(line, QUOTE));
  const marks = [...quoted];
  const namesSource = (line = "") => line.length < 200 && (ADDRESS.test(line) || TIME.test(line));
  for (let index = 1; index < lines.length; index++) {
    if (!quoted[index] || quoted[index - 1]) continue;
    const above = index > 1 && !lines[index - 1].trim() ? index - 2 : index - 1;
    const line = lines[above].trim();
    // A longer line that names no address or time is the writer's own lead-in.
    if (!/[:：]$/.test(line) || !(namesSource(line) || (line.length < 60 && line.split(" ").length <= 6))) continue;
    marks[above] = true;
    // Long attributions wrap.
    if (
      namesSource(lines[above - 1]) && /<|\d:\d\d.*\d{4}|\d{4}.*\d:\d\d/.test(lines[above - 1]) &&
      !/[.!?]\s*$/.test(lines[above - 1])
    ) marks[above - 1] = true;
  }
  return withoutLines(lines, marks, "quoted-replies", note);
}

/** Drops headers but for the subject, and the earlier messages that a reply carries. */
export function withoutMail(text: string, note: Note): string {
  const mayBeMail = (text.includes(">") || text.includes("&gt;")) && someLineStarts(text, QUOTE) ||
    (text.includes(":") || text.includes("：")) && HEADER_SIGN.test(text) ||
    (text.includes("--") || text.includes("__")) && someLineStarts(text, REPLY_RULE);
  if (!mayBeMail) return text;
  const lines = text.split("\n");
  const subjects = new Set<string>();
  const body: string[] = [];
  let [ownWords, inMime] = [false, false];
  for (let at = 0; at < lines.length;) {
    const isRule = someLineStarts(lines[at], REPLY_RULE);
    const fields = isRule ? [] : fieldsAt(lines, at);
    const end = fields.at(-1)?.end ?? at + 1;
    const { headers, subject, opensMessage } = fields.length > 0
      ? headersAmong(fields)
      : { headers: [], opensMessage: isRule };
    if (headers.length > 0) {
      inMime ||= headers.some(({ name }) => name === "content-type");
      // The rule, boundary or mailbox line above is part of the header.
      while (
        body.length > 0 &&
        (!body.at(-1)!.trim() || [RULE, BOUNDARY, /^From \S+@/].some((line) => line.test(body.at(-1)!)))
      ) {
        body.pop();
      }
      note?.("mail-headers", lines.slice(headers[0].start, headers.at(-1)!.end).join("\n"));
    }
    const dropped = new Set(headers);
    const keep = (start: number, end: number) => {
      for (const line of lines.slice(start, end)) {
        if (inMime && BOUNDARY.test(line)) continue;
        body.push(line);
        ownWords ||= !RULE.test(line) && !someLineStarts(line, QUOTE) && !/:\s*$/.test(line.slice(-9)) &&
          hasProse(line);
      }
    };
    keep(at, isRule ? at : headers[0]?.start ?? end);
    if (opensMessage && ownWords) {
      note?.("quoted-replies", lines.slice(at).join("\n"));
      break;
    }
    if (subject && dropped.has(subject)) subjects.add(subject.value.replace(REPLY_PREFIX, "").trim());
    for (const field of fields) {
      if (field.start > headers[0]?.start && !dropped.has(field)) keep(field.start, field.end);
    }
    at = end;
  }
  return [...subjects, withoutQuotes(body, note)].join("\n");
}
