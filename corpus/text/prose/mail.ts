// A text may hold several messages. Only those that a reply quotes are dropped, and never one that is forwarded.
import { fieldsAt, headersAmong, SENDER } from "./headers.ts";
import { isAttribution, lineAbove, QUOTE, withoutQuotes } from "./quotations.ts";
import { hasProse, type Note, someLineStarts } from "./removal.ts";
import { maySign, withoutSignature } from "./signatures.ts";

interface Message {
  /** Where it starts among the lines of the text. */
  start: number;
  /** Its rule and headers, but for the subject. */
  header: string[];
  subject?: string;
  body: string[];
  /** Whether it is forwarded, or has what only a whole message has, such as its id. */
  standsAlone: boolean;
}

const REPLY = "re|aw|sv|odp|回复|答复";
const prefix = (names: string) => new RegExp(`^(?:\\s*(?:${names})(?:\\[\\d+\\])? ?[:：]){1,20}`, "i");
const PREFIX = { reply: prefix(REPLY), any: prefix(`${REPLY}|fwd?|wg|tr|rv|vs|enc|转发`) };

const ORIGINAL = /original message|ursprüngliche nachricht|message d'origine|mensaje original|исходное сообщение/i;
const FORWARDED =
  /forwarded (?:message|by)|weitergeleitete|transféré|réexpédié|reenviado|inoltrato|encaminhada|doorgestuurd|ересылаемое/i;
