// A stemmer also strips the endings that make a new word, as in "university" and "universe". Those are put back.

/** Gives the same string for the forms of one word. */
export type Stemmer = (word: string) => string;

/** How the endings start that make new words, without their accents. */
const ROMANCE =
  /^(?:i?[dt]a[dt]|it[ae]$|ites$|ita[tțţ]|is[mt]|a?[dt](?:o|eu|u)r|a?tri|eu[rsx]|[aui]?(?:[czt]io|c[ao][oe]|ti[aei])|[aie]?mi?en|[ae]n[zcç]|[ai](?:b|v)[ie]?l|os[oaie]|a?t?i[vf]|i[cq]|ez)/;
const GERMANIC = /^(?:ung|ing|[hk]e[iy]?[dt]|l?i[cgj]|isch|isk|els|baar|bar|nis|het|erin)/;
const DERIVATIONS: Record<string, RegExp> = {
  ...Object.fromEntries(["ca", "es", "fr", "it", "pt", "ro"].map((language) => [language, ROMANCE])),
  ...Object.fromEntries(["da", "de", "nl", "no", "sv"].map((language) => [language, GERMANIC])),
  ru: /^ост/,
};
/** Indonesian makes nouns of verbs at both ends. */
const INDONESIAN = /^(?:pe|ke|ber|ter)|(?<!k)an(?=(?:nya|ku|mu)?$)/g;

const ENGLISH_INFLECTION = /(?:e?ings?|ie[sd]|ying|e[sd]|(?<!s)s|[dey])$/;
/** Words that only look like forms of another. */
const ENGLISH_ALONE = new Set(
  "evening evenings goods aids ios united wedding weddings marketing manning herring lightning customs premises".split(
    " ",
  ),
);
/** A shorter stem is shared by words that have nothing else in common. */
const SHORTEST_STEM = 3;

export function inflectionsOnly(language: string, stem: Stemmer): Stemmer {
  if (language === "en") return (word) => englishKey(word, stem);
  if (language === "ko") return stem;
  const derivation = DERIVATIONS[language];
  return (word) => {
    const found = stem(word);
    if (found.length < SHORTEST_STEM) return word;
    if (language === "id") return [found, ...word.replace(found, " ").match(INDONESIAN) ?? []].join("+");
    if (!derivation || word.length - found.length < 2) return found;
    const ending = derivation.exec(word.slice(found.length).normalize("NFD").replace(/[\u0300-\u036f]/g, ""));
    // Two letters tell the kinds of ending apart, and are the same in all their inflections.
    return ending ? `${found}+${ending[0].slice(0, 2)}` : found;
  };
}

function englishKey(word: string, stem: Stemmer): string {
  if (ENGLISH_ALONE.has(word)) return `${word.replace(/(?<=ing)s$/, "")}+`;
  const found = stem(word);
  if (found === word) return found;
  if (found.length < SHORTEST_STEM) return word;
  let shared = 0;
  while (shared < found.length && found[shared] === word[shared]) shared++;
  const ending = word.slice(shared).replace(ENGLISH_INFLECTION, "");
  // A consonant is doubled before an ending, as in "stopped".
  return ending === "" || ending === word[shared - 1] ? found : `${found}+${ending}`;
}
