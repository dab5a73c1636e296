// English inflections, from the stems of Porter's second algorithm.
import type { Stemmer } from "../settings.ts";

const INFLECTION = /(?:e?ings?|ie[sd]|ying|e[sd]|(?<!s)s|[dey])$/;

/** Words that only look like forms of another. */
const ALONE = "evening goods aids ios united wedding marketing manning herring lightning customs premises arms";

/** Each word, and its irregular or short forms. Those that are also other words, such as "left", are not here. */
const IRREGULAR = `arise arose arisen, awake awoke, beat beaten, begin began begun, bend bent, bite bitten, bleed bled,
  blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
  choose chose chosen, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
  forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, grow grew grown,
  hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lay laid, lead led, learn learnt,
  lend lent, lose lost, mean meant, meet met, mislead misled, overcome overcame, pay paid, rebuild rebuilt,
  repay repaid, ride rode ridden, ring rang rung, rise risen, run ran, see saw seen, seek sought, sell sold, send sent,
  shake shook shaken, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
  sleep slept, slide slid, speak spoke spoken, spend spent, spin spun, stand stood, steal stole stolen, strike struck,
  swear swore sworn, sweep swept, swim swam, teach taught, tear tore torn, think thought, throw threw thrown,
  understand understood, undertake undertook undertaken, uphold upheld, wake woke woken, wear wore worn, win won,
  withdraw withdrew withdrawn, write wrote written, analysis analyses, child children, crisis crises,
  criterion criteria, foot feet, half halves, knife knives, mouse mice, phenomenon phenomena, shelf shelves,
  thief thieves, tooth teeth, wife wives, wolf wolves, man men, woman women, bus buses, gas gases, status statuses,
  virus viruses, bonus bonuses, die dying, lie lying, tie tying, add added adding, hour hr hrs,
  minute min mins, year yr yrs, please pls plz, thanks thx`;
/** The stemmer leaves "-er" and "-est" alone, since most words that end so are no comparatives. */
const ADJECTIVES = `big bright broad busy cheap clear cold dark deep early easy fast great happy hard heavy high hot
  large long loud low new nice old poor quick quiet rich safe short simple slow small smart soft strong tall thick thin
  tough warm weak wide young`;

export function englishInflections(stem: Stemmer, shortestStem: number): Stemmer {
  /** What is left of each ending without its inflection. There are few. */
  const endings = new Map<string, string>();
  const regular = (word: string): string => {
    const found = stem(word);
    if (found === word || found.length < shortestStem) return word;
    let shared = 0;
    while (shared < found.length && found[shared] === word[shared]) shared++;
    const stripped = word.slice(shared);
    let ending = endings.get(stripped);
    if (ending === undefined) endings.set(stripped, ending = stripped.replace(INFLECTION, ""));
    // A consonant is doubled before an ending, as in "stopped". That of "finally" is no inflection.
    return ending === "" || (ending === word[shared - 1] && !word.endsWith("ly")) ? found : `${found}+${ending}`;
  };
  const exceptions = new Map<string, string>();
  for (const word of ALONE.split(" ")) exceptions.set(word, `${word}+`).set(`${word}s`, `${word}+`);
  for (const [word, ...forms] of IRREGULAR.split(",").map((entry) => entry.trim().split(/\s+/))) {
    for (const form of forms) exceptions.set(form, regular(word));
  }
  for (const word of ADJECTIVES.split(/\s+/)) {
    const base = word.replace(/y$/, "i").replace(/e$/, "").replace(/(?<=[^aeiou][aeiou])[gtn]$/, "$&$&");
    exceptions.set(`${base}er`, regular(word)).set(`${base}est`, regular(word));
  }
  return (word) => exceptions.get(word) ?? regular(word.endsWith("smen") ? `${word.slice(0, -2)}an` : word);
}
