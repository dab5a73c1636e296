import { valueAt } from "../json_text.ts";
import type { Reader } from "../reading.ts";
import { chatMessages, dateAt, type Fields, messagesIn, readJson, stringOf } from "./messages.ts";

/** Recent exports mark these in no other way than by their English wording. */
const NOTICE =
  /^(?:Liked a message|Reacted .{1,20} to your message|.{1,60} (?:reacted .{1,20} to your message|sent an attachment\.|(?:left|joined) the (?:group|call|video chat)\.|(?:added|removed) .{1,100} (?:to|from) the group\.|(?:named the group|changed the (?:group photo|theme|chat theme)|set (?:the|your|his|her|their own) nickname).{0,200}\.))\s?$/;
/** No message is from before 1973, so a smaller time is in seconds, as older exports have it. */
const FIRST_MILLISECOND = 1e11;
const utf8 = new TextDecoder();

/** A conversation from Facebook or Instagram, or one from Messenger's secure storage, whose fields have other names. */
export const read: Reader = async (bytes, reading) => {
  const value = await readJson(bytes, reading);
  const channel = unescaped(valueAt(value, ["title"])) || stringOf(valueAt(value, ["threadName"]));
  const messages = chatMessages({ ...reading, path: "" });
  for (const message of messagesIn(valueAt(value, ["messages"]), "Messenger", reading)) {
    const [text, time] = [
      unescaped(message.content) || stringOf(message.text),
      message.timestamp_ms ?? message.timestamp,
    ];
    messages.add({
      sender: unescaped(message.sender_name) || stringOf(message.senderName),
      date: typeof time === "number" ? dateAt(time < FIRST_MILLISECOND ? 1000 * time : time) : "",
      channel,
      text: isEvent(message) || NOTICE.test(text) ? "" : text,
    });
  }
  return messages.end();
};

function isEvent({ type, is_unsent, isUnsent, call_duration, users }: Fields): boolean {
  return Boolean(is_unsent || isUnsent || users) || call_duration !== undefined ||
    /^(?:call|(?:un)?subscribe|placeholder)$/i.test(stringOf(type));
}

/** Meta writes each byte of UTF-8 as a character of its own. A file that somebody has mended is left as it is. */
function unescaped(value: unknown): string {
  const text = stringOf(value).normalize();
  if (!/[\x80-\xff]/.test(text) || /[^\0-\xff]/.test(text)) return text;
  const decoded = utf8.decode(Uint8Array.from(text, (character) => character.charCodeAt(0)));
  return decoded.includes("\ufffd") && !text.includes("\xef\xbf\xbd") ? text : decoded;
}
