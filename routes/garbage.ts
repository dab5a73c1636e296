/**
 * V8 paces its collector by the machine's memory and not the instance's, and Deno Deploy allows no flag that changes
 * that. But V8 does collect before so large an allocation, whose pages are never written and so take no memory.
 */
export function collectGarbage(): void {
  try {
    new ArrayBuffer(2 ** 29).transfer(0);
  } catch {
    // The system has refused it, and V8 has then collected too.
  }
}
