import { WholeText } from "../bytes/decoding.ts";
import { addFileDocument, type Parser, type Reading } from "./reading.ts";

/** The settings that site generators keep at the top of a Markdown file. */
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n[\w-]+ ?[:=][^]{0,4000}?\n\1[ \t]*(?:\n|$)/;

/** A document a file. */
export function textFileParser(reading: Reading): Parser {
  const whole = new WholeText(reading.name, reading.limits.lineLength);
  return {
    push: (text) => whole.push(text),
    end() {
      addFileDocument(reading, whole.text.replace(FRONT_MATTER, ""));
      return {};
    },
  };
}
