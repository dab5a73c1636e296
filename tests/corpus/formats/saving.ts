// Ways to write the files that the tests read.
import { Buffer } from "node:buffer";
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

export const wordFileOf = (body, footnotes = "") =>
  officeOf("word/document.xml", [["footnotes", "notes.xml"]], {
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/notes.xml": `<w:footnotes>${footnotes}</w:footnotes>`,
  });

/** A PDF with a page for each content stream. It has no table of its objects, which readers then rebuild. */
export function pdfOf(contents, filter = "") {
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
    "trailer<</Root 1 0 R>>\n%%EOF\n",
  ].map(bytesOf));
}

export const textsOf = (documents) => range(documents.length, (at) => documents.text(at));
export const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");
