// WebVTT and SubRip. Their libraries need Node's streams or a browser's DOM, and know nothing of speakers.
import { Parser as HtmlParser } from "htmlparser2";
import { describe, errorAt, KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { detach } from "../text/folding.ts";
import { wordsIn } from "./columns.ts";
import { taggedLineParser } from "./lines.ts";
import type { Parser, Reading } from "./reading.ts";
import { namedRecords } from "./records.ts";

const CLOCK = String.raw`((?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?)`;
const TIMING = new RegExp(String.raw`^${CLOCK}[ \t]{0,9}-->[ \t]{0,9}${CLOCK}(?!\S)`);
const VOICE = /<v(?:\.[^\s<>]{0,200})?\s([^<>]{1,200})>/;
/** As Zoom, Whisper and broadcasters name a speaker, where the format has no place for one. */
const NAME = /^(?:>> ?|- ?)?(?:\[([^\]\n]{1,60})\]:|([\p{L}+][^:!?\n]{0,59})[:：])(?:\s|$|(?<=：))/u;
const MAX_NAME_WORDS = 6;
/** Where nobody is named, a passage ends at a pause, at the end of a sentence once it is long, or at its longest. */
const PASSAGE = { pauseSeconds: 1, words: 30, mostWords: 100 };

/** A line of a cue. */
interface Said {
  start: number;
  end: number;
  voice?: string;
  text: string;
}

/** A document for each turn: all that a speaker says until another does. */
export function transcriptParser(reading: Reading): Parser {
  const { name, limits, values } = reading;
  const said: Said[] = [];
  let cue: Omit<Said, "text"> | undefined;
  /** It is the next cue's identifier, and no text, if a timing follows. */
  let waiting: string | undefined;
  let [isAfterBlank, isNote, length] = [true, false, 0];

  function take(text?: string): void {
    if (!cue || !text) return;
    checkLimit(length += text.length + 1, limits.wholeFileLength, `characters or more in ${name}`);
    for (const part of text.split(/(?=<v[\s.])/)) {
      values.add(1, name);
      checkLimit(said.length + 1, limits.documents, `lines or more in ${name}`);
      const voice = VOICE.exec(part)?.[1];
      said.push({ ...cue, voice: voice && plainText(voice), text: plainText(part) });
    }
  }

  return taggedLineParser(reading, (untrimmed, line) => {
    const text = untrimmed.trim();
    const timing = TIMING.exec(text);
    if (timing) {
      [cue, waiting, isNote] = [{ start: secondsOf(timing[1]), end: secondsOf(timing[2]) }, undefined, false];
    } else if (/^\d[\d:.,]{4,16} {0,9}(?:-->|-{1,2}$)/.test(text)) {
      throw errorAt(
        "damaged-file",
        name,
        line,
        `found ${describe(text)}, wanted times as 00:01:02.000 --> 00:01:05.000`,
      );
    } else if (text === "") {
      isNote = false;
    } else if (!(isNote ||= isAfterBlank && /^(?:(?:NOTE|WEBVTT)(?:\s|$)|(?:STYLE|REGION)$)/.test(text))) {
      take(waiting);
      waiting = isAfterBlank || /^\d+$/.test(text) ? text : undefined;
      if (waiting === undefined) take(text);
    }
    // YouTube starts a cue with a line of one space.
    isAfterBlank = text === "" && (isAfterBlank || said.at(-1)?.start === cue?.start || untrimmed === "");
  }, () => {
    if (!/^\d+$/.test(waiting ?? "")) take(waiting);
    const turns = turnsOf(withSpeakers(said));
    if (turns.length === 0) throw new KedgeError("no-text", `${name} has no cue with text; wanted WebVTT or SubRip`);
    const records = namedRecords(reading);
    for (const { voice = "", start, texts } of turns) {
      const text = texts.join(" ");
      checkLimit(text.length, limits.lineLength, `characters in a turn of ${name}`);
      records.add({
        speaker: detach(voice),
        time: clockOf(start),
        ...!reading.isOnlyFile && { file: reading.path },
        text,
      });
    }
    return records.end();
  });
}

function secondsOf(clock: string): number {
  return clock.replace(",", ".").split(":").reduce((total, part) => 60 * total + Number(part), 0);
}

function clockOf(seconds: number): string {
  return [seconds / 3600, seconds / 60 % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, "0"))
    .join(":");
}

/** Without tags, readings, SubRip's positions, and sounds such as [Music]. */
function plainText(marked: string): string {
  let text = marked.replace(/<rt>[^<]*|<[/\w][^<>]*>|\{\\[^{}]*\}|\[[^[\]]{1,40}\](?!:)|♪/g, "");
  if (text.includes("&")) {
    const pieces: string[] = [];
    new HtmlParser({ ontext: (piece) => pieces.push(piece) }).end(text.replaceAll("<", "&lt;"));
    text = pieces.join("");
  }
  return text.trim();
}

/** Words before a colon are a name if they come again, or if most lines start so. Else they are as "Note: …". */
function withSpeakers(said: Said[]): Said[] {
  if (said.some(({ voice }) => voice)) return said;
  const leads = said.map(({ text }) => NAME.exec(text))
    .map((lead) =>
      lead && wordsIn(lead[0]) <= MAX_NAME_WORDS ? { name: (lead[1] ?? lead[2]).trim(), lead } : undefined
    );
  const counts = new Map<string, number>();
  for (const found of leads) if (found) counts.set(found.name, (counts.get(found.name) ?? 0) + 1);
  const cues = new Set(said.map(({ start }) => start)).size;
  const isUsual = 2 * leads.filter(Boolean).length > cues;
  const isName = (name: string): boolean => isUsual || (counts.get(name)! > 1 && !/(?:^|\s)\p{Ll}\S*$/u.test(name));
  const hasNames = isUsual || [...counts.keys()].filter(isName).length > 1;
  return said.map((line, at) => {
    const found = leads[at];
    return found && hasNames && (isName(found.name) || !/(?:^|\s)\p{Ll}/u.test(found.name))
      ? { ...line, voice: found.name, text: line.text.slice(found.lead[0].length) }
      : line;
  });
}

function turnsOf(said: Said[]): { voice?: string; start: number; texts: string[] }[] {
  const turns: ReturnType<typeof turnsOf> = [];
  let [voice, words]: [string | undefined, number] = [undefined, 0];
  let last: Said | undefined;
  for (const line of said) {
    voice = line.voice ?? voice;
    if (line.text === "") continue;
    const turn = turns.at(-1);
    const isPause = !last || line.start - last.end >= PASSAGE.pauseSeconds;
    // Captions that roll show each line again above the next.
    const isRepeat = !isPause && voice === turn?.voice && line.text === last!.text && line.start !== last!.start;
    const isOver = isPause || /^(?:>>|- )/.test(line.text) || words >= PASSAGE.mostWords ||
      (words >= PASSAGE.words && /[.!?。！？]$/.test(last!.text.slice(-1)));
    const isSameCue = line.start === last?.start && !/^(?:>>|- )/.test(line.text);
    last = line;
    if (isRepeat) continue;
    if (!turn || voice !== turn.voice || (voice === undefined && isOver && !isSameCue)) {
      turns.push({ voice, start: line.start, texts: [] });
      words = 0;
    }
    turns.at(-1)!.texts.push(line.text.replace(/^(?:>>|- )\s*/, ""));
    words += wordsIn(line.text);
  }
  return turns;
}
