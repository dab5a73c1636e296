import { Judge } from "./trust/judge.ts";
import { type Parts, partsOf, type TopicModel } from "../model/topic_model.ts";

/** What is worked out once for a model, however many batches of documents it is then applied to. */
export class PreparedModel {
  readonly model: TopicModel;
  readonly parts: Parts;
  readonly judge: Judge;
  /** Zeros, one for each word, for adding up one document's counts. */
  readonly tally: Float64Array;
  /** The words in the order of their spelling, and each one's place there. Sums in that order don't depend on the model's. */
  readonly bySpelling: Uint32Array;
  readonly places: Uint32Array;

  constructor(model: TopicModel) {
    this.model = model;
    this.parts = partsOf(model);
    this.judge = new Judge(model);
    this.tally = new Float64Array(model.vocabulary.length);
    const { vocabulary } = model;
    this.bySpelling = Uint32Array.from(vocabulary.keys()).sort((a, b) => vocabulary[a] < vocabulary[b] ? -1 : 1);
    this.places = new Uint32Array(vocabulary.length);
    this.bySpelling.forEach((word, place) => this.places[word] = place);
  }
}
