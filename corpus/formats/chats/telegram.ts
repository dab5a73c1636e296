import { isObject, valueAt } from "../json_text.ts";
import type { Reader } from "../reading.ts";
import { chatMessages, messagesIn, readJson, stringOf } from "./messages.ts";

/** Telegram Desktop's `result.json`, of one chat or of a whole account. Its dates are by the exporter's clock. */
export const read: Reader = async (bytes, reading) => {
  const value = await readJson(bytes, reading);
  const listed = ["chats", "left_chats"].flatMap((key) => valueAt(value, [key, "list"]) ?? []);
  const messages = chatMessages(reading);
  for (const chat of listed.length > 0 ? listed : [value]) {
    const [list, name, type] = ["messages", "name", "type"].map((key) => valueAt(chat, [key]));
    for (const message of messagesIn(list, "Telegram", reading)) {
      // Formatted text is a list of strings and entities.
      const pieces = [message.text].flat().map((piece) => stringOf(isObject(piece) ? piece.text : piece));
      messages.add({
        id: typeof message.id === "number" ? message.id : stringOf(message.id),
        sender: stringOf(message.from ?? message.from_id),
        date: stringOf(message.date),
        channel: stringOf(name ?? type),
        text: message.type === "service" ? "" : pieces.join(""),
      });
    }
  }
  return messages.end();
};
