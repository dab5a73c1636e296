import type { Warning } from "../core/errors.ts";
import type { Metadata } from "../corpus/corpus.ts";
import type { Source } from "../corpus/formats/parser.ts";
import type { Period } from "../corpus/metadata/calendar.ts";
import type { GroupName } from "../corpus/metadata/partition.ts";
import type { SetAside } from "../corpus/text/set_aside.ts";

/** A word, with P(word | topic). */
export interface WeightedWord {
  word: string;
  weight: number;
  /** The spellings behind it, the commonest first, where there are several. */
  forms?: string[];
}

/** A document that shows what a topic is about. */
export interface TypicalDocument {
  id: string;
  /** How much of it is this topic. */
  share: number;
  /** The passage of it that is most about the topic. */
  excerpt?: string;
  metadata?: Metadata;
}

/** What one document is about. */
export interface DocumentTopics {
  /** As given, or else its position from 1. */
  id: string;
  /** Its share of each topic, summing to 1; null if it was skipped. */
  topics: number[] | null;
  /** Its main topic's id, or null where none fits. `topics` has its shares either way. */
  topic: number | null;
  /** That topic's name. */
  name?: string | null;
  /** From 0 to 1: the share of the model's own documents of its length that the topics explain less well. 0 if skipped. */
  fit: number;
  /** Why it has no topics. */
  skipped?: string;
  metadata?: Metadata;
}

/** How text was turned into words. */
export interface TextReport {
  /** ISO 639-1 codes, as given or as found, with commas between them. */
  language: string;
  /** Which words were left out: the language's, the user's own, both or none. */
  stopwords: "language" | "own" | "both" | "none";
  /** How many pairs were joined. */
  phrases: number;
  /** How many documents were cut into passages, which a size then counts as documents. */
  cutDocuments: number;
  /** What cleaning passed over. */
  setAside: SetAside[];
}

/** One topic. */
export interface Topic {
  /** Its position in the result's list, and its number in every view. */
  id: number;
  /** What a person would call it: two or three telling terms, or the user's own name. */
  name: string;
  /** For a seeded topic: its seed words, as the vocabulary has them. */
  seeds?: string[];
  /** The word that the QR picked for it, or the seed that is most its own. */
  anchor: string;
  /** The anchor's distance from the span of the earlier anchors: the diagonal of R. */
  anchorScore: number;
  /** Its share of the corpus. Sums to 1 over the topics. */
  prevalence: number;
  /** How many documents have it as their `topic`. Absent without documents, and where very many are not listed. */
  documents?: number;
  /** From `update`: whether this update added it. */
  isNew?: boolean;
  /** The mean NPMI over pairs of its ten likeliest words, from −1 to 1; null without documents. */
  coherence: number | null;
  /** With `include: ["stability"]`: how well it comes back in fits of resampled documents, from 0 to 1. */
  stability?: number;
  /** Its likeliest words, by falling weight. */
  words: WeightedWord[];
  /** The words that best tell it from the other topics, best first. */
  distinctiveWords: WeightedWord[];
  /** Up to five documents that are most clearly about it, by falling share. Absent for a co-occurrence matrix. */
  typicalDocuments?: TypicalDocument[];
}

/** The evidence for one number of topics. */
export interface SelectionPoint {
  topics: number;
  /** The eigenvalue that the last of them adds, as a share of the largest. */
  eigenvalue: number;
  /** How much of that eigenvalue is found again in held-out documents. Null for a co-occurrence matrix. */
  heldOut: number | null;
}

/** How `topics: "auto"` chose. */
export interface Selection {
  topics: number;
  /** Why, in a sentence. */
  reason: string;
  /** From one topic up. */
  curve: SelectionPoint[];
}

/** The documents that have one value, or fall in one period. */
export interface Group extends GroupName {
  /** How many the shares are the mean of. */
  documents: number;
  /** By topic number: the mean of the documents' shares. Sums to 1. */
  shares: number[];
  /** By topic number: the lower end of the share's interval. */
  low: number[];
  /** By topic number: its upper end. */
  high: number[];
}

/** The topics' shares for each value of a column. */
export interface Groups {
  column: string;
  /** The length of a group where the column holds dates or years, and else null. */
  period: Period | null;
  /** The intervals' level: 0.95. */
  level: number;
  /** In order of time, size or the alphabet. Only those that have documents. */
  values: Group[];
  /** How many documents are in no group, for want of a value or of known words. */
  leftOut: number;
  /** For dates, by topic number: how its share changes from the first period to the last, along a straight line. */
  trends?: Estimate[];
  /** For dates: the topics that rise steadily, and by more than chance explains. The steepest is first. */
  rising?: number[];
  /** For dates: those that fall. */
  falling?: number[];
  /** For a column of numbers. */
  means?: Means;
}

/** A figure for one topic. Its interval allows for all the comparisons in the result. */
export interface Estimate {
  topic: number;
  value: number;
  low: number;
  high: number;
  /** On which side of no difference the whole interval lies; null where chance could explain the figure. */
  direction: "higher" | "lower" | null;
}

