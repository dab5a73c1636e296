// The Snowball stemmers, and a few more. Each is loaded only for text in its language.
import type { Stemmer } from "../settings.ts";
import { inflectionsOnly } from "./inflections.ts";

type Loader = () => Promise<Stemmer>;

const fromModule = (load: () => Promise<{ stemmer: Stemmer }>): Loader => async () => (await load()).stemmer;

const fromSnowball = (name: string): Loader => async () => {
  const stemmer = (await import("snowball-stemmers")).default.newStemmer(name);
  return (word) => stemmer.stem(word);
};

/** For languages with no working stemmer in plain JavaScript. The longest ending goes that leaves three letters. */
const fromEndings = (endings: string): Loader => () => {
  const pattern = new RegExp(`(?<=...)(?:${endings.trim().split(/\s+/).join("|")})$`, "u");
  return Promise.resolve((word) => word.replace(pattern, ""));
};

const LOADERS: Record<string, Loader> = {
  en: async () => (await import("porter2")).default.stem,
  ko: async () => (await import("./korean.ts")).koreanStem,
  ar: fromModule(() => import("@orama/stemmers/arabic")),
  da: fromModule(() => import("@orama/stemmers/danish")),
  de: fromModule(() => import("@orama/stemmers/german")),
  el: fromModule(() => import("@orama/stemmers/greek")),
  es: fromModule(() => import("@orama/stemmers/spanish")),
  fi: fromModule(() => import("@orama/stemmers/finnish")),
  fr: fromModule(() => import("@orama/stemmers/french")),
  ga: fromModule(() => import("@orama/stemmers/irish")),
  hi: fromModule(() => import("@orama/stemmers/indian")),
  hu: fromModule(() => import("@orama/stemmers/hungarian")),
  id: fromModule(() => import("@orama/stemmers/indonesian")),
  it: fromModule(() => import("@orama/stemmers/italian")),
  lt: fromModule(() => import("@orama/stemmers/lithuanian")),
  ne: fromModule(() => import("@orama/stemmers/nepali")),
  nl: fromModule(() => import("@orama/stemmers/dutch")),
  no: fromModule(() => import("@orama/stemmers/norwegian")),
  pt: fromModule(() => import("@orama/stemmers/portuguese")),
  ro: fromModule(() => import("@orama/stemmers/romanian")),
  ru: fromModule(() => import("@orama/stemmers/russian")),
  sr: fromModule(() => import("@orama/stemmers/serbian")),
  sv: fromModule(() => import("@orama/stemmers/swedish")),
  ta: fromModule(() => import("@orama/stemmers/tamil")),
  tr: fromModule(() => import("@orama/stemmers/turkish")),
  uk: fromModule(() => import("@orama/stemmers/ukrainian")),
  ca: fromSnowball("catalan"),
  cs: fromSnowball("czech"),
  eu: fromSnowball("basque"),
  hy: fromSnowball("armenian"),
  sl: fromSnowball("slovene"),
  bg: fromEndings("(?:ове|еве|ища|ия|[аеиоя])(?:та|те|то)? ият ът ят"),
  eo: fromEndings("[oa]j?n? [aiou]s [iu]"),
  et: fromEndings("(?:[aeiu]|[aeiu]?[dt]e)?(?:sse|st|le|lt|ks|ga|ni|s|l) [aeiu]?(?:de|te|d) [aeiu]"),
  fa: fromEndings("ها های هایی ترین ات"),
  pl: fromEndings(`i?(?:ami|ach|om|em|ego|emu|ej|ów|owi|owie|[aąeęou]) [iy](?:ch|mi|m)?
    [aeiy](?:ć|ł|ł[aoy]|ł[ae]m|li|liśmy|łyśmy)`),
  st: fromEndings("ng eng ile"),
  yi: fromEndings("ען עס ער עם סט ן ס ע ט"),
};

/** The stemmers that there are for some languages, each held back to inflections. */
export async function loadStemmers(languages: readonly string[]): Promise<Map<string, Stemmer>> {
  const known = languages.filter((language) => Object.hasOwn(LOADERS, language));
  const stemmers = await Promise.all(known.map((language) => LOADERS[language]()));
  return new Map(known.map((language, at) => [language, inflectionsOnly(language, stemmers[at])]));
}
