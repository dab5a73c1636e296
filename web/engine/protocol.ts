// What the page and its Worker say to each other, and what is kept of a piece of work. All of it is plain data.
import type { Progress } from "../../core/progress.ts";
import type { Label, Report, Row } from "../report/report.ts";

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

export const conditionsOf = (where = ""): string[] => where.split(";").map((one) => one.trim()).filter(Boolean);

/** By topic, the names that a person gave. */
export type Names = Record<number, string>;

/** Topics as a fit, a merge, a split or an update left them. Without `labels`, an earlier release's tagger counted them. */
export interface Snapshot extends Pick<Report, "result" | "forms" | "labels"> {
  id: string;
  /**
   * The first is that of the first fit, and the others are updates. Each has how it was read, and where its text was. One
   * that `skipsKnown` leaves out the rows that earlier ones have.
   */
  sources: { input: string; options: Options; textColumn?: string; skipsKnown?: boolean }[];
  options: Options;
  /** How many there are to list. */
  documents?: number;
}

/** All that the Worker needs to know of the topics on show: a snapshot, and what a person has decided since. */
export interface View {
  snapshot: Snapshot;
  inputs: Input[];
  names: Names;
  /** With the snapshot's own. */
  labels: Label[];
}

/** Whether the snapshot's result is the view's, but for its names. */
export function isAsStored({ snapshot, labels }: View): boolean {
  return snapshot.documents === undefined || JSON.stringify(labels) === JSON.stringify(snapshot.labels);
}

/** What a job has made. */
export interface Outcome {
  snapshot: Snapshot;
  names?: Names;
  title?: string;
  /** What a person should know of it, in sentences. */
  cautions?: string[];
}

/** A row to check, and why. */
export type Picked = Row & { position: number; picked: "random" | "doubtful" | "again" };

/** A file to save, and what had to give way in it. */
export interface Download {
  blob: Blob;
  notes: string[];
}

export type ToWorker =
  | { kind: "start"; engineUrl: string; helperUrl: string }
  | { kind: "call"; id: number; method: string; args: unknown[]; mayDownload: boolean }
  | { kind: "cancel"; id: number };

/** What a person can choose from, for one option. */
export interface Question {
  option: string;
  choices: { value: string; label: string; samples?: string[] }[];
}

export interface Failure {
  message: string;
  /** Absent for a fault of Kedge's own. With `needs-download`, the call is to be made again once a person agrees. */
  code?: string;
  question?: Question;
}

export type FromWorker = { id: number } & ({ progress: Progress } | { value: unknown } | { failure: Failure });
