// Most programs write a page column by column. Some write it line by line, across the columns.
import { groupBy } from "../../../core/portable.ts";
import { wordsIn } from "../columns.ts";

/** A column has at least so many lines, and most have so many words, which the cells of a table seldom do. */
const COLUMN = { lines: 3, words: 4 };
const MAX_COLUMNS = 4;
/** In points. */
const ALIGNED = 2;

/** A part of a line, up to a wide gap. */
interface Span {
  text: string;
  left: number;
  right: number;
}

/** The spans of a page, with all of a column ahead of the next. What crosses the gutter, as a heading does, stays put. */
export function inColumns<Part extends Span>(spans: Part[], columns = MAX_COLUMNS): Part[] {
  const isProse = ({ text }: Span): boolean => wordsIn(text) >= COLUMN.words;
  const prose = spans.filter(isProse);
  const firstEnd = prose.reduce((least, { right }) => Math.min(least, right), Infinity);
  const starts = [
    ...groupBy(prose.filter(({ left }) => left > firstEnd), ({ left }) => Math.round(left / ALIGNED)).values(),
  ];
  const most = starts.reduce((most, { length }) => Math.max(most, length), COLUMN.lines);
  const gutter = starts.filter(({ length }) => 2 * length >= most && length >= COLUMN.lines)
    .reduce((least, [{ left }]) => Math.min(least, left - ALIGNED), Infinity);
  if (columns < 2 || gutter === Infinity) return spans;

  const blocks: Part[][] = [[]];
  for (const span of spans) {
    if (span.left < gutter && span.right > gutter) blocks.push([span], []);
    else blocks.at(-1)!.push(span);
  }
  return blocks.flatMap((block) => {
    const sides = [block.filter(({ left }) => left < gutter), block.filter(({ left }) => left >= gutter)];
    const areColumns = sides.every((side) =>
      side.length >= COLUMN.lines && 2 * side.filter(isProse).length > side.length
    );
    // Columns that are written in turn keep their order, which is from the right in Arabic and Hebrew.
    const crossings = block.filter(({ left }, at) => at > 0 && left < gutter !== block[at - 1].left < gutter).length;
    return areColumns && crossings >= 2 * COLUMN.lines - 1 ? [...sides[0], ...inColumns(sides[1], columns - 1)] : block;
  });
}
