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
import { hashDocuments, SHINGLE } from "../repeats/hashing.ts";
import { withHashes } from "../repeats/repeats.ts";
import { TextHeap } from "../scanning/text_heap.ts";
import { lengthsOf, type Scanned } from "../scanning/tokens.ts";
import { type SetAside, SetAsideTally } from "../set_aside.ts";
import type { TextSettings } from "../settings.ts";
import { muteRows } from "../muting.ts";
import { countForms, listForms } from "../words/words.ts";

/** A reader keeps what it has worked out of the words, until it has more forms than this. */
const MOST_FORMS = 2 ** 17;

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
  /** The forms that the reader has not told of before. They are numbered from `first` on, which is 0 if it starts afresh. */
  fresh: { first: number; spellings: string[]; keys: string[] };
  /** The batch's forms as they turn up, and by form, how often. */
  order: Int32Array;
  uses: Int32Array;
  passages: Passages;
  muted?: Uint8Array;
  /** By document: a hash of its words and their number, or zeros for one that could be no copy of an earlier batch's. */
  hashes: Int32Array;
  lengths: Uint32Array;
  setAside: SetAside[];
}

export type BatchReader = (texts: string[], onProgress?: OnProgress) => Promise<ReadBatch>;

export async function loadBatchReader(rules: BatchRules, heap: TextHeap = new TextHeap(rules)): Promise<BatchReader> {
  const { settings, cutting, hasMarkup } = rules, { clean, stem } = settings.rules!;
  const keyOf = keysFor(settings, await loadStemmers(stem ? settings.languages : []));
  const readIn = rereader(settings, await loadProseReader(clean && hasMarkup), keyOf);
  let read: ReturnType<typeof readIn>, told = 0;

  return async (texts, onProgress) => {
    const first = told > MOST_FORMS ? 0 : told;
    // After a failure, too, it starts afresh.
    told = 0;
    if (first === 0) {
      heap.clear();
      read = readIn(heap);
    }
    const tally = new SetAsideTally(texts.length);
    const [hashes, lengths] = [new Int32Array(texts.length), new Uint32Array(texts.length)];
    let copied: Int32Array | undefined;
    const onCleaned = (scanned: Scanned): void => {
      const text = withHashes(scanned);
      copied = findCopies(text, findOriginals(text));
      const all = hashDocuments(text);
      lengthsOf(text.ends).forEach((length, document) => {
        if (length < SHINGLE || copied![document] >= 0) return;
        hashes[document] = all[document];
        lengths[document] = length;
      });
    };
    const stream = await follow(read(textsOf(texts), clean ? { tally, onCleaned } : undefined), onProgress);
    const passages = cutIntoPassages(stream.ends, cutting);
    const muted = copied &&
      muteRows(stream.ends, passages, copied, cutting.cap, (kind, at) => tally.note(kind, at, () => texts[at]));
    const spellings = stream.forms.spellings.slice(first);
    told = first + spellings.length;
    const forms = {
      fresh: { first, spellings, keys: spellings.map(keyOf) },
      order: listForms(stream),
      uses: countForms(stream),
    };
    return { tokens: stream.tokens.slice(), ...forms, passages, muted, hashes, lengths, setAside: tally.list() };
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
