// A report: the viewer, on the data in its own file.
import { modelInBase64 } from "../../topics/model/model_file.ts";
import { programCsv } from "../../topics/rows/csv.ts";
import { metadataKeys } from "../../topics/rows/table.ts";
import { DocumentTable } from "../report/document_table.ts";
import { parseBlock, type Report, reportPieces, type Shell } from "../report/report.ts";
import { html, show } from "./dom.ts";
import { fileStem, saveFile } from "./downloads.ts";
import { State } from "./state.ts";
import { viewer } from "./viewer.ts";

const report: Report = JSON.parse(document.getElementById("report")!.textContent!);
const blocks = [...document.querySelectorAll("script.rows")];
const shell: Shell = [
  `<!doctype html>\n<html lang="en">\n${document.head.outerHTML}\n<body>\n`,
  `${document.querySelector("script[type=module]")!.outerHTML}\n</body>\n</html>\n`,
];

/** A block at a time, so that the topics can be read meanwhile. */
async function loadTable(length: number): Promise<DocumentTable> {
  const table = new DocumentTable(length, report.result.topics.length);
  let pauseAt = 0;
  for (const block of blocks.splice(0)) {
    if (performance.now() > pauseAt) {
      await new Promise((resolve) => setTimeout(resolve));
      pauseAt = performance.now() + 40;
    }
    for (const row of parseBlock(block.textContent!)) table.add(row);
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
const table = contents.holds === "nothing" ? undefined : loadTable(contents.documents);
// The model's file ends in its checksum.
const key = `kedge ${location.pathname} ${report.result.model!.slice(-12)}`;
const state = new State(
  { ...report, names: keptNames(key) ?? report.names },
  table && { length: contents.documents, find: async (query) => (await table).find(query) },
);
state.onRenamed = () => keptNames(key, state.givenNames);

async function saveCsv(): Promise<void> {
  const keys = metadataKeys(Iterator.from(await table!).map(({ metadata }) => metadata));
  saveFile(`${fileStem(title)}-topics.csv`, new Blob([...programCsv(state.names, await table!, keys)]));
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
    ? "There were too many documents to list in one file, so it offers no CSV. --doc-topics or --export writes them all."
    : "",
};
const status = html("p", { class: "status facts" }, HOLDINGS[contents.holds]);
const downloads = { Report: saveReport, CSV: table && saveCsv };
show(viewer(state, { status, downloads, documentCount: contents.documents || undefined }), `${title} · Kedge`);
