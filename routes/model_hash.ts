import { createHash } from "node:crypto";

/** What names a model's file: as a stored model's id, and in the sums that were counted under it. */
export function modelHash(file: Uint8Array): string {
  return createHash("sha256").update(file).digest("hex");
}
