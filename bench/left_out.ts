// What a model makes of a subject that it was not fitted to, before and after an update.
import { type DocumentTopics, infer, mine, update } from "../mod.ts";
import { mainTopic } from "../topics/model/topic_model.ts";
import { xorshift } from "../solvers/random.ts";
import type { Labelled } from "./texts.ts";

/** The share of a corpus that is fitted. The rest comes later. */
const EARLIER = 0.7;

/** Each is a share of some documents. */
export interface LeftOut {
  /** Of the later documents of the subject, and of the others: those that fit no topic of the first model. */
  noTopic: { subject: number; others: number };
  newTopics: number;
  /** Those whose topic is a new one after the update. */
  inNew: { subject: number; others: number };
  /** Of the earlier documents: those whose main topic the update has left as it was. */
  kept: number;
  /** How many topics are said to have grown or faded. */
  shifts: number;
}

/** Many corpora are sorted by their labels. */
export function shuffled<Item>(items: readonly Item[]): Item[] {
  let state = 1;
  return items.map((item) => ({ item, key: state = xorshift(state) })).sort((a, b) => a.key - b.key).map(({ item }) =>
    item
  );
}

/** Fits the earlier documents that do not have the label `subject`, and updates with all the later ones. */
export async function leaveOut(documents: Labelled[], subject: string | undefined, topics: number): Promise<LeftOut> {
  const cut = Math.floor(EARLIER * documents.length);
  const earlier = documents.slice(0, cut).filter(({ label }) => label !== subject).map(({ text }) => text);
  const later = documents.slice(cut);
  const texts = later.map(({ text }) => text);
  const first = await mine({ documents: earlier, topics, backend: "cpu", include: ["model", "documents"] });
  const inferred = await infer({ model: first.model!, documents: texts });
  const updated = await update({ model: first.model!, documents: texts, backend: "cpu", include: ["documents"] });
  const again = await infer({ model: updated.model, documents: earlier });

  const shareOf = <Item>(items: Item[], holds: (item: Item, at: number) => boolean): number =>
    items.filter(holds).length / items.length;
  const split = (listed: DocumentTopics[], holds: (document: DocumentTopics) => boolean): LeftOut["inNew"] => ({
    subject: shareOf(listed.filter((_, at) => later[at].label === subject), holds),
    others: shareOf(listed.filter((_, at) => later[at].label !== subject), holds),
  });
  const mainOf = ({ topics }: DocumentTopics): number | null => topics && mainTopic(topics);
  const { newTopics, grew, faded } = updated.changes!;
  return {
    noTopic: split(inferred.documents, ({ topic }) => topic === null),
    newTopics: newTopics.length,
    inNew: split(updated.documents!, ({ topic }) => newTopics.includes(topic!)),
    kept: shareOf(again.documents, (document, at) => mainOf(document) === mainOf(first.documents![at])),
    shifts: grew.length + faded.length,
  };
}
