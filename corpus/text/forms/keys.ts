import { caseKey, spellingKey, UNUSUAL_SPELLING } from "../folding.ts";
import { scriptOf, scriptOfLanguage } from "../languages.ts";
import type { Stemmer, TextRules, TextSettings } from "../settings.ts";

/** Gives the same string for all the spellings and forms of one folded word or phrase. */
export type KeyOf = (word: string) => string;

/** A word with a digit or a sign is a name, which has no forms. */
const NO_FORMS = /[\d+#&."]/;

/** `stemmers` has those of the settings' languages. The keys of up to `remembered` words are kept. */
export function keysFor(
  { languages, rules }: KeySettings,
  stemmers: ReadonlyMap<string, Stemmer>,
  remembered = 2 ** 20,
): KeyOf {
  if (!rules) return caseKey;
  const ownStemmers = new Map<string, Stemmer | undefined>();
  rules.foreignWords.forEach((words, at) =>
    words.forEach((word) => ownStemmers.set(word, stemmers.get(languages[at])))
  );
  // A word goes to the first language that is written in its script.
  const byScript = new Map(languages.map((code) => [scriptOfLanguage(code), stemmers.get(code)] as const).reverse());
  const first = stemmers.get(languages[0]);
  const keys = new Map<string, string>();

  function keyOfWord(word: string): string {
    const isPlain = !UNUSUAL_SPELLING.test(word);
    if (!rules!.stem || (!isPlain && NO_FORMS.test(word))) return spellingKey(word);
    const script = languages.length > 1 ? scriptOf(word) : "";
    const stem = script && ownStemmers.has(word)
      ? ownStemmers.get(word)
      : byScript.has(script)
      ? byScript.get(script)
      : first;
    if (isPlain && stem) return stem(word);
    return spellingKey(stem ? stem(asStemmersSpell(word, languages)) : word);
  }

  const keyOf = (word: string): string => {
    if (word.includes(" ")) return word.replace("per cent", "percent").split(" ").map(keyOf).join(" ");
    let key = keys.get(word);
    if (key !== undefined) return key;
    if (keys.size >= remembered) keys.clear();
    keys.set(word, key = keyOfWord(word));
    return key;
  };
  return keyOf;
}

type KeySettings = Pick<TextSettings, "languages"> & { rules?: Pick<TextRules, "stem" | "foreignWords"> };

/** The stemmers know no hyphens, no "ё", and Turkish letters with a cedilla but Romanian ones with a comma. */
function asStemmersSpell(word: string, languages: readonly string[]): string {
  const key = spellingKey(word).replaceAll("ё", "е");
  return languages.includes("tr") ? key.replaceAll("ș", "ş") : key;
}
