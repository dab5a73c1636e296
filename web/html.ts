// The HTML around the report and the page.
import { createHash } from "node:crypto";
import { HUB_URL } from "../meaning/hub.ts";
import { BROWSER_BUILD } from "../meaning/onnx.ts";
import { SCRIPT, STYLES } from "./assets.ts";
import type { Shell } from "./report/report.ts";

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

const ICON = "data:image/svg+xml," + encodeURIComponent(
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='none' stroke='#0b7285' stroke-width='2.4' " +
    "stroke-linecap='round'><circle cx='12' cy='5' r='2.5'/><path d='M12 8v13M8 11h8M4 14a8 7 0 0 0 16 0'/></svg>",
);

/** A browser gives threads their shared memory only on a page that is sent with these. */
export const THREAD_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Nothing runs but what is in the file, and nothing can be loaded or sent, beyond what `mayRun` adds. */
function shellOf(script: string, mayRun = ""): Shell {
  const policy = `default-src 'none'; script-src ${hashOf(script)}${mayRun}; style-src ${hashOf(STYLES)}; ` +
    "img-src data:; base-uri 'none'; form-action 'none'";
  const start = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Kedge</title>
<link rel="icon" href="${ICON}">
<style>${STYLES}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
`;
  return [start, `<script type="module">${script}</script>\n</body>\n</html>\n`];
}

export const reportShell = (): Shell => shellOf(SCRIPT);

/** What the page holds besides its own script. */
export interface PageParts {
  /** The scripts of its Workers. */
  engine: string;
  helper: string;
  report: Shell;
  formats: readonly string[];
}

/** The page as one file, so that once it has loaded it needs no network, but to fetch an encoder. */
export function pageHtml(script: string, parts: Omit<PageParts, "report">): string {
  // The hub sends large files from its other domain. An encoder's runtime becomes a blob once its hash is checked.
  const forEncoders = `connect-src ${HUB_URL} https://*.hf.co ${BROWSER_BUILD.url}/`;
  const [start, end] = shellOf(script, ` 'wasm-unsafe-eval' blob:; worker-src blob:; ${forEncoders}`);
  const json = JSON.stringify({ ...parts, report: reportShell() } satisfies PageParts).replaceAll("<", "\\u003c");
  return `${start}<script type="application/json" id="parts">${json}</script>\n${end}`;
}

/** The headers to send the page with. Only a header can forbid framing. */
export function pageHeaders(html: string): Record<string, string> {
  const policy = /Content-Security-Policy" content="([^"]*)"/.exec(html)![1];
  return {
    ...THREAD_HEADERS,
    "Content-Security-Policy": `${policy}; frame-ancestors 'none'`,
    "Cache-Control": "no-cache",
  };
}
