// From the runs of letters on a PDF's pages to paragraphs.
import { groupBy } from "../../../core/portable.ts";
import { UNSPACED } from "../../text/folding.ts";
import { inColumns } from "./pdf_columns.ts";

/** A header or a footer has up to this many lines, which stand apart from the body. */
const EDGE_LINES = 3;
/** Lines are of different paragraphs once they are this many times their letters' height apart. */
const PARAGRAPH_GAP = 1.6;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)-\n(\p{L}+)/gu;
/** With more than this share of its lines ending in a doubtful hyphen, a document breaks words. */
const BROKEN_SHARE = 0.1;
/** A gutter is at least this many times the letters' height. */
const GUTTER = 0.9;
/** In points. */
const SAME_LEVEL = 3;

/** As PDF.js gives it. */
export interface Run {
  str: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
  isArtifact?: boolean;
}

export interface Line {
  text: string;
  /** It rises towards the page's top. */
  level: number;
  height: number;
  isArtifact?: boolean;
}

/** In the order in which the page has them, unless that runs across its columns. `rotation` is in degrees. */
export function linesOf(runs: Run[], rotation: number): Line[] {
  const spans: (Line & { left: number; right: number; before?: Line })[] = [];
  let isOpen = false;
  for (const { str, transform: [, , slant, scale, x, y], width, hasEOL, isArtifact } of runs) {
    const [level, left, height] = [
      [y, -x, -y, x][rotation / 90],
      [x, y, -x, -y][rotation / 90],
      Math.hypot(slant, scale),
    ];
    const last = spans.at(-1)!;
    const isOnLine: boolean = isOpen && Math.abs(level - last.level) < Math.max(height, last.height);
    if (!str.trim()) {
      if (isOpen) last.text += str;
    } else if (isOnLine && left - last.right < GUTTER * height) {
      last.text += str;
      last.right = Math.max(last.right, left + width);
    } else {
      isOpen = spans.push({
        text: str,
        level,
        height,
        isArtifact,
        left,
        right: left + width,
        before: isOnLine ? last : undefined,
      }) > 0;
    }
    if (hasEOL) isOpen = false;
  }
  const lines: Line[] = [];
  inColumns(spans).forEach(({ text, level, height, isArtifact, before }, at, ordered) => {
    if (before && before === ordered[at - 1]) lines.at(-1)!.text += text;
    else lines.push({ text, level, height, isArtifact });
  });
  return lines;
}

export function joinPages(pages: Line[][]): string {
  const running = runningLines(pages);
  const kept = pages.map((lines) => lines.filter((line) => !running.has(line) && !line.isArtifact));
  const lines = (kept.some(({ length }) => length > 0) ? kept : pages).flat()
    .map((line) => ({ ...line, text: line.text.replaceAll("\0", "").trim() }));
  const text = lines.map((line, at) => (at > 0 ? jointBetween(lines[at - 1], line) : "") + line.text).join("");
  return mendBrokenWords(text.replaceAll("\u00ad", ""), lines.length).trim();
}

/**
 * A hyphen at a line's end either breaks a word, or joins two, as in "long-term". The document's other words often show
 * which. For the rest, it matters whether the document breaks words at all, as word processors by default do not.
 */
function mendBrokenWords(text: string, lineCount: number): string {
  if (!text.includes("-\n")) return text;
  const words = new Set(text.replace(BROKEN_WORD, " ").toLowerCase().match(/\p{L}+(?:-\p{L}+)?/gu));
  const isOneWord = (first: string, second: string): boolean | undefined => {
    const [left, right] = [first.toLowerCase(), second.toLowerCase()];
    if (words.has(`${left}-${right}`) || right[0] !== second[0]) return false;
    return words.has(left + right) || (words.has(left) && words.has(right) ? false : undefined);
  };
  const verdicts = Array.from(text.matchAll(BROKEN_WORD), ([, first, second]) => isOneWord(first, second));
  const count = (verdict?: boolean): number => verdicts.filter((one) => one === verdict).length;
  const breaksWords = count(true) > count(false) || count(undefined) > BROKEN_SHARE * lineCount;
  return text.replace(
    BROKEN_WORD,
    (_, first, second) => first + (isOneWord(first, second) ?? breaksWords ? "" : "-") + second,
  );
}

function jointBetween(above: Line, below: Line): string {
  const drop = above.level - below.level;
  // A sentence may go on in the next column, or on the next page.
  const isApart = drop < 0 ? /[.!?。:]$/.test(above.text) : drop > PARAGRAPH_GAP * Math.max(above.height, below.height);
  if (/(?:\u00ad|\d-)$/.test(above.text.slice(-2)) || (above.text.endsWith("-") && /^\d/.test(below.text))) return "";
  if (isApart || above.text.endsWith("-") || Math.abs(above.height - below.height) > 1) return "\n";
  return UNSPACED.test(above.text.slice(-1)) && UNSPACED.test(below.text[0] ?? "") ? "" : " ";
}

/** The lines at the top and the bottom that are the same on several pages, but for their numbers, and page numbers. */
function runningLines(pages: Line[][]): Set<Line> {
  const edges = pages.flatMap((lines) => {
    const levels = [...groupBy(lines, ({ level }) => Math.round(level)).values()].sort(([a], [b]) => b.level - a.level);
    return [levels, levels.toReversed()].map((inwards) => inwards.slice(0, EDGE_LINES));
  });
  const wordingOf = ({ text }: Line): string =>
    text.trim().toLowerCase().replace(/\d+|^[ivx]+$/g, "0").replace(/\s+/g, " ");
  const repeated = new Set<Line>();
  for (const same of groupBy(new Set(edges.flat(2)), wordingOf).values()) {
    for (const alike of groupBy(same, ({ level }) => Math.round(level / SAME_LEVEL)).values()) {
      // Left and right pages may differ, and so may chapters.
      if (alike.length >= 3 || (alike.length === 2 && pages.length <= 5)) alike.forEach((line) => repeated.add(line));
    }
  }
  const isPageNumber = (line: Line): boolean => /^[-–\s]*(?:page )?0(?: ?(?:of|\/) ?0)?[-–\s]*$/.test(wordingOf(line));
  const running = new Set<Line>();
  for (const inwards of edges) {
    for (const level of inwards) {
      const found = level.filter((line) => repeated.has(line) || isPageNumber(line));
      if (found.length === 0) break;
      found.forEach((line) => running.add(line));
    }
  }
  return running;
}
