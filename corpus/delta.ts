// A Delta table keeps the files that it has replaced, and only its log says which are the table's (Delta's PROTOCOL.md).
import { KedgeError } from "../core/errors.ts";
import { groupBy } from "../core/portable.ts";
import type { Metadata } from "./corpus.ts";
import type { InputFile, InputFolder } from "./folders.ts";
import { valueAt } from "./formats/json_text.ts";

const LOG = "_delta_log/";
const ENTRY = /^(\d{20})\.(?:json|(checkpoint)(?:\.\d{10}\.(\d{10}))?\.parquet)$/;

/** Gives the records of a file of the log. */
export type LogReader = (file: InputFile) => Promise<Metadata[]>;

/** A folder in which each Delta table has only the files of its latest version. */
export async function withoutReplaced(folder: InputFolder, read: LogReader): Promise<InputFolder> {
  const logs = groupBy(
    folder.files.filter(({ name }) => `/${name}`.includes(`/${LOG}`)),
    ({ name }) => name.slice(0, `/${name}`.indexOf(`/${LOG}`)),
  );
  if (logs.size === 0) return folder;
  const live = new Set<string>();
  for (const [root, log] of logs) {
    const refuse = (found: string): KedgeError =>
      new KedgeError("unknown-format", `${folder.name}/${root} is a Delta table ${found}; save it as plain Parquet`);
    const added = new Map<string, unknown>();
    for (const file of inOrder(log, root.length + LOG.length, refuse)) {
      const actions = await read(file);
      if (actions.some(({ sidecar }) => sidecar)) throw refuse("whose checkpoint has sidecar files");
      // One commit may both remove a file and add it again, in either order.
      for (const action of actions) added.delete(pathOf(action.remove));
      for (const { add } of actions) if (add) added.set(pathOf(add), valueAt(add, ["deletionVector", "cardinality"]));
    }
    if ([...added.values()].some(Number)) throw refuse("that marks deleted rows in deletion vectors");
    const present = new Set(folder.files.flatMap(({ name }) => added.has(name.slice(root.length)) ? [name] : []));
    const missing = [...added.keys()].find((path) => !present.has(root + path));
    if (missing !== undefined) throw refuse(`that lacks its file ${missing}`);
    for (const name of present) live.add(name);
  }
  const isInTable = (name: string): boolean =>
    name.split("/").some((_, depth, parts) => logs.has(parts.slice(0, depth).map((part) => `${part}/`).join("")));
  return { name: folder.name, files: folder.files.filter(({ name }) => live.has(name) || !isInTable(name)) };
}

/** The commits from the first or, once those are cleared away, the last checkpoint and the commits after it. */
function inOrder(log: InputFile[], nameStart: number, refuse: (found: string) => KedgeError): InputFile[] {
  const entries = log.flatMap((file) => {
    const [, version, isCheckpoint, parts = 1] = ENTRY.exec(file.name.slice(nameStart)) ?? [];
    return version ? [{ file, version: Number(version), isCheckpoint, parts: Number(parts) }] : [];
  }).sort((a, b) => a.version - b.version);
  const commits = entries.filter(({ isCheckpoint }) => !isCheckpoint);
  const whole = [
    ...groupBy(entries.filter(({ isCheckpoint }) => isCheckpoint), (entry) => `${entry.version} ${entry.parts}`)
      .values(),
  ]
    .findLast((parts) => parts.length === parts[0].parts);
  const checkpoint = commits.length > 0 && commits.every(({ version }, at) => version === at) ? [] : whole ?? [];
  const first = (checkpoint[0]?.version ?? -1) + 1;
  const later = commits.filter(({ version }) => version >= first);
  if (first + later.length === 0 || later.some(({ version }, at) => version !== first + at)) {
    throw refuse("whose log has a gap, or a checkpoint of a kind that Kedge does not read");
  }
  return [...checkpoint, ...later].map(({ file }) => file);
}

/** The log has paths as URIs. */
function pathOf(action: unknown): string {
  const path = valueAt(action, ["path"]);
  return typeof path === "string"
    ? new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path")!
    : "";
}
