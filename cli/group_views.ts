import type { MineResult } from "../topics/result.ts";

export function formatGroups(_result: MineResult, _width: number): string {
  return "";
}
