// Text as cleaning leaves it, for a reader that wants sentences and not words.
import { finish } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import type { TextTools } from "./counting.ts";
import { textsOf } from "./documents.ts";
import { keysFor } from "./forms/keys.ts";
import { rereader } from "./recounting.ts";
import { TextHeap } from "./scanning/text_heap.ts";
import type { Tally } from "./set_aside.ts";
import type { TextSettings } from "./settings.ts";

/** Boilerplate is looked for again by so many of its first and last letters. */
const ENDS = 40;

export function cleanTexts(
  texts: string[],
  settings: TextSettings | null,
  tools: TextTools,
  resources: Resources,
): string[] {
  if (!settings?.rules?.clean) return texts;
  const cleaned = texts.map((text) => tools.readProse(text));
  if (settings.rules.boilerplate.length === 0) return cleaned;
  const note: Tally["note"] = (kind, at, spell) => {
    if (kind !== "boilerplate") return;
    // It is found among tokens, which have lost their punctuation and their case.
    const letters = spell().match(/\p{L}/gu) ?? [];
    const parts = letters.length > 2 * ENDS ? [letters.slice(0, ENDS), letters.slice(-ENDS)] : [letters];
    const between = `[^]{0,${4 * letters.length}}?`;
    cleaned[at] = cleaned[at].replace(new RegExp(parts.map((part) => part.join("\\P{L}*")).join(between), "iu"), " ");
  };
  using heap = new TextHeap(resources);
  finish(
    rereader(settings, tools.readProse, keysFor(settings, tools.stemmers))(heap)(textsOf(texts), { tally: { note } }),
  );
  return cleaned;
}
