import type { ProgressBar } from "./bar.ts";
import type { Work } from "./time_left.ts";

/** A bar on standard error, if that is a terminal that can redraw a line. Other runs do not load its code. */
export async function startProgress(work: Work): Promise<ProgressBar | undefined> {
  if (!Deno.stderr.isTerminal() || Deno.env.get("TERM") === "dumb") return undefined;
  return new (await import("./bar.ts")).ProgressBar(work);
}
