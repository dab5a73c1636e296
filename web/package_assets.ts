import { SCRIPT, STYLES } from "./assets.ts";

/** The files that the page's code starts from. */
export const PAGE_ENTRIES: readonly string[] = ["web/client/main.ts"];

/** What stands for assets.ts in the npm package, which has no sources to build the page from. */
export function assetsModule(): Promise<string> {
  return Promise.resolve(
    `export const SCRIPT = ${JSON.stringify(SCRIPT)};\nexport const STYLES = ${JSON.stringify(STYLES)};\n`,
  );
}
