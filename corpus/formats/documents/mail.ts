// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import PostalMime, { type Email } from "npm:postal-mime@4.2.1";
import { damagedFile, KedgeError, NestingError, plural } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import type { FileBytes } from "../../bytes/file_bytes.ts";
import { joinBytes, latin1 } from "../../bytes/pieces.ts";
import { detach } from "../../text/folding.ts";
import { withoutHtml } from "../../text/prose/markup.ts";
import { type Content, folderField, type Reader, type Reading } from "../reading.ts";
import { Records } from "../records.ts";

const MAIL_HEADERS = /^(?:from|to|subject|date|received|message-id|mime-version|content-type)$/;
const ENCRYPTED = /^(?:multipart\/encrypted|application\/(?:x-)?pkcs7-mime(?!.*signed-data))/i;
/** The line above each message of an mbox: a sender, and a time. */
const FROM_LINE = /^From \S.*\d:\d\d/;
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
  const records = messageRecords(reading);
  records.add({ ...message, id: reading.path, ...folderField(reading) }, "its message");
  return contentOf(records, reading);
};

/** A mailbox, one message at a time. Each has its Message-ID as its id. */
export const readMbox: Reader = async (bytes, reading) => {
  const { name, warnings } = reading;
  const records = messageRecords(reading);
  const faults: KedgeError[] = [];
  let [count, cut] = [0, 0];
  for await (const raw of splitMailbox(bytes, reading)) {
    await reading.checkpoint();
    try {
      const { message, isCut } = await parseMessage(raw, `message ${++count} of ${name}`, reading);
      records.add({ ...message, ...folderField(reading) }, `message ${count}`, message.text.length);
      cut += Number(isCut);
    } catch (error) {
      const isOfMessage = error instanceof NestingError ||
        (error instanceof KedgeError && error.code.endsWith("-file"));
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
  return contentOf(records, reading);
};

/** Messages are records, so that `textColumn` can add their subjects to their text. */
function messageRecords(reading: Reading): Records {
  const { textColumn = "text", idColumn = "id" } = reading.options;
  return new Records({ ...reading, options: { textColumn, idColumn } });
}

function contentOf(records: Records, { options }: Reading): Content {
  const content = records.end();
  return options.textColumn === undefined ? {} : content;
}

async function parseMessage(
  given: Uint8Array,
  name: string,
  { limits }: Reading,
): Promise<{ message: Message; isCut: boolean }> {
  const raw = withNewlines(given, given).subarray(MARK.test(latin1(given.subarray(0, 3))) ? 3 : 0);
  let email: Email;
  try {
    email = await PostalMime.parse(raw, { maxNestingDepth: limits.nesting });
  } catch (error) {
    if ((error as { code?: string }).code === "EMAXNESTINGDEPTH") throw new NestingError(name, limits.nesting);
    throw damagedFile(name, "mail message", error);
  }
  const header = (wanted: string): string => email.headers.find(({ key }) => key === wanted)?.value ?? "";
  if (!email.headers.some(({ key }) => MAIL_HEADERS.test(key))) {
    throw damagedFile(name, "mail message", new Error("it has none of the usual headers"));
  }
  const type = header("content-type");
  if (ENCRYPTED.test(type)) throw new KedgeError("locked-file", `${name} is locked with a key; save a decrypted copy`);
  const text = email.text?.trim() || withoutHtml(email.html ?? "", undefined).trim();
  checkLimit(text.length, limits.lineLength, `characters in ${name}`);
  const boundary = /^multipart\/.*\bboundary\s*=\s*"?([^";]+)/is.exec(type)?.[1].trim();
  return {
    message: {
      id: email.messageId?.replace(/^<|>$/g, ""),
      sender: detach(email.from?.address?.toLowerCase() || email.from?.name || ""),
      date: localDate(header("date")),
      subject: detach(email.subject ?? ""),
      text: text.replace(/\r\n?/g, "\n").replaceAll("\0", ""),
    },
    isCut: boundary !== undefined && !latin1(raw.subarray(-8192)).includes(`--${boundary}--`),
  };
}

/** Old Macs end a line with a return alone. `head` is the start of the file. */
function withNewlines(bytes: Uint8Array, head: Uint8Array): Uint8Array {
  return head.includes(NEWLINE) ? bytes : bytes.map((byte) => byte === 13 ? NEWLINE : byte);
}

/** In ISO 8601, by the sender's clock, so that a message stays on the day on which it was written. */
function localDate(written: string): string {
  const [, clock, hours, minutes] =
    /^(.*\d{4}.* \d\d?:\d\d(?::\d\d)?)(?: ?([+-]\d\d)(\d\d))?/.exec(written.slice(0, 80)) ?? [];
  const date = clock && new Date(`${clock} GMT`).toJSON()?.slice(0, 19);
  return date ? date + (hours ? `${hours}:${minutes}` : "") : detach(written);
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
      const line = latin1(block.subarray(start, Math.min(end, start + 200))).replace(MARK, "");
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

/** A file in pieces that end where a line does. */
async function* wholeLines(bytes: FileBytes, longest: number): AsyncGenerator<Uint8Array> {
  let [rest, length]: [Uint8Array[], number] = [[], 0];
  for (let given; (given = await bytes.next());) {
    const piece = withNewlines(given, bytes.head);
    const end = piece.lastIndexOf(NEWLINE) + 1;
    if (end > 0) yield joinBytes([...rest.splice(0), piece.subarray(0, end)]);
    rest.push(piece.subarray(end));
    checkLimit(
      length = (end > 0 ? 0 : length) + piece.length - end,
      longest,
      `bytes or more on a line of ${bytes.name}`,
    );
  }
  yield joinBytes(rest);
}
