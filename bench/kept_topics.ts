// A peer's topics take up to minutes to fit, and a seed fixes them, so they are kept between runs. Times never are.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Contender, Job } from "./contenders.ts";

const FOLDER = fileURLToPath(new URL("../.cache/topics", import.meta.url));

/** Rows of doubles, with a column for each word. */
export async function keptTopics(peer: Contender, job: Omit<Job, "out">): Promise<Float64Array> {
  const digest = createHash("sha256").update(peer.name).update(Deno.readFileSync(job.docword)).digest("hex");
  const path = `${FOLDER}/${digest.slice(0, 16)}-${job.topics}-${job.seed}`;
  if (!existsSync(path)) {
    await Deno.mkdir(FOLDER, { recursive: true });
    await peer.run({ ...job, out: `${path}.part` });
    await Deno.rename(`${path}.part`, path);
  }
  return new Float64Array((await Deno.readFile(path)).buffer);
}