const RULE = /^\s{0,40}(?:[-_=]{2}.{0,160}[-_=]{2}|-{5}.{0,160}|[\d/: APM]{1,30}-{5,80}|.{0,60} message:)\s*$/;
const REPLY_RULE = new RegExp(`[ \\t]{0,40}[-_]{2,40} ?(?:${ORIGINAL.source})`, "iy");
const FORWARD_RULE = new RegExp(
  `(?:> )?[ \\t]{0,40}(?:[-_]{2,40}[^\\n]{0,14}(?:${FORWARDED.source})|(?:begin|anfang|début|in[ií][cz]io) [^\\n]{0,14}(?:${FORWARDED.source})[^\\n]{0,14}:\\r?(?:\\n|$))`,
  "iy",
);
// Exports that drop line breaks leave the rule in the middle of a line.
const INLINE_RULE = new RegExp(`-{5}(?<![\\n-]-{5}) ?(?:${ORIGINAL.source}) ?-{5} {0,9}[^\\s:]{1,12} ?: `, "i");
const BOUNDARY = /^--[\w=+.'/-]{1,80}\s*$/;
const MAILBOX_LINE = /^From \S+@/;
// At a colon: a field with another under it, a lone MIME header, or a quote by colons.
const COLON_SIGN = /.(?:(?<=(?:^|\n)[^\n:：]{0,60}.)[^\n]*\n(?:[ \t]|[^\n:：]{0,60}[:：])|(?<=content-type:))/iy;

/** Outlook forwards and replies in one form. What tells them apart is a note that says little, or points to what follows. */
const COVER_NOTE = {
  words: 12,
  pointer:
    /\b(?:fyi|fwd|below|forward(?:ing|ed)|pass(?:ing)? (?:this|it) (?:on|along)|siehe unten|anbei|ci-dessous|abajo|abaixo)\b|ниже/i,
};

function isCoverNote(text: string): boolean {
  // Two characters of an unspaced script make about a word.
  const words = text.slice(0, 2000).match(/[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g)?.length ?? 0;
  return words < COVER_NOTE.words || COVER_NOTE.pointer.test(text);
}

function mayBeMail(text: string): boolean {
  for (const colon of [":", "："]) {
    for (let at = text.indexOf(colon); at >= 0; at = text.indexOf(colon, at + 1)) {
      COLON_SIGN.lastIndex = at;
      if (COLON_SIGN.test(text)) return true;
    }
  }
  return ((text.includes(">") || text.includes("&gt;")) && someLineStarts(text, QUOTE)) ||
    ((text.includes("--") || text.includes("__")) &&
      (someLineStarts(text, REPLY_RULE) || someLineStarts(text, FORWARD_RULE))) ||
    maySign(text);
}

function isOwn(line: string): boolean {
  return !RULE.test(line) && !someLineStarts(line, QUOTE) && !/:\s*$/.test(line.slice(-9)) && hasProse(line);
}

/** A rule, boundary or mailbox line belongs to the header under it. So do Lotus Notes' unlabelled sender and time. */
function leadsHeader(line: string, senderAbove: boolean): boolean {
  if (!line.trim() || RULE.test(line) || BOUNDARY.test(line) || MAILBOX_LINE.test(line)) return true;
  return senderAbove && line.length < 100 && /(?:\d:\d\d(?: [AP]M)?|@[\w .]{1,30})\s*$/.test(line);
}

/** Drops all that follows a reply's rule and a header's name in the middle of a line. */
export function withoutInlineReply(text: string, note: Note): string {
  const start = text.includes("-----") ? text.search(INLINE_RULE) : -1;
  if (start < 0 || isCoverNote(text.slice(0, start))) return text;
  note?.("quoted-replies", text.slice(start));
  return text.slice(0, start);
}

/** Drops headers but for the subject, signatures, and the earlier messages that a reply carries. */
export function withoutMail(text: string, note: Note): string {
  if (!mayBeMail(text)) return text;
  const lines = text.split("\n");
  const messages = splitMessages(lines);
  const isQuoted = findQuoted(messages);
  const subjects = new Set<string>();
  const bodies: string[] = [];
  messages.forEach((message, at) => {
    const { start, header, subject, body } = message;
    if (isQuoted[at]) return note?.("quoted-replies", lines.slice(start, messages[at + 1]?.start).join("\n"));
    if (header.length > 0) note?.("mail-headers", header.join("\n"));
    if (subject !== undefined) subjects.add(threadOf(message)!);
    if (body.length > 0) bodies.push(withoutSignature(withoutQuotes(body, note), note));
  });
  return [...subjects, ...bodies].join("\n");
}

function threadOf({ subject }: Message): string | undefined {
  return subject?.replace(PREFIX.any, "").trim();
}

/** For each message, whether the one above is a reply to it. A text with no headers of its own must head one thread. */
function findQuoted(messages: Message[]): boolean[] {
  const isMarkedReply = ({ subject = "" }: Message): boolean => PREFIX.reply.test(subject);
  const threads = new Set(messages.map(threadOf).filter((thread) => thread !== undefined));
  const isThread = threads.size <= 1 &&
    messages.slice(1, -1).every((message) => message.subject === undefined || isMarkedReply(message));
  /** Where a thread's first message has come, its replies follow it, and do not quote each other. */
  const begun = new Set<string | undefined>();
  return messages.map((message, at) => {
    const [above, thread] = [messages[at - 1], threadOf(message)];
    if (!above) return false;
    if (above.subject !== undefined && !isMarkedReply(above)) begun.add(threadOf(above));
    if (message.standsAlone || begun.has(thread)) return false;
    return above.subject === undefined
      ? isThread && ((at > 1 && !above.standsAlone) || !isCoverNote(withoutSignature(above.body.join("\n"), undefined)))
      : isMarkedReply(above) && (thread ?? threadOf(above)) === threadOf(above) && above.body.some(isOwn);
  });
}

/** Apple's and others' forwards are quoted with `>`, which is taken off `lines` here. */
function splitMessages(lines: string[]): Message[] {
  const messages: Message[] = [];
  let [message, hasOwn, hasHeaders, inMime] = [undefined as unknown as Message, false, false, false];
  const open = (start: number, standsAlone: boolean): void => {
    messages.push(message = { start, header: [], body: [], standsAlone });
    hasOwn = hasHeaders = false;
  };
  const keep = (start: number, end: number): void => {
    for (const line of lines.slice(start, end)) if (!inMime || !BOUNDARY.test(line)) message.body.push(line);
  };
  open(0, false);
  for (let at = 0, end; at < lines.length; at = end) {
    end = at + 1;
    const above = lines[lineAbove(lines, at)] ?? "";
    const isForward = someLineStarts(lines[at], FORWARD_RULE) &&
      !(lines[at].startsWith(">") && (above.startsWith(">") || isAttribution(above)));
    if (isForward || someLineStarts(lines[at], REPLY_RULE)) {
      open(at, isForward);
      message.header.push(lines[at]);
      for (let next = end + Number(!lines[end]?.trim()); isForward && lines[next]?.startsWith(">"); next++) {
        lines[next] = lines[next].replace(/^> ?/, "");
      }
      continue;
    }
    const fields = fieldsAt(lines, at);
    end = fields.at(-1)?.end ?? end;
    const { headers, subject, opensMessage } = fields.length > 0 ? headersAmong(fields) : { headers: [] };
    if (headers.length === 0) {
      keep(at, end);
      hasOwn ||= lines.slice(at, end).some(isOwn);
      continue;
    }
    inMime ||= headers.some(({ name }) => name === "content-type");
    const senderAbove = opensMessage && headers[0].name === "to" && !headers.some(({ name }) => SENDER.test(name));
    const lead: string[] = [];
    while (message.body.length > 0 && leadsHeader(message.body.at(-1)!, !!senderAbove)) lead.push(message.body.pop()!);
    if (opensMessage && (hasHeaders || (hasOwn && message.body.some(isOwn)))) open(at - lead.length, false);
    hasHeaders ||= !!opensMessage;
    // A rule with other words than a reply's is likely a forward's, in another language.
    message.standsAlone ||= headers.some(({ name }) => name === "message-id") ||
      lead.some((line) => MAILBOX_LINE.test(line) || (RULE.test(line) && hasProse(line)));
    for (const line of lead.reverse()) message.header.push(line);
    const dropped = new Set(headers);
    for (const field of fields) {
      if (!dropped.has(field)) keep(field.start, field.end);
      else if (field === subject) message.subject = subject.value;
      else for (const line of lines.slice(field.start, field.end)) message.header.push(line);
    }
  }
  return messages;
}
