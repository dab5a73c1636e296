// A table of made-up prose whose topics are known, of any size.
import { writeAll } from "../cli/io/files.ts";
import type { DenseMatrix } from "../solvers/matrix/dense.ts";
import { drawDocuments, type Shape } from "./planted.ts";

const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));
const FUNCTION_WORDS = "the of and to in that is for with was on as by at from".split(" ");
const SENTENCE_WORDS = 11;

/** A word that no stop list has and no stemmer shortens. Frequent ones are short. */
export function spellWord(word: number): string {
  let spelling = "";
  for (let rest = word + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    spelling += SYLLABLES[rest % SYLLABLES.length];
  }
  return `${spelling}k`;
}

/** Writes a CSV file with the columns `id` and `text`, and returns the topic that each row has most words of. */
export function writePlantedText(path: string, shape: Shape, planted: DenseMatrix, sizes?: Float64Array): Uint16Array {
  const spellings = Array.from({ length: shape.words }, (_, word) => spellWord(word));
  const mainTopics = new Uint16Array(shape.documents);
  using file = Deno.openSync(path, { write: true, create: true, truncate: true });
  let [held, row] = ["id,text\n", 0];
  for (const { words, mainTopic } of drawDocuments(shape, planted, sizes)) {
    held += `r${row},`;
    mainTopics[row++] = mainTopic;
    words.forEach((word, at) => {
      const between = (word + row + at) % (2 * FUNCTION_WORDS.length);
      if (between < FUNCTION_WORDS.length) held += `${FUNCTION_WORDS[between]} `;
      held += spellings[word] +
        (at === words.length - 1 ? ".\n" : at % SENTENCE_WORDS === SENTENCE_WORDS - 1 ? ". " : " ");
    });
    if (held.length < 2 ** 16) continue;
    writeAll(file, held);
    held = "";
  }
  writeAll(file, held);
  return mainTopics;
}
