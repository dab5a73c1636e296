import process from "node:process";

/** The most memory that this process has held, or on Linux, another. */
export function peakBytes(pid: number | "self" = "self"): number {
  // On Linux, getrusage counts the parent's peak too.
  if (Deno.build.os !== "linux") return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]);
}
