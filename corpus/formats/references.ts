// RIS, and the MEDLINE format that PubMed calls its own. Both have a tag, a dash and a value on each line.
import { describe, errorAt, KedgeError, plural } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { detach } from "../text/folding.ts";
import { taggedLineParser } from "./lines.ts";
import type { Parser, Reading } from "./reading.ts";
import { namedRecords } from "./records.ts";

const TAGGED = /^([A-Z][A-Z\d]{1,3})(?:\s{1,3}|(?<=\w{4}))[-–—](?: |$)/;
/** By the tag that starts a record: each column's tags, of which it takes the first that the record has. */
const COLUMNS = {
  TY: {
    id: ["ID"],
    title: ["TI", "T1", "CT", "BT"],
    abstract: ["AB", "N2"],
    year: ["PY", "Y1", "DA"],
    journal: ["JF", "T2", "JO", "JA", "J2", "J1"],
    authors: ["AU", "A1"],
    keywords: ["KW"],
    doi: ["DO"],
  },
  PMID: {
    id: ["PMID"],
    title: ["TI", "BTI", "TT"],
    abstract: ["AB", "OAB"],
    year: ["DP"],
    journal: ["JT", "TA"],
    authors: ["FAU", "AU", "CN"],
    keywords: ["OT", "MH"],
    doi: ["AID", "LID"],
  },
};

/** A document for each reference: its title and its abstract. */
export function referencesParser(reading: Reading): Parser {
  const { name, limits, warnings } = reading;
  const records = namedRecords(reading, "title,abstract");
  let open: { start: keyof typeof COLUMNS; fields: Map<string, string[]>; tag: string; length: number } | undefined;
  let [count, bare] = [0, 0];

  function close(): void {
    if (!open) return;
    const { start, fields } = open;
    const all = (column: keyof typeof COLUMNS.TY): string[] =>
      COLUMNS[start][column].map((tag) => fields.get(tag)?.filter(Boolean).map(detach)).find((found) =>
        found?.length
      ) ?? [];
    const abstract = all("abstract").join("\n");
    records.add({
      id: all("id")[0],
      title: all("title").join(" "),
      abstract,
      year: /\d{4}/.exec(all("year")[0] ?? "")?.[0] ?? "",
      journal: all("journal")[0] ?? "",
      authors: all("authors"),
      keywords: all("keywords"),
      doi: all("doi").find((value) => start === "TY" || value.endsWith(" [doi]"))?.replace(" [doi]", "") ?? "",
    });
    count++;
    if (abstract === "") bare++;
    open = undefined;
  }

  return taggedLineParser(reading, (text, line) => {
    const [lead = "", tag] = TAGGED.exec(text) ?? [];
    const value = text.slice(lead.length).trim();
    if (tag === "ER" || (!tag && value === "ER")) return close();
    if (tag === "TY" || (tag === "PMID" && open?.start !== "TY")) {
      close();
      open = { start: tag, fields: new Map(), tag, length: 0 };
    }
    // Databases write of themselves above and between the records.
    if (!open && tag && count > 0 && tag !== "EF") {
      throw errorAt("damaged-file", name, line, `found ${describe(text)} outside a reference, wanted a TY line first`);
    }
    if (!open || (!tag && value === "")) return;
    checkLimit(open.length += text.length + 1, limits.lineLength, `characters or more in a reference of ${name}`);
    open.tag = tag ?? open.tag;
    const values = open.fields.get(open.tag) ?? [];
    open.fields.set(open.tag, values);
    // EndNote has a keyword on each line, and a tag on the first alone.
    if (tag || open.tag === "KW") values.push(value);
    else values[values.length - 1] += (values.at(-1) && " ") + value;
  }, () => {
    if (open?.start === "TY") {
      warnings.push({ code: "partly-read", message: `${name} breaks off in its last reference, which has no ER line` });
    }
    close();
    if (count === 0) throw new KedgeError("no-text", `${name} has no reference; wanted a line "TY  - " or "PMID- "`);
    if (bare > 0 && reading.options.textColumn === undefined) {
      const message = `${name} has no abstract for ${bare} of its ${
        plural(count, "reference")
      }, so those are titles alone`;
      warnings.push({ code: "no-abstract", message });
    }
    return records.end();
  });
}
