import { WholeText } from "../bytes/decoding.ts";
import type { Parser, Reading } from "./parser.ts";

/** The settings that site generators keep at the top of a Markdown file. */
const FRONT_MATTER = /^(---|\+\+\+)\n[\w-]+ ?[:=][^]{0,4000}?\n\1(?:\n|$)/;

/** A document a file. Its id is its path, and the folders in that are its `folder`. */
export function textFileParser({ name, path, documents, limits }: Reading): Parser {
  const whole = new WholeText(name, limits.lineLength);
  return {
    push: (text) => whole.push(text),
    end() {
      const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
      documents.add({
        id: path,
        text: whole.text.replace(FRONT_MATTER, ""),
        metadata: folder ? { folder } : undefined,
      });
      return {};
    },
  };
}
