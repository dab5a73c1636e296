// One batch of a large text, read by itself. What goes in and comes out is plain data, so any thread can do it.
import type { Limits } from "../../../core/limits.ts";
import { follow, type OnProgress } from "../../../core/progress.ts";
import { textsOf } from "../documents.ts";
import { keysFor } from "../forms/keys.ts";
import { loadStemmers } from "../forms/stemmers.ts";
import { cutIntoPassages, type Cutting, type Passages } from "../passages.ts";
import { loadProseReader } from "../prose/prose.ts";
import { rereader } from "../recounting.ts";
import { findCopies, findOriginals } from "../repeats/copies.ts";
import { hashSpan, SHINGLE } from "../repeats/hashing.ts";
import { withHashes } from "../repeats/repeats.ts";
import { lengthsOf, type Scanned } from "../scanning/tokens.ts";
import { type SetAside, SetAsideTally } from "../set_aside.ts";
import type { TextSettings } from "../settings.ts";
import { muteRows } from "../muting.ts";
import { tallyTokens } from "../words/words.ts";

/** What a sample of the text has settled for all of it. */
export interface BatchRules {
  settings: TextSettings;
  cutting: Cutting;
  hasMarkup: boolean;
  limits: Limits;
}

export interface ReadBatch {
  /** As in a stream of forms. */
  tokens: Int32Array;
  /** By form. */
  spellings: string[];
  keys: string[];
  uses: Float64Array;
  passages: Passages;
  muted?: Uint8Array;
  /** By document: a hash of its words and their number, or zeros for one that could be no copy of an earlier batch's. */
  hashes: Int32Array;
  lengths: Uint32Array;
  setAside: SetAside[];
}

export type BatchReader = (texts: string[], onProgress?: OnProgress) => Promise<ReadBatch>;

export async function loadBatchReader({ settings, cutting, hasMarkup, limits }: BatchRules): Promise<BatchReader> {
  const { clean, stem } = settings.rules!;
  const keyOf = keysFor(settings, await loadStemmers(stem ? settings.languages : []));
  const read = rereader(settings, await loadProseReader(clean && hasMarkup), keyOf);

  return async (texts, onProgress) => {
    const tally = new SetAsideTally(texts.length);
    const [hashes, lengths] = [new Int32Array(texts.length), new Uint32Array(texts.length)];
    let copied: Int32Array | undefined;
    const onCleaned = (scanned: Scanned): void => {
      const text = withHashes(scanned);
      copied = findCopies(text, findOriginals(text));
      lengthsOf(text.ends).forEach((length, document) => {
        if (length < SHINGLE || copied![document] >= 0) return;
        hashes[document] = hashSpan(text, text.ends[document] - length, text.ends[document]);
        lengths[document] = length;
      });
    };
    const stream = await follow(read(textsOf(texts), limits, clean ? { tally, onCleaned } : undefined), onProgress);
    const passages = cutIntoPassages(stream.ends, cutting);
    const muted = copied &&
      muteRows(stream.ends, passages, copied, cutting.cap, (kind, at) => tally.note(kind, at, () => texts[at]));
    const { spellings } = stream.forms;
    const uses = new Float64Array(spellings.length);
    tallyTokens(stream.tokens, uses);
    const [tokens, keys] = [stream.tokens.slice(), spellings.map(keyOf)];
    return { tokens, spellings, keys, uses, passages, muted, hashes, lengths, setAside: tally.list() };
  };
}

/** Returns the function that a Worker handles its messages with: the rules, and then each batch. */
export function batchInbox(reply: (batch?: ReadBatch) => void): (message: unknown) => void {
  let reader: Promise<BatchReader>;
  let last: Promise<void> = Promise.resolve();
  return (message) => {
    if (!Array.isArray(message)) return void (reader = loadBatchReader(message as BatchRules)).catch(() => {});
    // With no answer, the caller reads the batch itself, and so meets the error where it can be reported.
    last = last.then(async () => (await reader)(message)).then(reply, () => reply());
  };
}
