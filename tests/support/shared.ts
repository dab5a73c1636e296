// Corpora, oracle answers and a scorer that are not part of this repository. Tests that need them skip without them.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./commands.ts";

export const SHARED = resolve(ROOT, Deno.env.get("KEDGE_SHARED") ?? "../shared");
export const ignore = !existsSync(join(SHARED, "oracle"));
if (ignore && Deno.env.get("KEDGE_REQUIRE_SHARED")) {
  throw new Error(`KEDGE_REQUIRE_SHARED is set, but ${SHARED} has no oracle: its tests would be skipped`);
}
export const note = ignore ? " (no ../shared)" : "";
