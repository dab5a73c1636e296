import { KedgeError } from "../../../core/errors.ts";
import { WholeText } from "../../bytes/decoding.ts";
import { addFileDocument, type Reader } from "../reading.ts";
import { prefixed, readPackage } from "./package.ts";

/** What an element stands for in the text, once it closes. */
const MARKS = new Map([["p", "\n"], ["br", "\n"], ["cr", "\n"], ["tab", " "], ["ptab", " "], ["noBreakHyphen", "-"]]);
/** Text that was taken out or moved away, the second copy of a text box, and the readings above Japanese words. */
const UNSEEN = new Set(["del", "moveFrom", "Fallback", "rt", "pPr"]);
/** Page headers and footers are boilerplate, and comments are about the text. */
const NOTES = ["footnotes", "endnotes"];

/** A Word file is one document: its body with its tables and text boxes, as with all changes accepted, and its notes. */
export const read: Reader = (bytes, reading) =>
  readPackage(bytes, reading, "Word file", async (office, main) => {
    const whole = new WholeText(reading.name, reading.limits.lineLength);
    const notes = (await office.relations(main)).filter(({ type }) => NOTES.includes(type));
    let [unseen, isText, isHiddenRun, hasBody, hasPicture] = [0, false, false, false, false];
    for (const path of new Set([main, ...notes.map(({ path }) => path)])) {
      await office.parse(path, {
        open(name, attributes) {
          if (UNSEEN.has(name)) unseen++;
          isText = name === "t";
          if (name === "r") isHiddenRun = false;
          if (name === "vanish" && unseen === 0) {
            isHiddenRun = !/^(?:0|false|off)$/.test(prefixed(attributes, "val") ?? "");
          }
          hasBody ||= name === "body";
          hasPicture ||= name === "blip" || name === "imagedata";
        },
        text: (text) => void (isText && unseen === 0 && !isHiddenRun && whole.push(text)),
        close(name) {
          isText = false;
          if (UNSEEN.has(name)) unseen--;
          else if (unseen === 0) whole.push(MARKS.get(name) ?? "");
        },
      });
    }
    if (!hasBody) throw new KedgeError("unknown-format", `${reading.name} is an office file, but no Word document`);
    const text = whole.text.trim();
    if (text === "" && hasPicture) {
      throw new KedgeError(
        "no-text",
        `${reading.name} has pictures and no text; if it was scanned, run OCR on it first`,
      );
    }
    addFileDocument(reading, text);
    return {};
  });
