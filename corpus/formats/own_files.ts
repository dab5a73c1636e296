// Tells the files that Kedge writes from all others, by their content. They are not read from a folder, and only they may
// be replaced.
import type { InputFile } from "../bytes/file_bytes.ts";
import type { Allowance } from "../bytes/inflating.ts";
import { joinBytes, latin1 } from "../bytes/pieces.ts";
import { isZip, openZip } from "../bytes/zip.ts";

const STARTS = {
  model: /^kedge-model \d/,
  sums: /^kedge-sums \d/,
  // JSON, the classic summary, and an update's table.
  result: /^(?:\{"topics":\[\{"id":0,"name":|.* \(-?\d\.\d{3}e[+-]\d+\):\n\t| *# {2}topic +share )/,
  docTopics: /^id,(?:topic_0,(?:topic_1|topic|main_topic),|topic,name,(?:confidence,)?fit\n)/,
  review: /^\ufeff(?:kedge_)?topic,.*,picked,correct_topic,"←/,
  export: /^\ufeff(kedge_|)topic(?: \(\d+\))?,\1share(?: \(\d+\))?,\1(?:confidence(?: \(\d+\))?,\1)?fit\b/,
  setAside: /^kind,documents,text\n/,
  saveVectors: /^.NUMPY.{4}\{ {2}'descr'/,
  report: /Content-Security-Policy.*\n<title>Kedge<\/title>/,
};
const START_BYTES = 1000;
/** An export has these columns ahead of the input's. */
export const EXPORT_LEAD = ["topic", "share", "confidence", "fit", "other_topics", "evidence"] as const;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** The time of every part of an exported workbook. No other program that saves it keeps that. */
export const WORKBOOK_TIME: Date = new Date(2000, 0);

export interface OwnFile {
  kind: keyof typeof STARTS;
  /** Whether another program has saved it since. */
  isChanged?: boolean;
}

export function startsAsReport(start: string): boolean {
  return STARTS.report.test(start.slice(0, START_BYTES));
}

/** How many of a table's first columns an export added, or 0. Older exports had fewer, and a person may delete some. */
export function exportLead(names: readonly string[]): number {
  if (!STARTS.export.test(`\ufeff${names.slice(0, EXPORT_LEAD.length).join(",")}`)) return 0;
  if (!names[2].includes("confidence")) return 3;
  const prefix = names[0].split("topic")[0];
  return EXPORT_LEAD.reduce((lead, name) => lead + Number(names[lead]?.split(" (")[0] === prefix + name), 0);
}

/** For all but workbooks and Parquet, the first bytes tell. */
export function identifyText(head: Uint8Array): OwnFile | undefined {
  const start = decoder.decode(head.subarray(0, START_BYTES));
  const kind = (Object.keys(STARTS) as OwnFile["kind"][]).find((kind) => STARTS[kind].test(start));
  if (kind) return { kind };
  const names = start.replace(/^\ufeff/, "").split(/[,;\t]/, EXPORT_LEAD.length).map((name) =>
    name.replaceAll('"', "")
  );
  return exportLead(names) ? { kind: "export", isChanged: true } : undefined;
}

/** Undefined for any other file, and for one that cannot be read. A file with no `slice` is streamed from its start. */
export async function identify(file: InputFile, allowance: Allowance): Promise<OwnFile | undefined> {
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    if (file.slice) return new Uint8Array(await file.slice(start, end).arrayBuffer());
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of file.stream()) if (pieces.push(piece) && (size += piece.length) >= end) break;
    return joinBytes(pieces).subarray(start, end);
  };
  try {
    const head = await read(0, START_BYTES);
    if (isZip(head) && /\.xlsx$/i.test(file.name) && file.size! <= allowance.limits.zipBytes) {
      const parts = await openZip(await read(0, file.size!), file.name, allowance);
      const sheets = latin1(joinBytes([...parts.find(({ name }) => name === "xl/workbook.xml")!.stream()]));
      const kind = /<sheets>\s*<sheet [^>]*name="Documents"[^]*name="Topics"/.test(sheets)
        ? "export"
        : /<sheets>\s*<sheet [^>]*name="Review"[^]*name="Choices"/.test(sheets) && "review";
      if (!kind) return undefined;
      // A program that copies the parts' times still writes their sizes ahead of them, where Kedge sets this flag.
      const isStreamed = head[6] & 8;
      return { kind, isChanged: !isStreamed || parts.some(({ time }) => +time !== +WORKBOOK_TIME) };
    }
    if (latin1(head.subarray(0, 4)) === "PAR1") {
      const { readFooter } = await import("./parquet/footer.ts");
      const { schema, created_by } = await readFooter({ size: file.size!, read }, file.name);
      if (!exportLead(schema.slice(1).map(({ name }) => name))) return undefined;
      return { kind: "export", isChanged: created_by !== "hyparquet" };
    }
    return identifyText(head);
  } catch {
    // Whoever reads it in earnest will say what is wrong.
    return undefined;
  }
}