/** A number's mean in each topic. */
export interface Means {
  /** Over all the documents that have a number. Each topic's `direction` is against this. */
  overall: number;
  /** Over the documents that have it as their `topic`. A topic that has none with a number is not listed. */
  topics: (Estimate & { documents: number })[];
}

/** What one column, or one of its values, does to the topics' shares while the other columns are held fixed. */
export interface Effect {
  column: string;
  /** A category against the other documents, one unit more of a number, or the last period against the first. */
  kind: "category" | "number" | "date";
  /** For a category. */
  value?: string;
  /** How many documents it rests on: for a category, those that have the value. */
  documents: number;
  /** By topic number: the difference in its share. */
  topics: Estimate[];
}

/** Two topics or themes, merged into a broader theme. */
export interface Theme {
  /** Numbered on from the last topic. */
  id: number;
  name: string;
  /** The ids of its two parts, the larger first. Each is a topic or an earlier theme. */
  children: [number, number];
  /** All the topics under it, with like ones side by side. */
  topics: number[];
  /** The sum of theirs. */
  prevalence: number;
  /** How unlike its two parts are. It never falls from one theme to the next. */
  distance: number;
}

/** Two topics that tend to share documents. */
export interface RelatedTopics {
  topics: [number, number];
  /** How many documents have a good part of each. */
  documents: number;
  /** How many times as many those are as chance would give. */
  lift: number;
}

/** What `by` and `include: ["tree"]` add to a result. */
export interface Analyses {
  /** With `by`: one for each of its columns. */
  groupings?: Groups[];
  /** With several columns in `by`. */
  effects?: Effect[];
  /** With `include: ["tree"]`: the topics merged step by step, until the last theme has them all. */
  tree?: Theme[];
  /** With `include: ["tree"]`, where there are documents: the most telling pairs first. */
  related?: RelatedTopics[];
}

/** The documents that have text, and no `topic`. */
export interface NoTopic {
  documents: number;
  /** Of those that have text. */
  share: number;
}

/** A topic's share of the model's earlier documents, and of the new ones. */
export interface Shift {
  topic: number;
  name: string;
  before: number;
  now: number;
}

/** What an update found. */
export interface Changes {
  /** The ids of the topics that it added. */
  newTopics: number[];
  /** By falling gain. */
  grew: Shift[];
  /** By falling loss. */
  faded: Shift[];
  /** The words and phrases that the model has taken in, the most frequent first. */
  newWords: string[];
}

/** The size of a matrix. */
export interface Size {
  /** Null for a co-occurrence matrix. */
  documents: number | null;
  words: number;
  nonZeros: number;
}

/** How a fit went. Its size is that of the matrix fitted, after any trimming. */
export interface Diagnostics extends Size {
  method: string;
  /** The backend that ran: `cpu` or `gpu`. */
  backend: string;
  /** The adapter's name, on `gpu`. */
  adapter?: string;
  solver: string;
  /** Whether the simplex problems, the refinement and the documents' shares all settled. A warning says which did not. */
  converged: boolean;
  /** Over all words. */
  iterations: number;
  /** The words that `eg` left unconverged, and the active set finished. */
  finishedByActiveSet: number;
  /** The largest |Σx − 1| over the words. */
  maxSimplexError: number;
  /** The largest bound, over the words, on the distance from the optimal value. */
  maxGap: number;
  /** For `refined`: how many times it went over the counts to refine the topics. */
  passes?: number;
  /** Present when words were trimmed. */
  beforeTrimming?: Size;
  /** For files. */
  input?: Source;
  /** For text. */
  text?: TextReport;
  /** `read`, each phase, `fit` (from counts to topics) and `total`. */
  timingsMs: Record<string, number>;
}

/** What `mine` returns, `--json` prints and `POST /v1/topics` answers. */
export interface MineResult extends Analyses {
  /** By falling prevalence; for `classic`, in the order in which the anchors were picked. */
  topics: Topic[];
  /** With `include: ["matrix"]`. A given vocabulary keeps its order. */
  vocabulary?: string[];
  /** With `include: ["matrix"]`: topics by words, each row summing to 1. */
  topicWord?: number[][];
  /** With `include: ["documents"]`: one for every document of the input, in its order. */
  documents?: DocumentTopics[];
  /** With `include: ["model"]`: the model's file, in base64. */
  model?: string;
  /** With `topics: "auto"`. */
  selection?: Selection;
  noTopic?: NoTopic;
  /** From `update`. */
  changes?: Changes;
  diagnostics: Diagnostics;
  warnings: Warning[];
}

/** What `infer` returns and `POST /v1/infer` answers. */
export interface InferResult extends Analyses {
  /** The model's topics, by id. */
  topics: Pick<Topic, "id" | "name" | "documents">[];
  documents: DocumentTopics[];
  noTopic: NoTopic;
  warnings: Warning[];
}
