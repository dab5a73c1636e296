import { unzipSync } from "fflate";
import { toUint8Array } from "js-base64";
import { damagedFile, KedgeError } from "../../../core/errors.ts";
import { lazy } from "../../../core/lazy.ts";
import { checkLimit } from "../../../core/limits.ts";
import { latin1 } from "../../bytes/pieces.ts";
import { addFileDocument, type Reader, type Reading } from "../reading.ts";
import { openPdf, type PdfTask } from "./pdf_js.ts";
import { joinPages, type Line, linesOf, type Run } from "./pdf_layout.ts";
import { streamWatcher } from "./pdf_streams.ts";

/** With more than this share of its pages empty, part of a file was probably scanned. */
const EMPTY_SHARE = 1 / 3;
/** Readers look this far for the marks at a file's start and end. */
const MARK_BYTES = 1024;

type Mark = { type: string; tag?: string };
type Pdf = Awaited<PdfTask["promise"]>;

/** Adobe's tables for Chinese, Japanese and Korean, which a PDF may name and need not hold. Few files need them. */
const cMaps = lazy(async () => {
  const zip = toUint8Array((await import("./pdf_cmaps.ts")).CMAPS);
  return (wanted: string): Uint8Array | undefined => unzipSync(zip, { filter: ({ name }) => name === wanted })[wanted];
});

/** A PDF is one document, without its running headers and footers. */
export const read: Reader = async (bytes, reading) => {
  const { name, warnings } = reading;
  const whole = await bytes.whole();
  const faults = checkMarks(whole, name);
  let lacksTable = false;
  // PDF.js fetches pages ahead, and in a damaged file leaves their failures unhandled.
  using _ = reading.excuseRejections(isOfPdfJs);
  const task = await openPdf({
    // PDF.js takes the buffer away.
    data: new Uint8Array(whole),
    verbosity: 0,
    isEvalSupported: false,
    useSystemFonts: false,
    useWorkerFetch: false,
    // It asks here for files that it does not come with.
    BinaryDataFactory: class {
      async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
        const table = kind === "cMapUrl" ? (await cMaps())(filename) : undefined;
        if (table) return table;
        lacksTable ||= kind === "cMapUrl";
        throw new Error("It is not to be had");
      }
    },
  }, streamWatcher(reading, faults));
  let pages: Line[][];
  try {
    pages = await readPages(await task.promise, reading, faults);
  } catch (error) {
    if ((error as Error).name !== "PasswordException") {
      throw damagedFile(name, "PDF", error instanceof KedgeError ? error : faults[0] ?? error);
    }
    throw new KedgeError("locked-file", `${name} is locked with a password; save a copy without one`);
  } finally {
    await task.destroy();
    // Unhandled rejections are reported only once the thread is idle.
    await new Promise((resolve) => setTimeout(resolve));
  }

  if (faults[0] instanceof KedgeError) throw faults[0];
  const text = joinPages(pages);
  const ofTable = "in an East Asian encoding that is no part of the PDF standard; print it to a new PDF";
  if (text === "") {
    if (faults.length > 0) throw damagedFile(name, "PDF", faults[0]);
    const problem = lacksTable ? `has no text but ${ofTable}` : "has no text; if it was scanned, run OCR on it first";
    throw new KedgeError("no-text", `${name} ${problem}`);
  }
  const empty = pages.filter(({ length }) => length === 0).length;
  const loss = faults.length > 0
    ? `is cut off or damaged (${faults[0].message}), and some of its text may be missing`
    : lacksTable
    ? `has text that was left out, ${ofTable}`
    : empty > EMPTY_SHARE * pages.length && `has no text on ${empty} of its ${pages.length} pages; were they scanned?`;
  if (loss) warnings.push({ code: "partly-read", message: `${name} ${loss}` });
  addFileDocument(reading, text);
  return {};
};

/** Returns the signs of damage. */
function checkMarks(bytes: Uint8Array, name: string): Error[] {
  if (!latin1(bytes.subarray(0, MARK_BYTES)).includes("%PDF-")) {
    throw damagedFile(name, "PDF", new Error(bytes.length === 0 ? "it is empty" : "it does not start as one does"));
  }
  const end = bytes.subarray(0, bytes.findLastIndex(Boolean) + 1).subarray(-MARK_BYTES);
  return latin1(end).includes("%%EOF") ? [] : [new Error("its end is missing")];
}

function isOfPdfJs(reason: unknown): boolean {
  return reason instanceof Error &&
    (/^(?:FormatError|(?:XRef\w+|ParserEOF|Abort)Exception)$/.test(reason.name) || /pdfjs/.test(reason.stack ?? ""));
}

async function readPages(pdf: Pdf, { name, limits, checkpoint }: Reading, faults: Error[]): Promise<Line[][]> {
  checkLimit(pdf.numPages, limits.documents, `pages in ${name}`);
  const pages: Line[][] = [];
  let length = 0;
  for (let number = 1; number <= pdf.numPages && !(faults[0] instanceof KedgeError); number++) {
    const runs: Run[] = [];
    try {
      const page = await pdf.getPage(number);
      const reader = page.streamTextContent({ includeMarkedContent: true }).getReader();
      // A tagged PDF marks its headers, footers and watermarks as artifacts.
      const isArtifact = [false];
      for (let step; !(step = await reader.read()).done;) {
        await checkpoint();
        for (const item of step.value.items as (Run | Mark)[]) {
          length += "str" in item ? item.str.length + 1 : 1;
          if ("str" in item) runs.push({ ...item, isArtifact: isArtifact.at(-1) });
          else if (item.type === "endMarkedContent") isArtifact.pop();
          else isArtifact.push(isArtifact.at(-1) || item.tag === "Artifact");
        }
        checkLimit(length, Math.min(limits.lineLength, limits.inflatedBytes), `characters or more in ${name}`);
      }
      pages.push(linesOf(runs, page.rotate));
      page.cleanup();
    } catch (error) {
      // PDF.js names all its errors so. The other pages may be whole.
      if (!(error as Error).name?.endsWith("Exception")) throw error;
      if (faults.push(new Error(`page ${number} cannot be read`)) > pages.length + 10) break;
    }
  }
  return pages;
}
