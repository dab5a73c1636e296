// What postal-mime leaves wrapped: the charsets that the web has dropped, and text inside a signature.
import { toUint8Array } from "js-base64";
import { joinBytes, latin1 } from "../../bytes/pieces.ts";

/** Each is ASCII with escapes, so the library can hand it over as that. */
const SEVEN_BIT: [label: RegExp, decode: (text: string) => string][] = [
  // RFC 2152.
  [/^(?:unicode-1-1-|csunicode11)?utf-?7$/i, (text) =>
    text.replace(/\+([A-Za-z\d+/]*)-?/g, (_, run) => {
      const bytes = toUint8Array(run.length % 4 === 1 ? run.slice(0, -1) : run);
      return run ? new TextDecoder("utf-16be").decode(bytes.subarray(0, bytes.length & ~1)) : "+";
    })],
  // RFC 1557.
  [/^(?:cs)?iso-?2022-?kr$/i, (text) =>
    // deno-lint-ignore no-control-regex -- the charset shifts by them.
    text.replaceAll("\x1b$)C", "").replace(/\x0e([^\x0f\n]*)\x0f?/g, (_, run) => withHighBits(run, "euc-kr"))],
  // RFC 1843.
  [
    /^hz-gb-2312$/i,
    (text) =>
      text.replace(
        /~(?:\{((?:[!-}][!-~])*)(?:~\})?|(~)|\n)/g,
        (_, run = "", tilde) => tilde ?? withHighBits(run, "gbk"),
      ),
  ],
];
/** Neither `TextDecoder` nor the above has these, and the library would take them for Windows' Western one. */
const UNREAD =
  /^(?:iso-2022-cn.*|(?:cp|ibm)-?(?:0?37|437|500|7\d\d|85\d|86[0-59])|utf-?32.*|x-mac-(?:ce|greek|turkish)|(?:x-)?euc-tw|viscii|johab)$/i;
const CHARSET = /(^content-type:[ \t]{0,9}text\/(?:[^\n]|\n[ \t]){0,300}?charset ?= ?"?)([\w-]{1,40})/gim;
/** The object identifier of signed data (RFC 5652), which the other kinds of S/MIME do not start with. */
const SIGNED_DATA = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
/** A message's text comes ahead of its attachments. */
const HEAD_BYTES = 2 ** 18;
const MAX_DEPTH = 8;

const bytesOf = (text: string, high = 0): Uint8Array =>
  Uint8Array.from(text, (character) => character.charCodeAt(0) | (character > " " ? high : 0));

function withHighBits(run: string, encoding: string): string {
  return new TextDecoder(encoding).decode(bytesOf(run, 128));
}

/** A message as the library can take it, what then turns its text into the right one, and any charset that is lost. */
export function withWebCharsets(raw: Uint8Array): { raw: Uint8Array; mend(text: string): string; unread?: string } {
  const head = latin1(raw.subarray(0, HEAD_BYTES));
  // The first text is the message's own, and the others are its copy in HTML, or attachments.
  const [[, , charset = ""] = []] = head.matchAll(CHARSET);
  const mend = SEVEN_BIT.find(([labels]) => labels.test(charset))?.[1];
  if (!mend) return { raw, mend: (text) => text, unread: UNREAD.test(charset) ? charset : undefined };
  const relabelled = head.replace(CHARSET, (whole, lead, label) => label === charset ? `${lead}us-ascii` : whole);
  return { raw: joinBytes([bytesOf(relabelled), raw.subarray(HEAD_BYTES)]), mend };
}

/** The message inside an opaque S/MIME signature. It is the first octet string, which may be in pieces. */
export function signedContent(der: Uint8Array): Uint8Array[] | undefined {
  if (!latin1(der.subarray(0, 24)).includes(SIGNED_DATA)) return undefined;
  const pieces: Uint8Array[] = [];
  let end = der.length;
  for (let at = 0, depth = 0; at + 2 <= end;) {
    const [tag, first] = der.subarray(at, at += 2);
    const size = first > 128 ? der.subarray(at, at += first - 128).reduce((sum, byte) => 256 * sum + byte, 0) : first;
    if (tag === 4) pieces.push(der.subarray(at, at + size));
    else if (pieces.length > 0) break;
    // The way down is through sequences, the explicit tag 0, and a constructed string. The rest is stepped over.
    const isOnWay = (tag === 0x30 || tag === 0xa0 || tag === 0x24) && depth++ < MAX_DEPTH;
    if (tag === 0x24 && first !== 128) end = Math.min(end, at + size);
    if (!isOnWay) at += size;
  }
  return pieces;
}

/** The text of a message that PGP has signed in place (RFC 4880, section 7). */
export function withoutArmour(text: string): string {
  const start = /^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.{0,100}\n){0,9}/m.exec(text);
  const end = start ? text.indexOf("-----BEGIN PGP SIGNATURE-----", start.index) : -1;
  if (!start || end < 0) return text;
  const signed = text.slice(start.index + start[0].length, end).replace(/^- /gm, "");
  return (text.slice(0, start.index) + signed + (text.slice(end).split("-----END PGP SIGNATURE-----")[1] ?? "")).trim();
}
