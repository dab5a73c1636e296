// One fit in a process of its own, so that the time is a cold one and the peak memory is this fit's alone.
// Usage: fit.ts DOCWORD OPTIONS_JSON. With "warm": true, it reports a second fit, as a service would run it.
import process from "node:process";
import { readUci } from "../corpus/uci.ts";
import { mineUntyped } from "../topics/mine.ts";
import type { Measurement } from "./contenders.ts";

const { warm, threads, ...options } = JSON.parse(Deno.args[1]);

function peakBytes(): number {
  // On Linux, getrusage counts the parent's peak too.
  if (Deno.build.os !== "linux") return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))![1]);
}

async function fit(): Promise<Omit<Measurement, "processMs">> {
  const startedAt = performance.now();
  const request = { ...readUci(await Deno.readFile(Deno.args[0])), ...options };
  const { topics, diagnostics } = await mineUntyped(request, { startedAt, threads });
  return {
    timingsMs: diagnostics.timingsMs,
    peakBytes: peakBytes(),
    // With no vocabulary, a word is its id.
    anchors: topics.map(({ anchor }) => Number(anchor) - 1),
    prevalence: topics.map(({ prevalence }) => prevalence),
  };
}

if (warm) await fit();
console.log(JSON.stringify(await fit()));
