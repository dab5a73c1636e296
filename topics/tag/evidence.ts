// Every topic that a row speaks of, and the sentence that shows it. docs/models.md sets this out.
import { finish } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import { type Clause, clausesOf } from "../../corpus/text/clauses.ts";
import { textsOf } from "../../corpus/text/documents.ts";
import type { Bag } from "../../solvers/shares/topic_shares.ts";
import type { Lookup } from "../dataset/lookup.ts";
import type { DocumentTopics } from "../result.ts";
import type { MatchedCollection } from "./matched_collection.ts";
import type { PreparedModel } from "./prepared_model.ts";

const FURTHER = {
  /** A further topic has at least this share of the row. */
  share: 0.03,
  /** It must explain its stretch better by this many nats, times the root of the row's known words. */
  gain: 0.9,
  /** A stretch needs this share more for each of its ends that lies inside a sentence. */
  inSentence: 0.5,
};
/** Clauses are counted in blocks of about this many characters or rows. */
const BLOCK = { characters: 2 ** 18, rows: 1024 };

/** Gives each of a collection's `rows` its `tags`. Counts have no `lookup`. */
export function* withTags(
  rows: Iterable<DocumentTopics>,
  model: PreparedModel,
  collection: MatchedCollection,
  lookup: Lookup | undefined,
  runtime: Runtime,
): Generator<DocumentTopics> {
  let block: { row: DocumentTopics; document: number; clauses: Clause[] }[] = [];
  function* flush(): Generator<DocumentTopics> {
    // One clause is its own evidence, and need not be read again.
    const texts = block.flatMap(({ clauses }) => clauses.length > 1 ? clauses.map(({ text }) => text) : []);
    const counted = texts.length > 0 ? finish(lookup!.count(textsOf(texts), runtime)) : undefined;
    const bags = counted && model.match(counted, counted.find).bags();
    for (const { row, document, clauses } of block) {
      const shown = row.topic === null
        ? []
        : clauses.length > 1
        ? divide(model, row, collection.bag(document), clauses, clauses.map(() => bags!.next().value))
        : [{ topic: row.topic, evidence: clauses[0]?.sentence.text ?? null }];
      row.tags = shown.map(({ topic, evidence }) => ({ topic, name: model.model.names[topic], evidence }));
      yield row;
    }
    block = [];
  }
  let [document, characters] = [0, 0];
  for (const row of rows) {
    const text = lookup && row.topic !== null ? lookup.quotable(collection.text(document)!) : "";
    characters += text.length;
    if (
      block.push({ row, document: document++, clauses: clausesOf(text) }) < BLOCK.rows && characters < BLOCK.characters
    ) continue;
    yield* flush();
    characters = 0;
  }
  yield* flush();
}

/** The row's topic starts with all the clauses. Others then take the stretch that they explain best, while that is worth it. */
function divide(
  model: PreparedModel,
  { topic, topics: shares }: DocumentTopics,
  whole: Bag,
  clauses: Clause[],
  bags: Bag[],
): { topic: number; evidence: string }[] {
  const candidates = [topic!];
  shares?.forEach((share, other) => other !== topic && share >= FURTHER.share && candidates.push(other));
  const { scores, words } = scoreClauses(model, candidates, whole, bags);
  const owners = clauses.map(() => 0);
  const tagged = [0];
  const least = FURTHER.gain * Math.sqrt(words);
  const costAt = (edge: number): number =>
    clauses[edge - 1]?.sentence === clauses[edge]?.sentence ? FURTHER.inSentence * least : 0;
  const bestOf = (candidate: number): number =>
    owners.reduce(
      (best, owner, at) => owner === candidate && (best < 0 || scores[owner][at] > scores[owner][best]) ? at : best,
      -1,
    );
  while (tagged.length < candidates.length) {
    let best = { gain: least, candidate: -1, from: 0, to: 0 };
    scores.forEach((own, candidate) => {
      if (tagged.includes(candidate)) return;
      const kept = tagged.map(bestOf);
      for (let at = 0, from = 0, sum = -Infinity; at < own.length; at++) {
        if (sum < -costAt(at)) [sum, from] = [-costAt(at), at];
        // Each topic so far keeps the clause that shows it.
        sum = kept.includes(at) ? -Infinity : sum + own[at] - scores[owners[at]][at];
        if (sum - costAt(at + 1) > best.gain) best = { gain: sum - costAt(at + 1), candidate, from, to: at + 1 };
      }
    });
    if (best.candidate < 0) break;
    owners.fill(best.candidate, best.from, best.to);
    tagged.push(best.candidate);
  }
  const shown = tagged.map((candidate) => clauses[bestOf(candidate)]);
  return shown.map(({ text, sentence }, at) => ({
    topic: candidates[tagged[at]],
    evidence: shown.some((other, place) => place !== at && other.sentence === sentence) ? text : sentence.text,
  }));
}

/** By topic and clause: the logarithm of how much likelier its words are if half of them are the topic's. */
function scoreClauses(
  model: PreparedModel,
  candidates: number[],
  whole: Bag,
  bags: Bag[],
): { scores: Float64Array[]; words: number } {
  const { offsets, topics: parts, lifts, bases, prevalence } = model.scorer().profiles;
  const [owners, sizes] = [model.parts.topics, model.model.prevalence];
  // What cleaning took from the whole row, such as a signature, shows nothing.
  const heard = new Set(whole.words);
  const scores = candidates.map(() => new Float64Array(bags.length));
  let total = 0;
  bags.forEach(({ words }, clause) => {
    for (const word of words) {
      if (!heard.has(word)) continue;
      total++;
      candidates.forEach((topic, candidate) => {
        let lift = bases[word];
        for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
          if (owners[parts[entry]] === topic) lift += lifts[entry] * prevalence[parts[entry]] / sizes[topic];
        }
        scores[candidate][clause] += Math.log((1 + lift) / 2);
      });
    }
  });
  return { scores, words: total };
}
