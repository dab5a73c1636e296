import process from "node:process";

/** The most memory that this process has held. */
export function peakBytes(): number {
  // On Linux, getrusage counts the parent's peak too.
  if (Deno.build.os !== "linux") return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))![1]);
}
