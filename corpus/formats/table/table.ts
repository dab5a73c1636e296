import { describe, type KedgeError } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import { SAMPLE, sampleRows } from "../columns.ts";
import type { Reading } from "../reading.ts";
import { documentTable } from "./documents.ts";
import {
  countSubheaders,
  findHeader,
  isBlank,
  isNamingRow,
  isSurveySubheader,
  mostCommon,
  nameChoices,
  resemblesData,
  usedWidth,
} from "./header.ts";
import { holdsNumbers, numberTable } from "./numbers.ts";
import { placeOf, type Row, rowError, type Table, type TableTraits } from "./rows.ts";

/** Takes the rows of a table in any format. The first ones show its header, and whether it has documents or numbers. */
export function openTable(reading: Reading, traits: TableTraits): Table {
  const { name, options, limits, warnings } = reading;
  const firstRows: Row[] = [];
  let firstLength = 0;
  let filledCount = 0;
  let rowCount = 0;
  let wantedRows: number | undefined;
  let table: Table | undefined;

  function open(): Table {
    const all = firstRows.filter(({ cells }) => !isBlank(cells));
    const filled = all.slice(0, SAMPLE.rows + 1);
    const header = traits.names
      ? { cells: traits.names, line: 0 }
      : options.noHeader
      ? undefined
      : headerIn(filled, reading);
    if (header && !traits.names && header !== filled[0]) {
      const message = `${name}: took ${placeOf(header.line, traits)} as the header, and passed over what is above it`;
      warnings.push({ code: "title-rows", message });
    }
    const below = filled.filter(({ line }) => line > (header?.line ?? 0));
    const subheaders = header ? below.splice(0, countSubheaders(header.cells, below.map(({ cells }) => cells))) : [];
    if (subheaders.length > 0) {
      const places = subheaders.map(({ line }) => placeOf(line, traits)).join(" and ");
      warnings.push({ code: "header-rows", message: `${name}: passed over ${places}, as more of the header` });
    }
    if (header && subheaders.length === 1) header.cells = nameChoices(header.cells, subheaders[0].cells);

    const rows = below.map(({ cells }) => cells);
    const width = traits.dialect
      ? header?.cells.length ?? mostCommon(rows.map(({ length }) => length))
      : Math.max(header?.cells.length ?? 0, ...rows.map(usedWidth));
    const names = Array.from({ length: width }, (_, column) => header?.cells[column]?.trim() ?? "");
    const sample = { source: name, names, rows, firstNested: traits.firstNested };
    const longer = { ...sample, rows: rows.concat(all.slice(filled.length).map(({ cells }) => cells)) };
    const isNumbers = !reading.isMetadata && holdsNumbers(sample, options) &&
      (all.length === filled.length || holdsNumbers(longer, options));
    const isDoubtful = header && !traits.names && subheaders.length === 0 && !isNamingRow(names, options);
    if (!isNumbers && isDoubtful && resemblesData(names, rows)) throw headerError(name, header, traits);
    const opened = isNumbers
      ? numberTable(reading, sample, traits, header)
      : documentTable(reading, longer, traits, header);
    const lastOfHeader = (subheaders.at(-1) ?? header)?.line ?? 0;
    for (const row of firstRows.splice(0)) if (row.line > lastOfHeader) opened.add(row);
    return opened;
  }

  return {
    add(row) {
      checkLimit(row.cells.length, limits.columns, "columns");
      checkLimit(++rowCount, limits.documents, "rows or more");
      if (table) return table.add(row);
      const mayBeEmptyText = traits.names || (firstRows.length > 0 && !traits.dialect?.delimiter);
      if (isBlank(row.cells) && !mayBeEmptyText) return;
      firstRows.push(row);
      if (isBlank(row.cells)) return;
      firstLength += row.cells.reduce((total, cell) => total + cell.length + 1, 0);
      wantedRows ??= sampleRows(options, traits.names ?? row.cells);
      if (++filledCount > wantedRows || (firstLength > SAMPLE.length && filledCount > 2)) table = open();
    },
    pause() {
      if (!table && filledCount >= (options.noHeader ? 1 : 2)) table = open();
    },
    end: () => (table ?? (firstRows.length > 0 ? open() : undefined))?.end() ?? {},
  };
}

/** Among rows that are not blank. Merged cells in a header group the names that stand in the row below. */
export function headerIn(rows: Row[], { options }: Pick<Reading, "options">): Row {
  const all = rows.map(({ cells }) => cells);
  let at = findHeader(all, options);
  const hasNamesBelow = (): boolean => {
    const isNew = (cell: string, column: number): boolean => cell !== all[at][column];
    return !resemblesData(all[at + 1].map((cell, column) => isNew(cell, column) ? cell : ""), all.slice(at + 2));
  };
  while (rows[at].hasMerge && at + 2 < rows.length && !isSurveySubheader(all[at + 1]) && hasNamesBelow()) at++;
  return rows[at];
}

function headerError(name: string, { cells, line }: Row, traits: TableTraits): KedgeError {
  const problem =
    `found ${describe(cells.join(" | "))}, which looks like data, and wanted a header. If there is none, ` +
    "set `noHeader`; if this is one, name a column of it with `textColumn`" +
    (traits.dialect ? `. It was read with ${traits.dialect.description}` : "");
  return rowError("ambiguous-input", name, line, traits, problem);
}
