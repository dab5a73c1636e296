// What workbooks and Word files share: a zip of XML parts that point at each other (ECMA-376, part 2).
import { Parser } from "htmlparser2";
import { damagedFile, KedgeError } from "../../../core/errors.ts";
import { checkNesting, MARKUP_DEPTH } from "../../../core/limits.ts";
import { TextReader } from "../../bytes/decoding.ts";
import type { FileBytes } from "../../bytes/file_bytes.ts";
import { isZip, openZip, type ZipEntry } from "../../bytes/zip.ts";
import type { Content, Reading } from "../reading.ts";

export type Attributes = Record<string, string | undefined>;

/** Elements are named without their prefixes, which each program chooses for itself. */
export interface XmlHandler {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
  /** Is asked after each piece whether to stop. It is told how much of the part has been read, from 0 to 1. */
  hasEnough?(share: number): boolean;
}

export interface Relation {
  id: string;
  /** The last word of its address, such as "worksheet". */
  type: string;
  path: string;
}

/** An attribute under any prefix. */
export function prefixed(attributes: Attributes, name: string): string | undefined {
  return Object.entries(attributes).find(([key]) => key.endsWith(`:${name}`))?.[1];
}

/** Opens an Office file for `read`. `what` it should be goes into the error for one that is damaged. */
export async function readPackage(
  bytes: FileBytes,
  reading: Reading,
  what: string,
  read: (office: OfficePackage, main: string) => Promise<Content>,
): Promise<Content> {
  const whole = await bytes.whole();
  try {
    if (!isZip(whole)) throw new Error(whole.length === 0 ? "it is empty" : "it does not start as one does");
    const office = new OfficePackage(await openZip(whole, reading.name, reading.allowance), reading);
    const main = (await office.relations("")).find(({ type }) => type === "officeDocument");
    if (!main) throw new Error("it has no main part");
    return await read(office, main.path);
  } catch (error) {
    const isOfZip = error instanceof KedgeError && /^invalid-(?:zip|encoding)$/.test(error.code);
    throw damagedFile(reading.name, what, isOfZip ? error.cause ?? new Error("a part cannot be unpacked") : error);
  }
}

export class OfficePackage {
  readonly #parts: Map<string, ZipEntry>;
  readonly #reading: Reading;

  constructor(entries: ZipEntry[], reading: Reading) {
    this.#parts = new Map(entries.map((entry) => [entry.name.toLowerCase().replace(/^\//, ""), entry]));
    this.#reading = reading;
  }

  /** What a part points at. The package itself has the empty path. */
  async relations(path: string): Promise<Relation[]> {
    const listing = path.replace(/[^/]*$/, "_rels/$&.rels");
    const found: Relation[] = [];
    if (!this.#parts.has(listing.toLowerCase())) return found;
    await this.parse(listing, {
      open(name, { Id: id = "", Type: type = "", Target: target = "", TargetMode: mode }) {
        if (name !== "Relationship" || mode === "External") return;
        const { pathname } = new URL(target.replaceAll("\\", "/"), `file:///${path}`);
        found.push({ id, type: type.slice(type.lastIndexOf("/") + 1), path: decodeURI(pathname.slice(1)) });
      },
    });
    return found;
  }

  part(path: string): ZipEntry {
    const entry = this.#parts.get(path.toLowerCase());
    if (!entry) throw new Error(`its part ${path} is missing`);
    return entry;
  }

  /** A part's text a piece at a time, with how much of it that makes. */
  async *pieces(path: string): AsyncGenerator<[text: string, share: number]> {
    const entry = this.part(path);
    const reader = new TextReader(this.#reading.name);
    let length = 0;
    for (const bytes of entry.stream()) {
      for (const text of reader.push(bytes)) {
        await this.#reading.checkpoint();
        yield [text, Math.min((length += text.length) / entry.size, 1)];
      }
    }
  }

  /** Streams a part through `handler`. A sheet can be a hundred times the size of what is wanted of it. */
  async parse(path: string, handler: XmlHandler): Promise<void> {
    const { name, limits } = this.#reading;
    const local = (element: string): string => element.slice(element.indexOf(":") + 1);
    let depth = 0;
    const parser = new Parser({
      onopentag(element, attributes) {
        checkNesting(++depth, MARKUP_DEPTH * limits.nesting, name);
        handler.open?.(local(element), attributes);
      },
      ontext: handler.text,
      onclosetag(element) {
        depth--;
        handler.close?.(local(element));
      },
    }, { xmlMode: true });
    for await (const [text, share] of this.pieces(path)) {
      parser.write(text);
      if (handler.hasEnough?.(share)) return;
    }
    if (depth > 0) throw new Error(`its part ${path} breaks off`);
  }
}
