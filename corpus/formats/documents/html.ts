import { getEncoding } from "encoding-sniffer/sniffer";
import { Parser } from "htmlparser2";
import { KedgeError } from "../../../core/errors.ts";
import { checkLimit, checkNesting, MARKUP_DEPTH } from "../../../core/limits.ts";
import { detach } from "../../text/folding.ts";
import { BLOCKS } from "../../text/prose/markup.ts";
import { SAMPLE } from "../columns.ts";
import { addFileDocument, type Reader, type Reading, streamText } from "../reading.ts";
import { isBlank } from "../table/header.ts";
import { rateGrid } from "../table/rating.ts";
import type { Row } from "../table/rows.ts";
import { openTable } from "../table/table.ts";
import { HtmlTable } from "./html_table.ts";

const UNSEEN = new Set(
  "script style template noscript svg xml iframe object select button textarea rt comment".split(" "),
);
/** What stands around the content of every page of a site. */
const FRAME = {
  names: new Set(["nav", "aside", "footer", "dialog"]),
  roles: /^(?:navigation|banner|contentinfo|complementary|search|dialog)$/,
};
/** A page is a table if that has this share of its text, by the table's header. */
const TABLE_SHARES = { asked: 0, text: 0.4, plain: 0.9, none: Infinity };
/** How far into a page it may name its encoding. */
const HEAD_BYTES = 4096;

/** Where in a page an element stands. */
interface Place {
  zone: "unseen" | "title" | "frame" | "body" | "main";
  isInArticle: boolean;
  keepsSpace: boolean;
}

/** A web page is one document. A page that is little but a table, as spreadsheets and pandas write, is that table. */
export const read: Reader = async (bytes, reading) => {
  const { name, options, warnings } = reading;
  const page = new Page(reading);
  const encoding = getEncoding(bytes.head, {
    userEncoding: options.encoding,
    defaultEncoding: "utf-8",
    maxBytes: HEAD_BYTES,
  });
  await streamText(bytes, { ...reading, options: { encoding } }, (text) => page.parser.write(text));
  if (page.isUnfinished) {
    warnings.push({ code: "partly-read", message: `${name} breaks off; some of its text may be missing` });
  }
  page.parser.end();

  const text = page.text("main") || page.text("body") || page.text("frame");
  const rows = tableOf(page.tables, text, reading);
  if (rows) {
    const table = openTable(reading, {});
    for (const row of rows) table.add(row);
    return table.end();
  }
  if (text === "") {
    throw new KedgeError("no-text", `${name} has no text; if a script fills it in, save it from a browser`);
  }
  const title = page.text("title");
  addFileDocument(reading, text, title ? { title } : undefined);
  return {};
};

function tableOf(tables: HtmlTable[], text: string, reading: Reading): Row[] | undefined {
  const [table] = tables.sort((a, b) => b.length - a.length);
  const rows = table?.rows() ?? [];
  const filled = rows.filter(({ cells }) => !isBlank(cells)).slice(0, SAMPLE.rows);
  if (filled.length < 2) return undefined;
  const { textColumn, noHeader } = reading.options;
  if (textColumn !== undefined || noHeader || reading.isMetadata) return rows;
  const { header, names } = rateGrid(filled, reading);
  // Old pages are laid out in tables.
  const isData = header === "asked" || header === "text" || (names.length > 1 && filled.length > 3);
  return isData && table.length >= TABLE_SHARES[header] * text.length ? rows : undefined;
}

/** Sorts a page's text by where it stands. */
class Page {
  readonly parser: Parser;
  /** Those with no table inside. Among other files, a page is a table only if the user names a column. */
  readonly tables: HtmlTable[] = [];
  readonly #parts: Record<Place["zone"], string[]> = { unseen: [], title: [], frame: [], body: [], main: [] };
  readonly #places: Place[] = [{ zone: "body", isInArticle: false, keepsSpace: false }];
  readonly #reading: Reading;
  #table?: HtmlTable;
  #length = 0;
  #isInBody = false;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.parser = new Parser({
      onopentag: (name, attributes) => this.#open(name, attributes),
      ontext: (text) => this.#write(this.#places.at(-1)!.keepsSpace ? text : text.replace(/[\t\n\f ]+/g, " ")),
      onclosetag: (name) => this.#close(name),
    });
  }

  /** The ends of the body and of paragraphs may be left out, but no others. */
  get isUnfinished(): boolean {
    return this.#isInBody && this.#places.length > 4;
  }

  text(zone: Place["zone"]): string {
    return tidy(this.#parts[zone].join(""));
  }

  #open(name: string, attributes: Record<string, string>): void {
    const { limits, isOnlyFile, options } = this.#reading;
    checkNesting(this.#places.length, MARKUP_DEPTH * limits.nesting, this.#reading.name);
    const outer = this.#places.at(-1)!;
    this.#places.push({
      zone: zoneOf(name, attributes, outer),
      isInArticle: outer.isInArticle || name === "article" || name === "section",
      keepsSpace: outer.keepsSpace || name === "pre",
    });
    if (attributes.class?.startsWith("message default clearfix") && !this.#reading.isFormatGiven) {
      const message =
        `${this.#reading.name} is a Telegram chat as a web page; export it again, with JSON as the format`;
      throw new KedgeError("unknown-format", message);
    }
    this.#isInBody ||= name === "body";
    this.#separate(name);
    if (name === "table" && (isOnlyFile || options.textColumn !== undefined)) {
      this.#table = new HtmlTable(this.#reading);
    } else this.#table?.open(name, attributes);
  }

  #close(name: string): void {
    if (name === "body" || name === "html") this.#isInBody = false;
    this.#table?.close(name, tidy);
    if (name === "table" && this.#table) {
      this.tables.push(this.#table);
      this.#table = undefined;
    }
    if (name !== "br") this.#separate(name);
    if (this.#places.length > 1) this.#places.pop();
  }

  #separate(name: string): void {
    if (BLOCKS.has(name)) this.#write("\n");
    else if (name === "td" || name === "th" || name === "img") this.#write(" ");
  }

  #write(text: string): void {
    const { zone } = this.#places.at(-1)!;
    if (zone === "unseen") return;
    const { name, limits } = this.#reading;
    checkLimit(this.#length += text.length, limits.lineLength, `characters or more in ${name}`);
    this.#parts[zone].push(text);
    if (zone === "main") this.#parts.body.push(text);
    this.#table?.write(text);
  }
}

function zoneOf(name: string, { role = "", style = "", hidden }: Record<string, string>, outer: Place): Place["zone"] {
  const isHidden = (hidden !== undefined || /display\s*:\s*none/i.test(style)) && name !== "body" && name !== "html";
  if (outer.zone === "unseen" || UNSEEN.has(name) || isHidden) return "unseen";
  if (name === "title") return "title";
  if (name === "main" || role === "main") return "main";
  const isBanner = name === "header" && outer.zone === "body" && !outer.isInArticle;
  return FRAME.names.has(name) || FRAME.roles.test(role) || isBanner ? "frame" : outer.zone;
}

function tidy(text: string): string {
  return detach(text.replaceAll("\u00ad", "").replace(/\s+/g, (space) => space.includes("\n") ? "\n" : " ").trim());
}
