// What the page and its Worker say to each other, and what is kept of a piece of work. All of it is plain data.
import type { Progress } from "../../core/progress.ts";
import type { ColumnChoice } from "../../corpus/formats/columns.ts";
import type { Report } from "../report/report.ts";

/** A copy of a file, which stays as it is when the file is saved again. */
export interface Entry {
  name: string;
  blob: Blob;
}

/** What a person dropped at one time. */
export interface Input {
  id: string;
  items: (Entry | { name: string; files: Entry[] })[];
}

/** The form's fields, as text. */
export type Options = Record<string, string>;

/** By topic, the names that a person gave. */
export type Names = Record<number, string>;

/** Topics as a fit, a merge or an update left them. */
export interface Snapshot extends Pick<Report, "result" | "forms"> {
  id: string;
  /** The first is that of the first fit, and the others are updates. Each has the options that it was read by. */
  sources: { input: string; options: Options }[];
  options: Options;
  /** How many there are to list. */
  documents?: number;
}

/** All that the Worker needs to know of the topics on show. */
export interface View {
  snapshot: Snapshot;
  inputs: Input[];
  names: Names;
}

/** What a job has made. */
export interface Outcome extends Pick<View, "snapshot" | "names"> {
  /** The given names whose topics a refit has changed much, and those that it had no topic left for. */
  changed?: string[];
  lost?: string[];
  title?: string;
}

/** A file to save, and what had to give way in it. */
export interface Download {
  blob: Blob;
  notes: string[];
}

export type ToWorker =
  | { kind: "start"; engineUrl: string; helperUrl: string }
  | { kind: "call"; id: number; method: string; args: unknown[] }
  | { kind: "cancel"; id: number };

export interface Failure {
  message: string;
  /** Absent for a fault of Kedge's own. */
  code?: string;
  choices?: ColumnChoice[];
}

export type FromWorker = { id: number } & ({ progress: Progress } | { value: unknown } | { failure: Failure });
