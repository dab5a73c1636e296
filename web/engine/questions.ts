// Where reading fails for want of a choice, what there is to choose from.
import { KedgeError } from "../../core/errors.ts";
import { plainName, UnclearColumns } from "../../corpus/formats/columns.ts";
import { sheetsIn } from "../client/terms.ts";
import type { Input, Question } from "./protocol.ts";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "shift_jis": "Japanese",
  "gb18030": "Simplified Chinese",
  "big5": "Traditional Chinese",
  "euc-kr": "Korean",
  "utf-16": "Unicode in two bytes",
};
const SAMPLE_BYTES = 2 ** 22;

export async function withQuestion(error: unknown, input: Input): Promise<unknown> {
  return error instanceof KedgeError ? Object.assign(error, { question: await questionOf(error, input) }) : error;
}

async function questionOf(error: KedgeError, { items }: Input): Promise<Question | undefined> {
  const withAll = (option: string, choices: Question["choices"]): Question => ({
    option,
    choices: [...choices, { value: choices.map(({ value }) => value).join(","), label: "All of these together" }],
  });
  if (error instanceof UnclearColumns) {
    // A name still holds in a file whose columns are in another order.
    const keys = error.choices.map(({ name }) => plainName(name));
    return withAll(
      "textColumn",
      error.choices.map(({ name, number, samples }, at) => {
        const isClear = keys.indexOf(keys[at]) === keys.lastIndexOf(keys[at]);
        return { value: isClear ? name : String(number), label: name, samples };
      }),
    );
  }
  const sheets = error.code === "ambiguous-input" ? sheetsIn(error.message) : [];
  if (sheets.length > 0) return withAll("sheet", sheets.map((name) => ({ value: name, label: name })));
  if (error.code !== "invalid-encoding") return undefined;
  const file = items.flatMap((item) => "files" in item ? item.files : item).find(({ name }) =>
    error.message.includes(name)
  );
  const bytes = new Uint8Array(await file?.blob.slice(0, SAMPLE_BYTES).arrayBuffer() ?? []);
  const start = Math.max(bytes.findIndex((byte) => byte > 127) - 30, 0) & ~1;
  const choices = Object.entries(ENCODINGS).flatMap(([value, name]) => {
    try {
      const text = new TextDecoder(value, { fatal: true }).decode(bytes, { stream: true });
      const sample = new TextDecoder(value).decode(bytes.subarray(start, start + 90), { stream: true });
      const isPossible = !text.includes("\0") && (value !== "utf-16" || bytes.includes(0));
      return isPossible ? { value, label: `${name} (${value})`, samples: [sample] } : [];
    } catch {
      return [];
    }
  });
  return file && choices.length > 0 ? { option: "encoding", choices } : undefined;
}
