import { hasProse, type Note, someLineStarts, withoutLines } from "./removal.ts";

type Field = { name: string; value: string; start: number; end: number };

const FIELD =
  /^[ \t]{0,40}\*{0,2}(\p{L}[\p{L}\d]{0,30}(?:-[\p{L}\d.-]{1,50})?(?: \p{L}{1,12})?) ?(?::\*{0,2}(?=\s|$)|：|:(?=[^/\d]))/u;
const SENDER = /^(?:from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|보낸 사람)$/;
const SUBJECT = /^(?:subject|betreff|objet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|тема|主题|主旨|件名|제목)$/;
const PROTOCOL =
  /^(?:message-id|mime-version|content-(?:type|transfer-encoding|disposition)|return-path|newsgroups|nntp-posting-host|in-reply-to)$/;
const ROUTINE =
  /^(?:to|b?cc|date|sent(?: by)?|received|sender|path|xref|references|organi[sz]ation|lines|distribution|keywords|summary|originator|expires|importance|attachments|an|gesendet|datum|à|envoyé|para|enviado(?: el)?|кому|отправлено|收件人|发送时间)$/;
const EXTENSION =
  /^(?:x|list|content|nntp|mime|message|reply|return|in-reply|followup|thread|user|dkim|arc|delivered|received|authentication|article)-/;
