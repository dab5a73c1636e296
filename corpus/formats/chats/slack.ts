import { isObject, valueAt } from "../json_text.ts";
import type { Reader, Reading } from "../reading.ts";
import { chatMessages, dateAt, type Fields, messagesIn, readJson, stringOf } from "./messages.ts";

/** The subtypes that somebody has written. The others tell of joins, pins, edits, huddles and the like. */
const WRITTEN = /^(?:|bot_message|me_message|file_share|file_comment|thread_broadcast|reply_broadcast)$/;
const ESCAPES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/** Slack exports a file for each channel and day. The reader keeps the names in `users.json` from file to file. */
export function slackReader(): Reader {
  const people = new Map<string, Map<unknown, string>>();
  return async (bytes, reading) => {
    const folders = reading.path.split("/").slice(0, -1);
    const list = [...folders.slice(0, -1), "users.json"].join("/");
    if (folders.length > 0 && !people.has(list)) people.set(list, await readNames(list, reading));
    const value = await readJson(bytes, reading);
    // The folder is the channel, and needs no column of its own.
    const messages = chatMessages({ ...reading, path: "" });
    for (const message of messagesIn(isObject(value) ? value.messages : value, "Slack", reading)) {
      messages.add({
        id: stringOf(message.ts),
        sender: people.get(list)?.get(message.user) || nameIn(message.user_profile) ||
          stringOf(message.username ?? valueAt(message, ["bot_profile", "name"]) ?? message.user ?? message.bot_id),
        date: dateAt(1000 * parseFloat(stringOf(message.ts))),
        channel: stringOf(message.channel) || (reading.name.split("/").at(-2) ?? ""),
        thread: stringOf(message.thread_ts ?? message.ts),
        text: WRITTEN.test(stringOf(message.subtype)) ? plainText(textOf(message)) : "",
      });
    }
    return messages.end();
  };
}

async function readNames(path: string, reading: Reading): Promise<Map<unknown, string>> {
  const bytes = await reading.openBeside([path]);
  const users = bytes ? await readJson(bytes, reading).finally(() => bytes.close()) : [];
  return new Map([users].flat().filter(isObject).map((user) => [user.id, nameIn(user.profile) || nameIn(user)]));
}

function nameIn(profile: unknown): string {
  return ["real_name", "display_name", "name"].map((key) => stringOf(valueAt(profile, [key]))).find(Boolean) ?? "";
}

/** An app may put all that it says in attachments. Beside a person's text they are previews of links. */
function textOf({ text, attachments }: Fields): string {
  return stringOf(text) ||
    [attachments].flat().filter(isObject).map((part) => stringOf(part.text ?? part.fallback)).join("\n");
}

/** Mentions and emoji go, and a link becomes its label. */
function plainText(text: string): string {
  return text.replace(
    /<([^<>|]*)(?:\|([^<>]*))?>/g,
    (_, target, label) => /^[a-z]+:/.test(target) ? label ?? target : "",
  )
    .replace(/(?<![\p{L}\d]):(?:[a-z][\w+'-]{0,60}|[+-]1|100):/gu, "")
    .replace(/&(?:amp|lt|gt);/g, (escape) => ESCAPES[escape]);
}
