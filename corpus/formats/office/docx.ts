import { KedgeError } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import { WholeText } from "../../bytes/decoding.ts";
import { FileBytes } from "../../bytes/file_bytes.ts";
import { Documents } from "../../text/documents.ts";
import { addFileDocument, type Reader, type Reading, textReader } from "../reading.ts";
import { textFileParser } from "../text_file.ts";
import { type Attributes, type OfficePackage, prefixed, readPackage } from "./package.ts";

/** What an element stands for in the text, once it closes. */
const MARKS = new Map([["p", "\n"], ["br", "\n"], ["cr", "\n"], ["tab", " "], ["ptab", " "], ["noBreakHyphen", "-"]]);
/** Text that was taken out or moved away, the second copy of a text box, and the readings above Japanese words. */
const UNSEEN = new Set(["del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange"]);
/** Page headers and footers are boilerplate, and comments are about the text. */
const NOTES = ["footnotes", "endnotes"];
/** Styles are followed so far through those that they are based on, which may form a ring. */
const STYLE_DEPTH = 20;
/** The readers of the files that Word takes in whole, by their endings. */
const CHUNKS: [names: RegExp, load: () => Promise<Reader> | Reader][] = [
  [/\.x?html?$/i, async () => (await import("../documents/html.ts")).read],
  [/\.mht(?:ml)?$/i, async () => (await import("../documents/mail.ts")).readEml],
  [/\.txt$/i, () => textReader(textFileParser)],
  [/\.do[ct][xm]$/i, () => wordReader(true)],
];

/** A text, or a part that stands there: SmartArt or a whole file. */
type Piece = string | { id: string };

/** A Word file is one document: its body with its tables and text boxes, as with all changes accepted, and its notes. */
export const read: Reader = wordReader(false);

function wordReader(isChunk: boolean): Reader {
  return (bytes, reading) =>
    readPackage(bytes, reading, "Word file", async (office, main) => {
      const { name, limits } = reading;
      const relations = await office.relations(main);
      const hidden = await hiddenStyles(office, relations.find(({ type }) => type === "styles")?.path);
      const unread = new Map(relations.map((relation) => [relation.id, relation]));
      const seen = new Set<string>();
      const whole = new WholeText(name, limits.lineLength);
      for (
        const part of new Set([
          main,
          ...relations.filter(({ type }) => NOTES.includes(type)).map(({ path }) => path),
        ])
      ) {
        for (const piece of await piecesOf(office, part, hidden, seen, reading)) {
          if (typeof piece === "string") whole.push(piece);
          // Only the body's relations are at hand, and each part is read once.
          const inner = typeof piece !== "string" && part === main && unread.get(piece.id);
          if (!inner) continue;
          unread.delete(inner.id);
          const text = inner.type === "diagramData"
            ? (await piecesOf(office, inner.path, hidden, seen, reading)).filter((one) => typeof one === "string").join(
              "",
            )
            : await chunkText(office, inner.path, isChunk, reading);
          whole.push(`\n${text.trim()}\n`);
        }
      }
      if (!seen.has("body")) throw new KedgeError("unknown-format", `${name} is an office file, but no Word document`);
      const text = whole.text.trim();
      if (text === "" && seen.has("picture")) {
        throw new KedgeError("no-text", `${name} has pictures and no text; if it was scanned, run OCR on it first`);
      }
      addFileDocument(reading, text);
      return {};
    });
}

function isOn(attributes: Attributes): boolean {
  return !/^(?:0|false|off)$/.test(prefixed(attributes, "val") ?? "");
}

/** The ids of the styles that hide their text, themselves or by a style that they are based on. */
async function hiddenStyles(office: OfficePackage, path?: string): Promise<Set<string>> {
  type Style = { base?: string; hides?: boolean };
  const styles = new Map<string, Style>();
  let style: Style = {};
  if (path) {
    await office.parse(path, {
      open(name, attributes) {
        if (name === "style") styles.set(prefixed(attributes, "styleId") ?? "", style = {});
        if (name === "basedOn") style.base = prefixed(attributes, "val");
        if (name === "vanish") style.hides ??= isOn(attributes);
      },
    });
  }
  const hides = (style: Style | undefined, depth: number): boolean =>
    !!style && depth < STYLE_DEPTH && (style.hides ?? hides(styles.get(style.base!), depth + 1));
  return new Set([...styles].filter(([, style]) => hides(style, 0)).map(([id]) => id));
}