const ADDRESS = /\w@[\w-]{1,63}\.\w/;
const TIME = /\d:\d\d/;
const REPLY_PREFIX = /^(?:\s*(?:re|fwd?|aw|wg|tr|rv|sv|vs|enc|odp|回复|答复|转发)(?:\[\d+\])? ?[:：]){1,20}/i;
// ">5 days", ">= 3" and ">_<" quote nobody.
const QUOTE = /[ \t]{0,8}(?:(?:[|:] ?)?(?:>|&gt;)(?![=_.:]|[$€£]?\d)|[A-Z]{2,3}>[ >])/y;
const RULE = /^\s{0,40}(?:[-_=]{2}.{0,160}[-_=]{2}|-{5}.{0,160}|[\d/: APM]{1,30}-{5,80}|.{0,60} message:)\s*$/;
const REPLY_RULE =
  /[ \t]{0,40}[-_]{2,40} ?(?:original message|forwarded (?:message|by)|ursprüngliche nachricht|message d'origine|mensaje original)/iy;
// Exports that drop line breaks leave the rule in the middle of a line.
const INLINE_RULE = /-{5}(?<![\n-]-{5}) ?[^-\d\n]{4,40}-{5} {0,9}[^\s:]{1,12} ?: /;
const BOUNDARY = /^--[\w=+.'/-]{1,80}\s*$/;
// At a colon: a field with another under it, a lone MIME header, or a quote by colons.
const COLON_SIGN = /.(?:(?<=(?:^|\n)[^\n:：]{0,60}.)[^\n]*\n(?:[ \t]|[^\n:：]{0,60}[:：])|(?<=content-type:))/iy;

const namesSource = (line = "") => line.length < 200 && (ADDRESS.test(line) || TIME.test(line));
const isKnown = ({ name }: Field) => [SENDER, SUBJECT, ROUTINE, EXTENSION].some((names) => names.test(name));

/** An indented line under the last field may be the first paragraph, so it must look like part of a header. */
function continues({ name }: Field, line: string, next = ""): boolean {
  if (/^[ \t]/.test(line)) return /[@=;<]|\d:\d/.test(line) || /^\s*\S+:/.test(next) || SUBJECT.test(name);
  return (name === "to" || name === "cc") && (/\w@\w/.test(line) || /^(?:cc|subject):/i.test(next));
}

/** The run of `Name: value` lines from `start`, each with its continuation lines. */
function fieldsAt(lines: string[], start: number): Field[] {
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

/** Drops quoted lines with their attributions, unless no prose would be left. */
function withoutQuotes(lines: string[], note: Note): string {
  // Some news readers quote with a colon, which counts from two lines on.
  const colon = lines.map((line) => /^:(?:\s|$)/.test(line));
  const quoted = lines.map((line, at) =>
    someLineStarts(line, QUOTE) || (colon[at] && (colon[at - 1] || colon[at + 1]))
  );
  const marks = [...quoted];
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

function mayBeMail(text: string): boolean {
  for (const colon of [":", "："]) {
    for (let at = text.indexOf(colon); at >= 0; at = text.indexOf(colon, at + 1)) {
      COLON_SIGN.lastIndex = at;
      if (COLON_SIGN.test(text)) return true;
    }
  }
  return ((text.includes(">") || text.includes("&gt;")) && someLineStarts(text, QUOTE)) ||
    ((text.includes("--") || text.includes("__")) && someLineStarts(text, REPLY_RULE));
}

function isOwn(line: string): boolean {
  return !RULE.test(line) && !someLineStarts(line, QUOTE) && !/:\s*$/.test(line.slice(-9)) && hasProse(line);
}

/** A rule, boundary or mailbox line belongs to the header under it. So do Lotus Notes' unlabelled sender and time. */
function leadsHeader(line: string, senderAbove: boolean): boolean {
  if (!line.trim() || RULE.test(line) || BOUNDARY.test(line) || /^From \S+@/.test(line)) return true;
  return senderAbove && line.length < 100 && /(?:\d:\d\d(?: [AP]M)?|@[\w .]{1,30})\s*$/.test(line);
}

/** Drops all that follows a rule and a header's name in the middle of a line, unless no prose would be left. */
export function withoutInlineReply(text: string, note: Note): string {
  const start = text.includes("-----") ? text.search(INLINE_RULE) : -1;
  if (start < 0 || !hasProse(text.slice(0, start))) return text;
  note?.("quoted-replies", text.slice(start));
  return text.slice(0, start);
}

/** Drops headers but for the subject, and the earlier messages that a reply carries. */
export function withoutMail(text: string, note: Note): string {
  if (!mayBeMail(text)) return text;
  const lines = text.split("\n");
  const subjects = new Set<string>();
  const body: string[] = [];
  let [firstOwnLine, inMime] = [Infinity, false];
  for (let at = 0; at < lines.length;) {
    const isRule = someLineStarts(lines[at], REPLY_RULE);
    const fields = isRule ? [] : fieldsAt(lines, at);
    const end = fields.at(-1)?.end ?? at + 1;
    const { headers, subject, opensMessage } = fields.length > 0
      ? headersAmong(fields)
      : { headers: [], opensMessage: isRule };
    const keep = (start: number, end: number) => {
      for (const line of lines.slice(start, end)) {
        if (inMime && BOUNDARY.test(line)) continue;
        if (firstOwnLine > body.length && isOwn(line)) firstOwnLine = body.length;
        body.push(line);
      }
    };
    // Fields just above a header may be headers of unknown names, so they must not make the message a quoted one.
    const runStart = body.length;
    keep(at, isRule ? at : headers[0]?.start ?? end);
    if (headers.length > 0) {
      inMime ||= headers.some(({ name }) => name === "content-type");
      const senderAbove = opensMessage && headers[0].name === "to" && !headers.some(({ name }) => SENDER.test(name));
      while (body.length > 0 && leadsHeader(body.at(-1)!, senderAbove)) body.pop();
      if (firstOwnLine >= body.length) firstOwnLine = Infinity;
      note?.("mail-headers", lines.slice(headers[0].start, headers.at(-1)!.end).join("\n"));
    }
    if (opensMessage && firstOwnLine < runStart) {
      note?.("quoted-replies", lines.slice(at).join("\n"));
      break;
    }
    const dropped = new Set(headers);
    if (subject && dropped.has(subject)) subjects.add(subject.value.replace(REPLY_PREFIX, "").trim());
    for (const field of fields) {
      if (field.start > headers[0]?.start && !dropped.has(field)) keep(field.start, field.end);
    }
    at = end;
  }
  return [...subjects, withoutQuotes(body, note)].join("\n");
}
