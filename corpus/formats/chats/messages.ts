// What the readers of chats share.
import { describe, KedgeError, plural } from "../../../core/errors.ts";
import { WholeText } from "../../bytes/decoding.ts";
import type { FileBytes } from "../../bytes/file_bytes.ts";
import { isObject, parseJson } from "../json_text.ts";
import { type Content, type Reading, streamText } from "../reading.ts";
import { namedRecords } from "../records.ts";

export type Fields = Record<string, unknown>;

/** A document for each message that has text. The rest are counted, so that none is lost without a word. */
export function chatMessages(reading: Reading): { add(message: Fields & { text: string }): void; end(): Content } {
  const { name, warnings, isOnlyFile } = reading;
  const records = namedRecords(reading);
  let [kept, passed] = [0, 0];
  return {
    add(message) {
      const text = message.text.trim();
      if (text === "") return void passed++;
      kept++;
      records.add({ ...message, text });
    },
    end() {
      if (kept === 0 && isOnlyFile) throw new KedgeError("no-text", `${name} has no message with text`);
      // In an export of a file a day, every other file has some.
      if (passed > 0 && isOnlyFile) {
        const message = `${name}: passed over ${plural(passed, "message")} with no text, such as notices and pictures`;
        warnings.push({ code: "notices", message });
      }
      return records.end();
    },
  };
}

export async function readJson(bytes: FileBytes, reading: Reading): Promise<unknown> {
  const whole = new WholeText(bytes.name, reading.limits.wholeFileLength);
  await streamText(bytes, reading, (text) => whole.push(text));
  return parseJson(whole.text, bytes.name, reading.values);
}

/** The list of messages in the export of an `app`. */
export function messagesIn(list: unknown, app: string, { name }: Reading): Fields[] {
  if (Array.isArray(list) && list.every(isObject)) return list;
  const found = describe(Array.isArray(list) ? list.find((item) => !isObject(item)) : list);
  const message = `${name} has ${found} where ${app} writes its messages; for other JSON, set \`inputFormat\` to json`;
  throw new KedgeError("invalid-json", message);
}

/** Empty for what is no string. */
export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** In ISO 8601 and UTC, to the second. */
export function dateAt(milliseconds: number): string {
  return new Date(milliseconds).toJSON()?.replace(/\.\d+/, "") ?? "";
}
