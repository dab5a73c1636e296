// Which files an output may replace without --force: those that running the command again would make anew.
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { Allowance } from "../../corpus/bytes/inflating.ts";
import { identify, type OwnFile } from "../../corpus/formats/own_files.ts";
import { Disk } from "./disk.ts";

export interface Wanted {
  /** What its flag writes. */
  kinds: OwnFile["kind"][];
  /** For a model that owes nothing to the one that it replaces. */
  freshFit?: { hasSeeds: boolean };
}

const TITLES: Record<OwnFile["kind"], string> = {
  model: "a model",
  sums: "a file of sums",
  result: "a result",
  docTopics: "a table of documents' topics",
  export: "an export",
  review: "a review",
  setAside: "a list of what was set aside",
  saveVectors: "a file of vectors",
  report: "a report",
};

export function identifyAt(path: string): Promise<OwnFile | undefined> {
  return identify(new Disk().file(path), new Allowance(HIGHEST_LIMITS));
}

/** What would be lost with the file at `path`, if anything. */
export async function lossIn(
  path: string,
  info: Deno.FileInfo,
  own: OwnFile | undefined,
  { kinds, freshFit }: Wanted,
): Promise<string | undefined> {
  if (info.size === 0) return undefined;
  if (info.mode !== null && (info.mode & 0o222) === 0) return "it is read-only";
  if (!own || !kinds.includes(own.kind)) {
    return `it is ${own ? `${TITLES[own.kind]}, and not` : "there already, and is not"} ${TITLES[kinds[0]]} from Kedge`;
  }
  // A row that nobody has answered has an empty cell after its `picked`.
  const isAnswered = own.kind === "review" && /,(?:random|doubtful),(?!,)/.test(await Deno.readTextFile(path));
  if (own.isChanged || isAnswered) return "it has been changed since Kedge wrote it";
  if (own.kind === "report") {
    const { splitReport } = await import("../../web/report/report.ts");
    const { report = "" } = splitReport(await Deno.readTextFile(path));
    if (report.includes('"names":{"')) return "it is a report that was saved with your names for its topics";
  }
  if (!freshFit) return undefined;
  const [{ loadModel }, { hasUsersWork }] = await Promise.all([
    import("../../topics/model/model_file.ts"),
    import("../../topics/model/edit.ts"),
  ]);
  try {
    const isEdited = hasUsersWork(loadModel(await Deno.readFile(path)), freshFit.hasSeeds);
    return isEdited
      ? "it is a model with your names, merges or labels, which a new fit loses and update keeps"
      : undefined;
  } catch {
    return "it is a model that this Kedge cannot open";
  }
}
