// The part of a document that shows why it is typical of a topic.
import { SENTENCE_END } from "../../corpus/text/clauses.ts";
import { excerptOf } from "../../corpus/text/documents.ts";
import { UNSPACED } from "../../corpus/text/folding.ts";
import { PASSAGE } from "./constants.ts";
import type { Topic } from "../result.ts";
import { isPresent } from "./shown_words.ts";

const LETTER = /[\p{L}\p{N}]/u;

/** A form of one of a topic's words, and how much it says for the topic. */
export type Cue = [form: string, weight: number];

export function cuesOf({ words, distinctiveWords }: Topic): Cue[] {
  const byWord = new Map(
    [...distinctiveWords.slice(0, PASSAGE.words / 2), ...words.slice(0, PASSAGE.words / 2)].map((
      word,
    ) => [word.word, word]),
  );
  const distinctive = new Set(distinctiveWords.map(({ word }) => word));
  return [...byWord.values()].filter(({ weight }) => isPresent(weight, words[0].weight)).flatMap((
    { word, forms = [word] },
  ) => forms.slice(0, PASSAGE.forms).map((form): Cue => [form.toLowerCase(), distinctive.has(word) ? 2 : 1]));
}

/** Starts at the sentence that has the most cues soon after it, between two shares of the text's length. */
export function typicalPassage(text: string, cues: Cue[], [from, to]: [number, number]): string {
  const opening = excerptOf(text);
  if (opening === text.trim()) return opening;
  const offset = Math.floor(from * text.length);
  const part = text.slice(offset, Math.ceil(to * text.length));
  const hits = findCues(part, cues);
  const sentences = Array.from(part.matchAll(SENTENCE_END), ({ index, 0: end }) => index + end.length);
  // Text with no full stops can start at any cue.
  const starts = sentences.length * 2 * PASSAGE.judged < part.length ? hits.map(({ at }) => at) : sentences;

  let first = 0;
  const scoreAt = (start: number): number => {
    while (first < hits.length && hits[first].at < start) first++;
    const seen = new Set<Cue>();
    let score = 0;
    for (let hit = first; hit < hits.length && hits[hit].at < start + PASSAGE.judged; hit++) {
      const { at, cue } = hits[hit];
      // Early cues count more, since a table shows only the first line, and a repeated one counts less.
      score += cue[1] * (seen.has(cue) ? 0.3 : 1) * (2 - (at - start) / PASSAGE.judged);
      seen.add(cue);
    }
    return score;
  };
  let best = { start: 0, score: offset === 0 ? scoreAt(0) / PASSAGE.openingShare : 0 };
  for (const start of starts) {
    const score = scoreAt(start);
    if (score > best.score) best = { start: offset + start, score };
  }
  return best.start === 0 ? opening : `…${excerptOf(text.slice(best.start))}`;
}

/** Where the cues stand as whole words, rising. */
function findCues(text: string, cues: Cue[]): { at: number; cue: Cue }[] {
  // Only this letter grows longer in lower case.
  const lower = text.replaceAll("İ", "i").toLowerCase();
  const hits: { at: number; cue: Cue }[] = [];
  for (const cue of cues) {
    const [form] = cue;
    const isSpaced = !UNSPACED.test(form);
    for (let at = form ? lower.indexOf(form) : -1; at >= 0; at = lower.indexOf(form, at + form.length)) {
      if (!isSpaced || !LETTER.test(lower.charAt(at - 1) + lower.charAt(at + form.length))) hits.push({ at, cue });
    }
  }
  return hits.sort((a, b) => a.at - b.at);
}
