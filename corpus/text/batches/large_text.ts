// A text too large to hold as one list of tokens. A sample of it settles how it is read, and it is then read in batches.
import type { OnProgress } from "../../../core/progress.ts";
import type { Runtime } from "../../../core/runtime.ts";
import type { FittedText, SettledText } from "../counting.ts";
import { type Documents, type Texts, textsOf } from "../documents.ts";
import { detach } from "../folding.ts";
import { cuttingFor } from "../passages.ts";
import { scramble } from "../repeats/hashing.ts";
import type { TextHeap } from "../scanning/text_heap.ts";
import { lengthCapOf } from "../muting.ts";
import { CountAccumulator } from "./accumulator.ts";
import { BatchReaders } from "./readers.ts";

const SAMPLE_BATCHES = 2;
/** A text is told from others by this many of its characters. */
const HASHED_CHARACTERS = 48;

/** `settle` chooses the settings from a sample, in the `heap`. */
export async function countLargeText(
  documents: Documents,
  settle: (sample: Texts) => Promise<SettledText>,
  heap: TextHeap,
  runtime: Runtime,
  checkpoint: OnProgress,
): Promise<FittedText> {
  using readers = new BatchReaders(runtime);
  const { settings, stopLists, cutting } = await settleOnSample(
    documents,
    settle,
    SAMPLE_BATCHES * runtime.batchCharacters,
  );
  const rules = { settings, cutting, hasMarkup: documents.hasMarkup, limits: runtime.limits };
  const accumulator = new CountAccumulator(documents, heap, runtime);
  for await (const batch of readers.read(batchesOf(documents, runtime.batchCharacters), rules, heap, checkpoint)) {
    accumulator.add(batch);
  }
  return { ...accumulator.finish(), settings, stopLists };
}

async function settleOnSample(
  documents: Documents,
  settle: (sample: Texts) => Promise<SettledText>,
  characters: number,
): Promise<Pick<FittedText, "settings" | "stopLists"> & { cutting: ReturnType<typeof cuttingFor> }> {
  const { sample, scale } = sampleOf(documents, characters);
  const { settings, stopLists, stream: { ends }, copied } = await settle(textsOf(sample));
  return { settings, stopLists, cutting: cuttingFor(ends, copied && lengthCapOf(ends, copied, scale), scale) };
}

/** Different texts, chosen by what they say and not by where they stand, and how many times as many there are in all. */
function sampleOf(documents: Documents, characters: number): { sample: string[]; scale: number } {
  const lengths = new Uint32Array(documents.length);
  const hashes = lengths.map((_, document) => {
    const text = documents.text(document);
    let hash = lengths[document] = text.length;
    for (let at = 0, step = Math.ceil(text.length / HASHED_CHARACTERS); at < text.length; at += step) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    }
    return scramble(hash);
  });
  const order = Uint32Array.from(hashes.keys()).sort((a, b) => hashes[a] - hashes[b]);
  const distinct = order.filter((document, at) => at === 0 || hashes[document] !== hashes[order[at - 1]]);
  let taken = 0;
  for (let size = 0; taken < distinct.length && size < characters;) size += lengths[distinct[taken++]];
  const sample = Array.from(distinct.slice(0, taken).sort(), (document) => detach(documents.text(document)));
  return { sample, scale: distinct.length / taken };
}

function* batchesOf(documents: Documents, characters: number): Generator<string[]> {
  for (let document = 0; document < documents.length;) {
    const texts: string[] = [];
    for (let size = 0; document < documents.length && size < characters; size += texts.at(-1)!.length + 1) {
      texts.push(documents.text(document++));
    }
    yield texts;
  }
}