/** Adds to `seen` whether the part has a body or a picture. */
async function piecesOf(
  office: OfficePackage,
  path: string,
  hidden: Set<string>,
  seen: Set<string>,
  { name: source, limits }: Reading,
): Promise<Piece[]> {
  const pieces: Piece[] = [];
  /** For each open paragraph, run and form field, whether its text is hidden. A text box puts them inside each other. */
  const open: Record<string, boolean[]> = { __proto__: null!, p: [], r: [], sdt: [] };
  let [unseen, prompts, isText, isInProperties, length, text] = [0, 0, false, false, 0, ""];
  const set = (element: string, hides: boolean): void => void open[element].splice(-1, 1, hides);
  const write = (piece: string): void => {
    checkLimit(length += piece.length, limits.lineLength, `characters or more in ${source}`);
    text += piece;
  };
  await office.parse(path, {
    open(name, attributes) {
      if (UNSEEN.has(name)) unseen++;
      isText = name === "t";
      open[name]?.push(name === "r" && open.p.at(-1) === true);
      if (name === "body" || name === "blip" || name === "imagedata") seen.add(name === "body" ? name : "picture");
      if (unseen > 0) return;
      isInProperties ||= name === "pPr";
      const isHiddenStyle = name.endsWith("Style") && hidden.has(prefixed(attributes, "val")!);
      if (name === "pStyle") set("p", isHiddenStyle);
      // Hiding is a toggle: a character style turns round what the paragraph's has done (ECMA-376, part 1, 17.7.3).
      if (name === "rStyle" && isHiddenStyle && !isInProperties) set("r", !open.p.at(-1));
      if (name === "vanish" && !isInProperties) set("r", isOn(attributes));
      if (name === "showingPlcHdr" && isOn(attributes) && open.sdt.at(-1) === false) {
        set("sdt", true);
        prompts++;
      }
      if (name === "txbxContent") write("\n");
      if (name === "altChunk" || name === "relIds") {
        pieces.push(text, { id: prefixed(attributes, name === "altChunk" ? "id" : "dm") ?? "" });
        text = "";
      }
    },
    text: (piece) => void (isText && unseen + prompts === 0 && !open.r.at(-1) && write(piece)),
    close(name) {
      isText = false;
      if (open[name]?.pop() && name === "sdt") prompts--;
      if (name === "pPr" && unseen === 0) isInProperties = false;
      if (UNSEEN.has(name)) unseen--;
      else if (unseen === 0 && !isInProperties) write(MARKS.get(name) ?? "");
    },
  });
  return [...pieces, text];
}

/** The text of a file inside this one. A Word file there is read, but not one inside that. */
async function chunkText(office: OfficePackage, path: string, isChunk: boolean, reading: Reading): Promise<string> {
  const { limits, allowance, warnings } = reading;
  const name = `${path} in ${reading.name}`;
  const load = isChunk && CHUNKS.at(-1)![0].test(path) ? undefined : CHUNKS.find(([names]) => names.test(path))?.[1];
  let problem = `${name} is in a format that Kedge does not read there`;
  if (load) {
    const [documents, bytes] = [new Documents(limits), await FileBytes.open(office.part(path), name, allowance, true)];
    try {
      await (await load())(bytes, { ...reading, name, documents, options: {}, isOnlyFile: false, drain: undefined });
      return documents.text(0);
    } catch (error) {
      if (!(error instanceof KedgeError) || error.code === "too-large") throw error;
      if (error.code === "no-text") return "";
      problem = error.message;
    } finally {
      await bytes.close();
    }
  }
  warnings.push({ code: "partly-read", message: `${problem}. Open ${reading.name} in Word and save it again` });
  return "";
}
