// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import PostalMime, { type Email } from "npm:postal-mime@4.2.1";
import { damagedFile, KedgeError, NestingError, plural } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import type { FileBytes } from "../../bytes/file_bytes.ts";
import { joinBytes, latin1 } from "../../bytes/pieces.ts";
import { detach } from "../../text/folding.ts";
import { withoutHtml } from "../../text/prose/markup.ts";
import type { Reader, Reading } from "../reading.ts";
import { namedRecords } from "../records.ts";
import { signedContent, withoutArmour, withWebCharsets } from "./mail_encodings.ts";

const MAIL_HEADERS = /^(?:from|to|subject|date|received|message-id|mime-version|content-type)$/;
const S_MIME = /^application\/(?:x-)?pkcs7-mime/i;
/** The line above each message of an mbox has a sender, a time and a year, or nothing, and a header below it. */
const FROM_LINE = /^From (?:(?=.*\d{4})\S.*\d:\d\d.*)?\r?\n>?[\w-]+:/;
const LOOKAHEAD = 300;
const DATE = /(\d\d?)[ -]{1,9}([a-z]{3})[a-z]{0,6}[ -]{1,9}(\d{2,4}),? {1,9}(\d\d?:\d\d(?::\d\d)?)/i;
/** The zones that RFC 5322 has names for, in its section 4.3. */
const ZONES: Record<string, string> = {
  UT: "+00",
  GMT: "+00",
  EDT: "-04",
  EST: "-05",
  CDT: "-05",
  CST: "-06",
  MDT: "-06",
  MST: "-07",
  PDT: "-07",
  PST: "-08",
};
/** Notepad may put this before a file that it saves. */
const MARK = /^\xef\xbb\xbf/;
const NEWLINE = 10;

/** Its fields are in the order of a table's columns. */
interface Message {
  id?: string;
  sender: string;
  date: string;
  subject: string;
  text: string;
}

/** One message. Its id is its path. */
export const readEml: Reader = async (bytes, reading) => {
  const { message, isCut } = await parseMessage(await bytes.whole(), reading.name, reading);
  if (isCut) {
    reading.warnings.push({
      code: "partly-read",
      message: `${reading.name} breaks off; some of its text may be missing`,
    });
  }
  const records = namedRecords(reading);
  records.add({ ...message, id: reading.path });
  return records.end();
};

/** A mailbox, one message at a time. Each has its Message-ID as its id. */
export const readMbox: Reader = async (bytes, reading) => {
  const { name, warnings } = reading;
  const records = namedRecords(reading);
  const faults: KedgeError[] = [];
  let [count, cut] = [0, 0];
  for await (const raw of splitMailbox(bytes, reading)) {
    await reading.checkpoint();
    try {
      const { message, isCut } = await parseMessage(raw, `message ${++count} of ${name}`, reading);
      records.add({ ...message });
      cut += Number(isCut);
    } catch (error) {
      const isOfMessage = error instanceof NestingError ||
        (error instanceof KedgeError && /-file$|^unknown-format$/.test(error.code));
      if (!isOfMessage) throw error;
      faults.push(error);
    }
  }
  if (count > 0 && faults.length === count) throw faults[0];
  if (faults.length > 0) {
    const message = `Passed over ${plural(faults.length, "message")}. The first: ${faults[0].message}`;
    warnings.push({ code: "unreadable-messages", message });
  }
  if (cut > 0) warnings.push({ code: "partly-read", message: `${name} breaks off in ${plural(cut, "message")}` });
  return records.end();
};

async function parseMessage(
  given: Uint8Array,
  name: string,
  { limits }: Reading,
): Promise<{ message: Message; isCut: boolean }> {
  const raw = withNewlines(given, given).subarray(MARK.test(latin1(given.subarray(0, 3))) ? 3 : 0);
  const { email, text: body } = await parseMime(raw, name, limits.nesting);
  const header = (wanted: string): string => email.headers.find(({ key }) => key === wanted)?.value ?? "";
  if (!email.headers.some(({ key }) => MAIL_HEADERS.test(key))) {
    throw damagedFile(name, "mail message", new Error("it has none of the usual headers"));
  }
  const type = header("content-type");
  let text = body;
  if (S_MIME.test(type) || /^multipart\/encrypted/i.test(type)) {
    const signed = signedContent(new Uint8Array(email.attachments[0]?.content as ArrayBuffer ?? 0));
    if (!signed) throw new KedgeError("locked-file", `${name} is locked with a key; save a decrypted copy`);
    text = (await parseMime(joinBytes(signed), name, limits.nesting)).text;
  }
  checkLimit(text.length, limits.lineLength, `characters in ${name}`);
  const boundary = /^multipart\/.*\bboundary\s*=\s*"?([^";]+)/is.exec(type)?.[1].trim();
  return {
    message: {
      id: email.messageId?.replace(/^<|>$/g, ""),
      sender: detach(email.from?.address?.toLowerCase() || email.from?.name || ""),
      date: localDate(header("date")),
      subject: detach(email.subject ?? ""),
      text: withoutArmour(text.replace(/\r\n?/g, "\n").replaceAll("\0", "")),
    },
    isCut: boundary !== undefined && !latin1(raw.subarray(-8192)).includes(`--${boundary}--`),
  };
}

