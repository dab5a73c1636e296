// A report: the viewer, on the data in its own file.
import type { Documents } from "../../corpus/text/documents.ts";
import { modelInBase64 } from "../../topics/model/model_file.ts";
import { writeCsv } from "../../topics/rows/csv.ts";
import { exportTable } from "../../topics/rows/export_table.ts";
import { FOR_SPREADSHEETS } from "../../topics/rows/export.ts";
import { DocumentTable } from "../report/document_table.ts";
import { parseBlock, type Report, reportPieces, type Shell } from "../report/report.ts";
import { TextSearch } from "../report/text_search.ts";
import { show } from "./dom.ts";
import { fileStem, saveFile } from "./downloads.ts";
import { State } from "./state.ts";
import { Viewer } from "./viewer.ts";

const report: Report = JSON.parse(document.getElementById("report")!.textContent!);
const blocks = [...document.querySelectorAll("script.rows")];
const shell: Shell = [
  `<!doctype html>\n<html lang="en">\n${document.head.outerHTML}\n<body>\n`,
  `${document.querySelector("script[type=module]")!.outerHTML}\n</body>\n</html>\n`,
];

/** A block at a time, so that the topics can be read meanwhile. */
async function loadTable(length: number): Promise<DocumentTable> {
  const texts: (string | undefined)[] = [];
  const search = new TextSearch(length, (row) => texts[row], report.forms ?? [], state.namedModel.text?.languages);
  const table = new DocumentTable(report.result.topics.length, search);
  let pauseAt = 0;
  for (const block of blocks.splice(0)) {
    if (performance.now() > pauseAt) {
      await new Promise((resolve) => setTimeout(resolve));
      pauseAt = performance.now() + 40;
    }
    for (const row of parseBlock(block.textContent!)) {
      texts.push(row.text);
      table.add(row);
    }
  }
  return table;
}

/** New names outlast a reload, where the browser lets a file keep anything. */
function keptNames(key: string, names?: Report["names"]): Report["names"] {
  try {
    if (names) localStorage.setItem(key, JSON.stringify(names));
    return JSON.parse(localStorage.getItem(key)!) ?? undefined;
  } catch {
    return undefined;
  }
}

const { contents = { documents: 0, holds: "nothing" }, title } = report;
// The model's file ends in its checksum.
const key = `kedge ${location.pathname} ${report.result.model!.slice(-12)}`;
const state: State = new State(
  { ...report, names: keptNames(key) ?? report.names },
  contents.holds === "nothing"
    ? undefined
    : { length: contents.documents, find: async (query) => (await table!).find(query) },
);
const table = state.documents && loadTable(contents.documents);
state.onRenamed = () => keptNames(key, state.givenNames);

async function saveRows(): Promise<void> {
  const rows = [...await table!];
  const documents = {
    id: (at) => rows[at].id,
    metadata: rows.map(({ metadata }) => metadata),
    text: (at) => rows[at].text,
    row: (at) => rows[at].text === undefined ? { names: ["id"], cells: [rows[at].id] } : rows[at].input,
  } as Documents;
  const made = exportTable({ result: state.namedResult, length: rows.length, rows, documents });
  saveFile(`${fileStem(title)}-topics.rows.csv`, new Blob([...writeCsv(made, FOR_SPREADSHEETS)]));
}

async function saveReport(): Promise<void> {
  const result = { ...state.namedResult, model: modelInBase64(state.namedModel) };
  const pieces = reportPieces(shell, await table ?? [], { ...report, result, names: state.givenNames });
  saveFile(`${fileStem(title)}-topics.html`, new Blob([...pieces]));
}

const HOLDINGS = {
  text: "This file holds the documents' text. Share it as you would share them.",
  topics: contents.isCut
    ? "The documents' text was too long for one file, so this one has only their ids, their topics and some passages."
    : "This file holds the topics' words and each document's id and topics, but no document's text.",
  nothing: contents.isCut
    ? "There were too many documents to list in one file, so it offers no rows. --doc-topics or --export writes them all."
    : "",
};
const viewer = new Viewer();
show(viewer.element, `${title} · Kedge`);
viewer.draw(state, {
  holdings: HOLDINGS[contents.holds],
  downloads: { Report: saveReport, Rows: table && saveRows },
  documentCount: contents.documents || undefined,
});
