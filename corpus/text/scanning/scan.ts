import type { Pausable } from "../../../core/progress.ts";
import type { Texts } from "../documents.ts";
import { withoutNoise } from "../folding.ts";
import type { Scanner } from "./scanner.ts";
import { addWithSignedWords } from "./signed_words.ts";
import type { Scanned } from "./tokens.ts";

const DOCUMENTS_PER_PAUSE = 64;
/** Letters that Turkish has, and the languages around it lack. */
const TURKISH_LETTER = /[ıİğĞ]/;

export interface ScanRules {
  /** Gives what is to be read of a text. */
  prose(text: string, document: number): string;
  /** Whether words such as "c++" and emoji are kept whole. */
  keepsSigns: boolean;
  /** The text's languages, if they are known. In Turkish, the small letter of "I" is "ı". */
  languages: readonly string[];
}

export function* scan(documents: Texts, rules: ScanRules, scanner: Scanner): Pausable<Scanned> {
  const ends = new Uint32Array(documents.length);
  const turkish = rules.languages.indexOf("tr");
  for (let document = 0; document < ends.length; document++) {
    if (document % DOCUMENTS_PER_PAUSE === DOCUMENTS_PER_PAUSE - 1) yield document / ends.length;
    if (documents.isText(document)) {
      let text = withoutNoise(rules.prose(documents.text(document), document));
      if (turkish === 0 || (turkish > 0 && TURKISH_LETTER.test(text))) text = text.replace(/I(?!\u0307)/g, "ı");
      scanner.startDocument();
      if (rules.keepsSigns) addWithSignedWords(scanner, text);
      else scanner.addText(text);
    } else {
      for (const token of documents.tokens(document)) scanner.addGiven(token);
    }
    ends[document] = scanner.length;
  }
  return {
    tokens: scanner.finish(),
    ends,
    heap: scanner.heap,
    runs: scanner.runs,
    isGiven: (run) => scanner.isGiven(run),
    isWhole: (run) => scanner.isWhole(run),
  };
}