async function parseMime(given: Uint8Array, name: string, nesting: number): Promise<{ email: Email; text: string }> {
  const { raw, mend, unread } = withWebCharsets(given);
  let email: Email;
  try {
    email = await PostalMime.parse(raw, { maxNestingDepth: nesting });
  } catch (error) {
    if ((error as { code?: string }).code === "EMAXNESTINGDEPTH") throw new NestingError(name, nesting);
    throw damagedFile(name, "mail message", error);
  }
  const text = mend(email.text ?? "").trim() || withoutHtml(mend(email.html ?? ""), undefined).trim();
  if (unread && /[^\s!-~]/.test(text)) {
    throw new KedgeError(
      "unknown-format",
      `${name} is in the charset ${unread}, which Kedge does not read; save it as UTF-8`,
    );
  }
  return { email, text };
}

/** Old Macs end a line with a return alone. `head` is the start of the file. */
function withNewlines(bytes: Uint8Array, head: Uint8Array): Uint8Array {
  return head.includes(NEWLINE) ? bytes : bytes.map((byte) => byte === 13 ? NEWLINE : byte);
}

/** In ISO 8601, by the sender's clock, so that a message stays on the day on which it was written. */
function localDate(written: string): string {
  // With the year in full, which two digits put between 1950 and 2049, and three after 1900.
  const full = written.slice(0, 80).replace(DATE, (_, day, month, year, time) => {
    const century = year.length === 4 ? 0 : year.length === 2 && year < 50 ? 2000 : 1900;
    return `${day} ${month} ${century + Number(year)} ${time}`;
  });
  const [, clock, hours, minutes = "00", zone] =
    /^(.*\d{4}.* \d\d?:\d\d(?::\d\d)?(?: [AP]M)?)(?: ?(?:GMT|UTC)?([+-]\d\d):?(\d\d)| ([A-Z]{2,3})\b)?/.exec(full) ??
      [];
  const date = clock && new Date(`${clock} GMT`).toJSON()?.slice(0, 19);
  const offset = hours ?? ZONES[zone];
  return date ? date + (offset ? `${offset}:${minutes}` : "") : detach(written);
}

/** The messages, without their From lines, and with the > gone that guards such a line in a body. */
async function* splitMailbox(bytes: FileBytes, { name, limits }: Reading): AsyncGenerator<Uint8Array> {
  let message: Uint8Array[] | undefined;
  let size = 0;
  for await (const block of wholeLines(bytes, limits.wholeFileLength)) {
    let copied = 0;
    for (let start = 0, end; start < block.length; start = end) {
      end = block.indexOf(NEWLINE, start) + 1 || block.length;
      // Within a message, only a line that starts with F or > can matter.
      if (message && block[start] !== 70 && block[start] !== 62) continue;
      const line = latin1(block.subarray(start, message ? start + LOOKAHEAD : Math.min(end, start + LOOKAHEAD)))
        .replace(MARK, "");
      const isFirst = !message && line.startsWith("From ");
      if (!message && !isFirst && /\S/.test(line)) {
        throw damagedFile(name, "mbox", new Error('it does not start with a "From " line'));
      }
      if (isFirst || FROM_LINE.test(line)) {
        if (message) yield joinBytes([...message, block.subarray(copied, start)]);
        [message, copied, size] = [[], end, 0];
      } else if (/^>+From /.test(line)) {
        message!.push(block.subarray(copied, start));
        copied = start + 1;
      }
    }
    message?.push(block.subarray(copied));
    checkLimit(size += block.length - copied, limits.wholeFileLength, `bytes or more in a message of ${name}`);
  }
  if (message) yield joinBytes(message);
}

/** A file in pieces that end where a line does, but not one that may be a From line, which the next must confirm. */
async function* wholeLines(bytes: FileBytes, longest: number): AsyncGenerator<Uint8Array> {
  let [rest, length]: [Uint8Array[], number] = [[], 0];
  for (let given; (given = await bytes.next());) {
    const piece = withNewlines(given, bytes.head);
    const end = piece.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = joinBytes([...rest.splice(0), piece.subarray(0, end)]);
      const last = lines.subarray(0, -1).lastIndexOf(NEWLINE) + 1;
      const cut = lines.length - last < LOOKAHEAD && latin1(lines.subarray(last, last + 5)) === "From "
        ? last
        : lines.length;
      yield lines.subarray(0, cut);
      rest.push(lines.subarray(cut));
    }
    rest.push(piece.subarray(end));
    checkLimit(
      length = (end > 0 ? 0 : length) + piece.length - end,
      longest,
      `bytes or more on a line of ${bytes.name}`,
    );
  }
  yield joinBytes(rest);
}
