// A fit in which the values of a column are the topics.
import { describe, KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import type { Resources } from "../../core/resources.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { Context } from "../context.ts";
import { type Label, type Labelled, readLabels } from "../dataset/labels.ts";
import type { Draft } from "../describe/describe.ts";
import type { FitOptions } from "../request/options.ts";
import { addTopics, startCourse } from "./course.ts";
import { newNames } from "./names.ts";
import { runCourse, toLessons } from "./teach.ts";

/** There will be so many `topics`. Only if some are to have no label are as many `fitted` first. */
export function planLabels(
  documents: Documents,
  options: FitOptions,
  resources: Resources,
): Labelled & { topics: number; fitted: number } {
  const labelled = readLabels(documents, options.labels, resources);
  const [{ length }, asked] = [newNames(labelled.labels.values(), []), Number(options.topics ?? 0)];
  if (length === 0) {
    throw new KedgeError(
      "not-enough-data",
      `Found no value in the column ${describe(options.labels)}, wanted some rows' topics`,
    );
  }
  checkLimit(length + (asked > length ? asked : 1), resources.limits.topics, "labels and fitted topics");
  return { ...labelled, topics: Math.max(length, asked), fitted: asked > length ? asked : 1 };
}

/** The `fitted` topics that the labels are most like give way to theirs. */
export async function teachLabels(
  fitted: Draft,
  labels: Map<number, Label>,
  options: FitOptions,
  context: Context,
): Promise<Draft> {
  const [{ prepared, collection }, added] = [fitted, newNames(labels.values(), [])];
  const started = await startCourse(prepared, collection!, context);
  const course = addTopics(
    { ...started, settled: started.settled.map(() => ({})) },
    added.map(({ name }) => ({ name })),
    context,
  );
  const lessons = toLessons(course, labels);
  const claims = started.settled.map(() => 0);
  for (const [row, topic] of lessons) {
    if (topic >= claims.length && course.mains[row] >= 0) {
      claims[course.mains[row]] += 1 / added[topic - claims.length].rows;
    }
  }
  const voided = new Set([...claims.keys()].sort((a, b) => claims[b] - claims[a]).slice(0, added.length));
  const draft = await runCourse(course, { lessons, voided }, options, context);
  return {
    ...draft,
    conclude(tally, isKept) {
      const { history: { sketch: _, ...history } = {} } = fitted.conclude(tally, isKept);
      return { history };
    },
    diagnostics: { ...fitted.diagnostics, ...draft.diagnostics },
  };
}
