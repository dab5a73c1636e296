// All that cleaning removes from some documents. They are read once more for it, so other runs need keep none of it.
import { finish } from "../../core/progress.ts";
import { IN_MEMORY } from "../../core/resources.ts";
import { type Documents, textsOf } from "../../corpus/text/documents.ts";
import { detach } from "../../corpus/text/folding.ts";
import { keysFor } from "../../corpus/text/forms/keys.ts";
import { rereader } from "../../corpus/text/recounting.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { SET_ASIDE_KINDS, type Tally } from "../../corpus/text/set_aside.ts";
import type { TextSettings } from "../../corpus/text/settings.ts";
import { loadTools } from "../../topics/dataset/lookup.ts";
import { csvCell } from "../../topics/rows/csv.ts";

const BATCH_CHARACTERS = 2 ** 20;

/** By kind, and then with the commonest pieces first. */
export async function setAsideLines(
  documents: Documents | undefined,
  settings: TextSettings | null,
): Promise<Iterable<string>> {
  const pieces = new Map(SET_ASIDE_KINDS.map((kind) => [kind, new Map<string, { count: number; last: number }>()]));
  if (documents && settings) {
    const { readProse, stemmers } = await loadTools(settings, documents);
    const [read, heap] = [rereader(settings, readProse, keysFor(settings, stemmers)), new TextHeap(IN_MEMORY)];
    for (let first = 0, end = 0; first < documents.length; first = end) {
      const texts: string[] = [];
      for (let size = 0; end < documents.length && size < BATCH_CHARACTERS; size += texts.at(-1)!.length + 1) {
        texts.push(documents.isText(end++) ? documents.text(end - 1) : "");
      }
      const note: Tally["note"] = (kind, at, text) => {
        const piece = detach(text().trim());
        const { count = 0, last } = pieces.get(kind)!.get(piece) ?? {};
        if (piece && last !== first + at) pieces.get(kind)!.set(piece, { count: count + 1, last: first + at });
      };
      heap.clear();
      finish(read(heap)(textsOf(texts), { tally: { note } }));
    }
  }
  function* lines(): Generator<string> {
    yield "kind,documents,text\n";
    for (const [kind, ofKind] of pieces) {
      for (const [text, { count }] of [...ofKind].sort(([, a], [, b]) => b.count - a.count)) {
        yield `${kind},${count},${csvCell(text)}\n`;
      }
    }
  }
  return lines();
}
