import { lazy } from "../../core/lazy.ts";

export const MONTHS = "january february march april may june july august september october november december";
const ENGLISH = MONTHS.split(" ");
const OTHER_LANGUAGES = ["de", "de-AT", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "ru", "tr"];

/** Names, and their first three letters or more. 0 where those could start two months. */
const foreign = lazy(foreignNames);

/** The month, from 1, that a word in lower case names or abbreviates. */
export function monthOf(word: string): number | undefined {
  if (word.length < 3) return undefined;
  // Loading other calendars takes some milliseconds, which English need not pay.
  return ENGLISH.findIndex((name) => name.startsWith(word)) + 1 || foreign().get(word) || undefined;
}

function foreignNames(): Map<string, number> {
  const names = new Map([["mrz", 3], ["mrt", 3]]);
  for (const language of OTHER_LANGUAGES) {
    // Some languages inflect a month that follows a day.
    for (const day of [undefined, "numeric"] as const) {
      const format = new Intl.DateTimeFormat(language, { month: "long", day, timeZone: "UTC" });
      for (let month = 1; month <= 12; month++) {
        const name = format.formatToParts(Date.UTC(2000, month - 1)).find(({ type }) => type === "month")!.value;
        for (let length = 3; length <= name.length; length++) {
          const start = name.toLowerCase().slice(0, length);
          names.set(start, (names.get(start) ?? month) === month ? month : 0);
        }
      }
    }
  }
  return names;
}
