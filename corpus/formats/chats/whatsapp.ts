// The dates stay as they are written. A library for this format would guess whether 1/2/25 is in January.
import { describe, errorAt } from "../../../core/errors.ts";
import { WholeText } from "../../bytes/decoding.ts";
import { detach } from "../../text/folding.ts";
import { taggedLineParser } from "../lines.ts";
import type { Parser, Reading } from "../reading.ts";
import { chatMessages } from "./messages.ts";
import { SENDER, STAMP } from "./whatsapp_stamp.ts";

const [START, NAME] = [new RegExp(`^(?:${STAMP})`, "u"), new RegExp(`^${SENDER}`, "u")];
/** An iPhone starts its own words with this mark, in every language. */
const OWN_WORDS = "\u200e";
/** Android has brackets around most of its own words, and a caption below the name of its file. */
const ATTACHMENT =
  /^\u200e?(?:<[^<>\n]{1,200}>|[A-Z]{3}-\d{8}-WA\d{4}\.\w{0,4} \([^()\n]{1,40}\)|[^\n]{1,200}\.\w{2,4} \((?:file|Datei|archivo|fichier|arquivo|ficheiro|bestand|dosya|файл) \p{L}{1,20}\)|\p{L}{1,20}: https:\/\/maps\.google\.com\S{0,200})(?:\n|$)/u;
/** The mark of an edit, in the commonest languages. */
const EDITED = /\u200e<[^<>\n]{1,200}>|<[^<>\n]{0,40}(?:edit|bearbeit|modifi|bewerk|измен|düzenlen)[^<>\n]{0,20}>$/gu;
/** What has no mark at all. */
const NOTICE =
  /^(?:null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|Missed (?:group )?(?:voice|video) call|Waiting for this message|This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada|Es[st]a mensagem foi apagada|Você apagou es[st]a mensagem|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd|Pesan ini (?:telah )?dihapus|Bu mesaj silindi|Данное сообщение удалено)\.?$/;
/** With more notices than this for each message, and over `fewest`, a file is something else with times in it. */
const NOTICES = { each: 10, fewest: 50 };

export function whatsAppParser(reading: Reading): Parser {
  const { name, path, limits, isOnlyFile, isFormatGiven } = reading;
  const messages = chatMessages(reading);
  let open: { sender?: string; date: string; time: string; body: WholeText } | undefined;
  /** Which kind of stamp the file has. One of another kind was pasted into a message. */
  let kind: number | undefined;
  const unsigned = { count: 0, line: 0, text: "" };
  let signed = 0;

  function close(): void {
    if (!open) return;
    const { sender, date, time, body } = open;
    messages.add({
      sender,
      date,
      time,
      ...!isOnlyFile && { channel: path },
      text: sender === undefined ? "" : writtenPart(body.text),
    });
  }

  return taggedLineParser(reading, (text, line) => {
    const stamp = START.exec(text);
    const at = stamp?.findIndex((group, at) => at > 0 && group !== undefined);
    if (!stamp || at !== (kind ??= at)) return open?.body.push(`\n${text.trimEnd()}`);
    close();
    const rest = text.slice(stamp[0].length);
    const [lead = "", sender] = NAME.exec(rest) ?? [];
    if (sender !== undefined) signed++;
    else if (unsigned.count++ === 0) Object.assign(unsigned, { line, text });
    open = {
      sender: sender && plain(sender).replace(/^~ ?/, ""),
      date: asciiDigits(plain(stamp[at!])),
      time: asciiDigits(plain(stamp[at! + 1])).replace(/^[.,، ]+/, ""),
      body: new WholeText(`${name}, in the message on line ${line},`, limits.lineLength),
    };
    open.body.push(rest.slice(lead.length).trimEnd());
  }, () => {
    close();
    if (!isFormatGiven && unsigned.count > Math.max(NOTICES.each * signed, NOTICES.fewest)) {
      const problem = `found ${describe(unsigned.text)}, with a time and no sender as most lines; wanted a chat. ` +
        "Set `inputFormat` to whatsapp if it is one, or to lines";
      throw errorAt("ambiguous-input", name, unsigned.line, problem);
    }
    return messages.end();
  });
}

function writtenPart(body: string): string {
  const text = body.trim().replace(EDITED, "").replace(ATTACHMENT, "").trim();
  if (text.startsWith(OWN_WORDS) || NOTICE.test(text)) return "";
  // As "image omitted" after a caption.
  return text.replace(/ \u200e[\p{L} ]{1,40}$/u, "");
}

function plain(text: string): string {
  return detach(text.replace(/[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim());
}

/** Each script has its ten digits in a row, from 0 or, in those of India, from 6. */
function asciiDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0)!;
    return String(code % 16 - (code >= 0x966 && code <= 0xdef ? 6 : 0));
  });
}
