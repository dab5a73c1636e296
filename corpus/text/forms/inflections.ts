// A stemmer also strips the endings that make a new word, as in "university" and "universe". Those are put back.
import type { Stemmer } from "../settings.ts";
import { englishInflections } from "./english.ts";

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

/** Frequent forms that have another root, or a vowel that the other forms lack. */
const RUSSIAN_IRREGULAR = new Map(
  Object.entries({ лет: "год", денег: "деньги", отец: "отца", рынок: "рынка", ребенок: "ребенка" }),
);

/** For stemmers that cut the forms of one word at different places. */
const MENDS: Record<string, (stem: Stemmer) => Stemmer> = {
  ca: (stem) => (word) => stem(word.replace(/s$/, "")),
  ru: withBareForms,
};

/** A shorter stem is shared by words that have nothing else in common. */
const SHORTEST_STEM = 3;

export function inflectionsOnly(language: string, stemmer: Stemmer): Stemmer {
  if (language === "en") return englishInflections(stemmer, SHORTEST_STEM);
  if (language === "ko") return stemmer;
  const stem = MENDS[language]?.(stemmer) ?? stemmer;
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

/**
 * A Russian noun with no ending is cut like a verb or a plural, as "россиян" and "Харьков" are. So the stem of its other
 * cases is cut once more, to match.
 */
function withBareForms(stem: Stemmer): Stemmer {
  return (word) => {
    const first = stem(RUSSIAN_IRREGULAR.get(word) ?? word).replace(/(?<=[ая]н)ин$|(?<=...)ыт$/, "");
    const second = /[аяеи][влмнт]$|о[вм]$/.test(first) ? stem(first) : first;
    return second.length < SHORTEST_STEM ? first : second;
  };
}
