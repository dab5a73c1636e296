// Ways to write the files that the tests read.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { unzipSync, zipSync } from "fflate";
import { bytesOf, fileOf } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";

export const zipOf = (files, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])), {
    level,
    mtime: 1e12,
  });

export const folderOf = (name, files) => ({
  name,
  files: Object.entries(files).map(([path, content]) => fileOf(path, content)),
});

/** As RFC 4180 says. A lone empty cell has quotes, which tell it from an empty line. */
export function writeCsv(rows, quotesAll = false) {
  const write = (cell, _, row) =>
    quotesAll || /[",\n]/.test(cell) || row.join() === "" ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(write).join(",")}\r\n`).join("");
}

/** The header, and every row as it was. */
export function rowsOf(documents) {
  const rows = range(documents.length, (at) => documents.row(at));
  return rows.length > 0 ? [rows[0].names, ...rows.map(({ cells }) => cells)] : [];
}

/** A file that another program has written. */
export const sample = (name) => Deno.readFileSync(new URL(`../../../fixtures/formats/${name}`, import.meta.url));
export const samplesIn = (name) => unzipSync(sample(name));

const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const relations = (targets) =>
  `<Relationships>${
    targets.map(([type, target], at) => `<Relationship Id="r${at}" Type="${OFFICE}/${type}" Target="${target}"/>`).join(
      "",
    )
  }</Relationships>`;
const officeOf = (main, targets, parts) =>
  zipOf({
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": relations([["officeDocument", main]]),
    [main.replace(/[^/]+$/, "_rels/$&.rels")]: relations(targets),
    ...parts,
  });

/** Each sheet is its rows, or their XML. `parts` are other XML by type, and `settings` goes into the main part. */
export function workbookOf(sheets, parts = {}, settings = "") {
  const cell = (value) =>
    typeof value === "number" ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const xmlOf = (rows) =>
    typeof rows === "string" ? rows : rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
  const names = Object.keys(sheets);
  const targets = [
    ...names.map((_, at) => ["worksheet", `/xl/${at}.xml`]),
    ...Object.keys(parts).map((type) => [type, type]),
  ];
  return officeOf("xl/workbook.xml", targets, {
    "xl/workbook.xml": `<workbook>${settings}${
      names.map((name, at) => `<sheet name="${name}" r:id="r${at}"/>`).join("")
    }</workbook>`,
    ...Object.fromEntries(
      names.map((name, at) => [`xl/${at}.xml`, `<x:sheetData>${xmlOf(sheets[name])}</x:sheetData>`]),
    ),
    ...Object.fromEntries(Object.entries(parts).map(([type, xml]) => [`xl/${type}`, xml])),
  });
}

/** Each of `parts` is a type, a name and a content. Their ids start at r1. */
export const wordFileOf = (body, footnotes = "", parts = []) =>
  officeOf("word/document.xml", [["footnotes", "notes.xml"], ...parts], {
    ...Object.fromEntries(parts.map(([, name, content]) => [`word/${name}`, content])),
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/notes.xml": `<w:footnotes>${footnotes}</w:footnotes>`,
  });

/** A PDF with a page for each content stream. It has no table of its objects, which readers then rebuild. */
export function pdfOf(contents, filter = "", trailer = "") {
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const kids = contents.map((_, at) => `${3 + 2 * at} 0 R`).join(" ");
  return Buffer.concat([
    `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n`,
    `2 0 obj<</Type/Pages/Count ${contents.length}/Kids[${kids}]>>endobj\n`,
    ...contents.flatMap((content, at) => [
      `${3 + 2 * at} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources${font}/Contents ${
        4 + 2 * at
      } 0 R>>endobj\n`,
      `${4 + 2 * at} 0 obj<</Length ${content.length}${filter}>>stream\n`,
      content,
      "\nendstream endobj\n",
    ]),
    `trailer<</Root 1 0 R${trailer}>>\n%%EOF\n`,
  ].map(bytesOf));
}

/** A PDF whose font only names its encoding and its collection. `codes` are in hexadecimal. */
export function eastAsianPdfOf(encoding, ordering, codes) {
  const font = `/Type0/BaseFont/A/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/A` +
    `/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>/FontDescriptor<</FontName/A/Flags 4>>>>]`;
  return pdfOf([`BT /F 12 Tf 72 700 Td <${codes}> Tj ET`]).toString().replace("/Type1/BaseFont/Helvetica", font);
}

function rc4(key, bytes) {
  const state = range(256, (at) => at);
  const swap = (a, b) => [state[a], state[b]] = [state[b], state[a]];
  for (let i = 0, j = 0; i < 256; i++) swap(i, j = (j + state[i] + key[i % key.length]) % 256);
  let [i, j] = [0, 0];
  return Buffer.from(bytes).map((byte) => {
    swap(i = (i + 1) % 256, j = (j + state[i]) % 256);
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** A PDF of one page, encrypted by revision 2 of the standard handler with an empty password. */
export function encryptedPdfOf(content, filter) {
  const padding = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
  const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts.map((part) => Buffer.from(part)))).digest();
  const key = md5(padding, padding, [255, 255, 255, 255], "id").subarray(0, 5);
  const [owner, user] = [padding, rc4(key, padding)].map((bytes) => bytes.toString("hex"));
  const trailer = `/ID[(id)(id)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<${owner}>/U<${user}>>>`;
  return pdfOf([rc4(md5(key, [4, 0, 0, 0, 0]).subarray(0, 10), content)], filter, trailer);
}

/** The LZW codes of a short text, and then of so many `runs` of seven million spaces. */
export function lzwOf(text, runs) {
  const spaces = [32, ...range(3830, (at) => 258 + at)];
  const bits = [[], [...Buffer.from(text)], ...range(runs, () => spaces)]
    .flatMap((codes) => [...codes, 256].map((code, at) => code.toString(2).padStart(32 - Math.clz32(258 + at), "0")));
  return Buffer.from(bits.join("").match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
}

export const textsOf = (documents) => range(documents.length, (at) => documents.text(at));
export const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");
