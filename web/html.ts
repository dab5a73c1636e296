import { createHash } from "node:crypto";
import { FORMATS } from "../corpus/formats/catalog.ts";
import type { Diagnostics, MineResult } from "../topics/result.ts";
import { SCRIPT, STYLES } from "./assets.ts";
import { packDocuments, type Packed } from "./shared_names.ts";

/** A result with its model. That of `infer` has no fit to tell of. */
export type ShownResult = Omit<MineResult, "diagnostics"> & { diagnostics: Partial<Diagnostics> };

/** What the viewer shows. */
export interface Report {
  title: string;
  result: ShownResult;
}

/** A report as its file has it, with the documents apart. */
export type Embedded = Report & { packed?: Packed };

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** Nothing runs or loads but what is in the file. */
const POLICY = `default-src 'none'; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLES)}; img-src data:; ` +
  "base-uri 'none'; form-action 'none'";

export const PAGE_POLICY = `${POLICY}; connect-src 'self'; frame-ancestors 'none'`;

const ICON = "data:image/svg+xml," + encodeURIComponent(
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='none' stroke='#0b7285' stroke-width='2.4' " +
    "stroke-linecap='round'><circle cx='12' cy='5' r='2.5'/><path d='M12 8v13M8 11h8M4 14a8 7 0 0 0 16 0'/></svg>",
);

function start(head = ""): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}<title>Kedge</title>
<link rel="icon" href="${ICON}">
<style>${STYLES}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
`;
}

const END = `<script type="module">${SCRIPT}</script>\n</body>\n</html>\n`;

/** The page of the service. It needs `PAGE_POLICY` as a header. */
export function pageHtml(): string {
  return start(`<meta name="formats" content="${FORMATS.join(" ")}">\n`) + END;
}

/** The same viewer with a result inside, as one file. */
export function* reportHtml(report: Report): Generator<string> {
  yield start(`<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`);
  const { documents, ...result } = report.result;
  const embedded: Embedded = { ...report, result, packed: documents && packDocuments(documents) };
  // With no < in it, no text of the user's can end the element.
  yield `<script type="application/json" id="report">${JSON.stringify(embedded).replaceAll("<", "\\u003c")}</script>\n`;
  yield END;
}
