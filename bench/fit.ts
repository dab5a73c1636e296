// One fit in a process of its own, so that the time is a cold one and the peak memory is this fit's alone.
// Usage: fit.ts JOB_JSON, with any fit options in it. With "warm": true, it reports a second fit, as a service would.
import { readUci } from "../corpus/formats/uci.ts";
import { mineUntyped } from "../topics/mine.ts";
import type { Measurement } from "./contenders.ts";
import { peakBytes } from "./memory.ts";

const { docword, out, warm, threads, ...options } = JSON.parse(Deno.args[0]);

/** With no vocabulary, a word is its id. */
const indexOf = (word: string): number => Number(word) - 1;

async function fit(): Promise<Omit<Measurement, "processMs">> {
  const startedAt = performance.now();
  const request = { ...readUci(await Deno.readFile(docword)), ...options, include: out ? ["matrix"] : [] };
  const { topics, topicWord, diagnostics } = await mineUntyped(request, { startedAt, threads });
  const peak = peakBytes();
  if (topicWord) await Deno.writeFile(out, new Uint8Array(Float64Array.from(topicWord.flat()).buffer));
  return {
    timingsMs: diagnostics.timingsMs,
    peakBytes: peak,
    anchors: topics.map(({ anchor }) => indexOf(anchor)),
    prevalence: topics.map(({ prevalence }) => prevalence),
    distinctive: topics.map(({ distinctiveWords }) => distinctiveWords.map(({ word }) => indexOf(word))),
  };
}

if (warm) await fit();
console.log(JSON.stringify(await fit()));
