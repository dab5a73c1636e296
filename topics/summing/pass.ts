// One step of refinement over a partition. A document is divided by the model alone, whatever else is in its partition.
import { shardedStatistics } from "../../corpus/statistics.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";
import { hashRuns, scramble } from "../../corpus/text/repeats/hashing.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import type { Bag } from "../../solvers/shares/topic_shares.ts";
import { eachWithShares } from "../backends.ts";
import type { Context } from "../context.ts";
import type { TopicModel } from "../model/topic_model.ts";
import type { InferRequest } from "../request/request.ts";
import { type Counted, PreparedModel } from "../tag/prepared_model.ts";
import { addNewWord, emptySums, PARTS, type PassSums, shortest } from "./sums.ts";

/** Counts summed over many documents need less exact shares than a tag does. */
const SHARES = { tolerance: 1e-2, steps: 5 };
/** A topic with less of a document than this gets none of its words. */
const TRACE = 0.005;
/**
 * A word goes by what the document's other words say, less a discount on each topic and with this prior on them all, in
 * counts. Shares that it had a say in would draw it to any topic that it is common in, and each pass would do worse.
 */
const OTHERS = { discount: 0.75, prior: 1 };

export class Pass {
  readonly sums: PassSums;
  readonly #prepared: PreparedModel;
  readonly #searchShare: number;
  readonly #present: Int32Array;
  readonly #claims: Float64Array;

  /** New words are looked for in `searchShare` of the documents, which their texts alone choose. */
  constructor(model: TopicModel, hash: string, searchShare = 0) {
    this.#prepared = new PreparedModel(model);
    this.#searchShare = searchShare;
    const topics = this.#prepared.parts.prior.length;
    [this.#present, this.#claims] = [new Int32Array(topics), new Float64Array(topics)];
    this.sums = emptySums(hash, model.vocabulary.length, topics);
  }

  async add(request: InferRequest, context: Context): Promise<void> {
    const read = await this.#prepared.count(request, context);
    const collection = this.#prepared.match(
      await this.#prepared.withMeaning(read.counted, request, context),
      read.find,
    );
    const workload = { entries: collection.nonZeros, inexact: SHARES };
    for (const [bag, found] of eachWithShares(collection.bags(), this.#prepared.parts, workload, context.runtime)) {
      if (found) this.#divide(bag, found.shares);
    }
    this.sums.documents += collection.length;
    const { documents } = collection;
    if (!documents || this.#searchShare === 0) return;
    this.#noteNewWords(
      this.#searchShare >= 1
        ? read
        : await this.#prepared.count({ documents: this.#toSearch(documents, context) }, context),
    );
  }

  #divide({ words, counts }: Bag, shares: Float64Array): void {
    const { weights } = this.#prepared.parts;
    const [present, claims, { counts: { values }, spread }] = [this.#present, this.#claims, this.sums];
    const topics = shares.length;
    const trace = Math.min(TRACE, 0.5 / topics);
    const [tokens, prior] = [sum(counts), OTHERS.prior / topics];
    let length = 0;
    for (let topic = 0; topic < topics; topic++) if (shares[topic] >= trace) present[length++] = topic;
    for (let entry = 0; entry < words.length; entry++) {
      const row = words[entry] * topics;
      let total = 0;
      for (let at = 0; at < length; at++) total += claims[at] = shares[present[at]] * weights[row + present[at]];
      const own = total > 0 ? 1 / total : 0;
      total = 0;
      for (let at = 0; at < length; at++) {
        const others = shares[present[at]] * tokens - OTHERS.discount - own * claims[at];
        total += claims[at] = (others > 0 ? others + prior : prior) * weights[row + present[at]];
      }
      const scale = total > 0 ? PARTS * counts[entry] / total : 0;
      for (let at = 0; at < length; at++) values[row + present[at]] += Math.floor(scale * claims[at] + 0.5);
      spread[words[entry]]++;
    }
  }

  #toSearch(documents: Documents, { runtime }: Context): Documents {
    const texts = documents.ids.map((_, document) => documents.text(document));
    const hashes = hashRuns(texts);
    const chosen = [...texts.keys()].filter((at) => scramble(hashes[at]) >>> 0 < this.#searchShare * 2 ** 32);
    return toDocuments(
      chosen.map((at) => documents.isText(at) ? texts[at] : { tokens: documents.tokens(at) }),
      runtime.limits,
    );
  }

  #noteNewWords({ counted: { counts, vocabulary, forms, documents }, find, keyOf }: Counted): void {
    const { tf, df } = shardedStatistics(counts);
    this.sums.searched += documents!.length;
    vocabulary.forEach((word, col) => {
      if (df[col] === 0 || find(word) >= 0) return;
      addNewWord(this.sums, keyOf(word), {
        spelling: shortest(forms?.get(word) ?? [word]),
        documents: df[col],
        uses: tf[col],
      });
    });
  }
}
