import { type Note, someLineStarts } from "./removal.ts";

const ENCODED_WORD = /=\?([\w-]{1,20})\?([bq])\?([^?\s]{0,400})\?=(?:\s{1,20}(?==\?))?/gi;
// The header, a character in UTF-8, an escaped space at a line's end, or a full line with a soft break.
const QUOTED_PRINTABLE =
  /encoding: quoted-printable|=(?:[CD][\dA-F]|E[\dA-F]=[89AB][\dA-F])=[89AB][\dA-F]|=20(?<!\w=20)\r?\n|=3D["']|=(?<= [^\n]{0,70}[^\n=]=)(?<=[^\n]{68})\r?\n\S|=(?<= [a-z]{1,30}=)\r?\n[a-z]/;
const ARMOUR_SIGN = /begin [0-7]{3}|-----BEGIN |M[!-`]{8}|[\da-fA-F]{2,16}:? {1,3}[\da-fA-F]{2,4} /y;
const HEX_DUMP =
  /^(?:[\da-f]{4,16}:? {1,3}(?:[\da-f]{4} ){5}|(?:[\da-f]{4,16}:? {1,3})?(?:[\da-f]{2} {1,2}){7}[\da-f]{2}\b)/i;
const SHORTEST_BLOB = 32;
const BLOB = /data:[\w/+.;=-]{1,80};base64,[\w+/=]*|(?<![\w+/-])[\w+/-]{32}[\w+/-]*={0,2}/g;
const HASH = /^(?:0x)?(?=.*\d)[\da-f-]+$/i;

/** Decodes a string of bytes. What is not valid in `charset` is lost, so `note` is told how that was `written`. */
function decoderFor(charset: string, note: Note): (bytes: string, written: string) => string {
  let decoder: TextDecoder | undefined;
  try {
    decoder = new TextDecoder(charset);
  } catch {
    // Nothing is valid in a charset that does not exist.
  }
  return (bytes, written) => {
    const text = decoder?.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))) ?? "\ufffd";
    if (text.includes("\ufffd")) note?.("encoded", `${written} (not valid in ${charset})`);
    return text;
  };
}

const unescaped = (text: string) => text.replace(/=([\dA-F]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** Decodes quoted-printable text, and the encoded words of mail subjects (RFC 2047). */
export function decodeMailText(text: string, note: Note): string {
  if (!text.includes("=")) return text;
  text = text.replace(ENCODED_WORD, (word, charset, scheme, data) => {
    const decode = decoderFor(charset, note);
    if (/q/i.test(scheme)) return decode(unescaped(data.replaceAll("_", " ")), word);
    return /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=)?$/i.test(data) ? decode(atob(data), word) : word;
  });
  if (!QUOTED_PRINTABLE.test(text)) return text;
  const decode = decoderFor(/charset=(?:3D)?"?([\w-]{1,20})/i.exec(text)?.[1] ?? "utf-8", note);
  return text.replace(/=\r?\n/g, "").replace(/(?:=[\dA-F]{2}){1,60000}/g, (run) => decode(unescaped(run), run));
}

/** Drops whole lines of uuencode, PGP and PEM blocks, and hex dumps. */
export function withoutArmour(text: string, note: Note): string {
  if (!someLineStarts(text, ARMOUR_SIGN)) return text;
  let block: "uuencode" | "armour" | undefined;
  const isEncoded = (line: string): boolean => {
    // A block ends at the first line that cannot be part of it, in case its last line was cut off.
    if (block === "uuencode" && /^[ -`]+$/.test(line)) return true;
    if (block === "armour" && /^(?:(?:Version|Comment|Hash|Charset): .*|[\w+/=]*)$/.test(line)) return true;
    const ends = block === "uuencode" ? line === "end" : /^-----END [A-Z\d ]+-----$/.test(line);
    block = undefined;
    if (/^begin [0-7]{3,4} \S+$/.test(line) || (/^M[!-`]{60}$/.test(line))) block = "uuencode";
    else if (/^-----BEGIN [A-Z\d ]+-----$/.test(line)) block = "armour";
    // Rows of plain numbers are a table.
    return ends || block !== undefined || (HEX_DUMP.test(line) && /^00|\d[a-f]|[a-f]\d/i.test(line.slice(0, 40)));
  };
  const [kept, dropped]: string[][] = [[], []];
  for (const line of text.split("\n")) {
    (isEncoded(line.trimEnd()) ? dropped : kept).push(line);
    // Clear text follows the blank line under this heading.
    if (!line.trim() && dropped.at(-2)?.startsWith("Hash:")) block = undefined;
  }
  if (dropped.length > 0) note?.("encoded", dropped.join("\n"));
  return kept.join("\n");
}

/** Looks at a few characters in each 32, for a run of visible ASCII that is long enough. */
export function hasLongRun(text: string): boolean {
  for (let start = 0, at = SHORTEST_BLOB - 1; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code <= 32 || code > 126) at = (start = at + 1) + SHORTEST_BLOB - 1;
    else if (at-- === start) return true;
  }
  return false;
}

/** Base64 turns to a capital or a digit at about four characters in ten; long names and paths seldom do. */
function looksRandom(run: string): boolean {
  const sample = run.slice(0, 400);
  return (sample.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0) > sample.length / 4.5;
}

/** Drops base64, hashes and UUIDs, but not from web or mail addresses. */
export function withoutBlobs(text: string, note: Note): string {
  if (!hasLongRun(text)) return text;
  const nextLine = /\r?\n([A-Za-z\d+/]+={0,2})(?=\r?\n|$)/y;
  let prose = "";
  let copied = 0;
  for (const { 0: run, index } of text.matchAll(BLOB)) {
    if (index < copied || !(run.startsWith("data:") || HASH.test(run.slice(0, 400)) || looksRandom(run))) continue;
    let end = index + run.length;
    if (
      text[end] === "@" ||
      /(?::\/\/|www\.)\S*$/.test(text.slice(Math.max(0, index - 200), index + 2).split(/\s/).at(-1)!)
    ) continue;
    // Wrapped base64 goes on through dull lines, to a short last one.
    for (let line; (nextLine.lastIndex = end, line = nextLine.exec(text)?.[1]); end = nextLine.lastIndex) {
      if (line.length < SHORTEST_BLOB && (line.length % 4 > 0 || /^[A-Z]?[a-z]+$/.test(line))) break;
    }
    note?.("encoded", text.slice(index, end));
    prose += `${text.slice(copied, index)} `;
    copied = end;
  }
  return prose + text.slice(copied);
}
