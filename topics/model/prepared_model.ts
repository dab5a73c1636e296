import { Judge } from "./trust/judge.ts";
import { type Parts, partsOf, type TopicModel } from "./topic_model.ts";

/** What is worked out once for a model, however many batches of documents it is then applied to. */
export class PreparedModel {
  readonly model: TopicModel;
  readonly parts: Parts;
  readonly judge: Judge;
  /** Zeros, one for each word, for adding up one document's counts. */
  readonly tally: Float64Array;

  constructor(model: TopicModel) {
    this.model = model;
    this.parts = partsOf(model);
    this.judge = new Judge(model);
    this.tally = new Float64Array(model.vocabulary.length);
  }
}
