// A fit's state, between its stages.
import assert from "node:assert/strict";
import { openCpuBackend } from "../../cpu/backend.ts";
import { steps } from "../../mod.ts";
import { mine } from "../../runtimes/library.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { Phases } from "../../topics/context.ts";
import { rankTopics } from "../../topics/describe/topics.ts";
import { gatherEvidence } from "../../topics/learn/refined/evidence.ts";
import { initialize } from "../../topics/learn/refined/initialize.ts";
import { refine } from "../../topics/learn/refined/refine.ts";
import { backendTest } from "../support/backends.ts";
import { assertClose, nested, scaledToOne } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { countOf, mineFully, problemOf, runtime } from "../support/runtime.ts";
import { longTailedTopics, sampleDocuments, topicError } from "../support/sampling.ts";

const random = seeded(1), planted = longTailedTopics(random, 150, 4);
const counts = sampleDocuments(random, planted, 400, 40, 0.1);
const cooccurrence = nested(steps.cooccurrence(steps.toCorpus(counts).counts));
const topicWordOf = (state) => nested(transposeDense(rankTopics(structuredClone(state)).wordTopic));

async function firstGuess(request) {
  using backend = openCpuBackend(runtime);
  const problem = await problemOf(request), options = { ...countOf(request, problem), seeded: problem.seeded };
  return await initialize(problem.evidence(), options, backend, new Phases(runtime));
}

/** With nothing of the fit that made the state but a copy of it. */
async function resume(open, request, state) {
  using backend = await open();
  const evidence = gatherEvidence((await problemOf(request)).dataset, state.refinement.recipe);
  return await refine(evidence, structuredClone(state), backend, () => {});
}

backendTest("a copy of a first guess is refined to the topics of a whole fit", async (open) => {
  for (const input of [{ counts }, { counts, seeds: [{ words: ["3", "9"] }] }, { cooccurrence }]) {
    const request = { ...input, topics: 4 }, state = await firstGuess(request);
    const { topicWord } = await mine({ ...request, backend: "cpu", include: ["matrix"] });
    assertClose(topicWordOf(await resume(open, request, state)), topicWord, 1e-4);
    assert.deepEqual(topicWordOf(await resume(() => openCpuBackend(runtime), request, state)), topicWord);
  }
});

Deno.test("a finished state goes on with other documents, and keeps its topics in their places", async () => {
  const open = () => openCpuBackend(runtime),
    few = { counts: sampleDocuments(seeded(2), planted, 60, 40, 0.1), topics: 4 };
  const before = await resume(open, few, await firstGuess(few));
  const after = await resume(open, { counts }, before);
  assert.ok(after.passes > before.passes);
  assert.ok(topicError(topicWordOf(after), planted) < 0.6 * topicError(topicWordOf(before), planted));
  const [old, renewed] = [before, after].map(({ counts }) =>
    nested(transposeDense(counts)).map((row) => scaledToOne(row))
  );
  renewed.forEach((row, topic) => {
    const errors = old.map((other) => topicError([row], [other]));
    assert.equal(errors.indexOf(Math.min(...errors)), topic);
  });
});

Deno.test("refinement that reaches its cap on rounds says so", async () => {
  const resultOf = async (recipe) => (await mineFully({ counts, topics: 4, backend: "cpu" }, {}, { recipe })).result;
  const [settled, capped] = [await resultOf({}), await resultOf({ tolerance: 0, rounds: 2 })];
  assert.deepEqual([settled.diagnostics.converged, settled.warnings], [true, []]);
  assert.deepEqual([capped.diagnostics.converged, capped.warnings.map(({ code }) => code)], [false, ["not-converged"]]);
  assert.match(capped.warnings[0].message, new RegExp(`still changing.*after ${capped.diagnostics.passes} passes`));
});

Deno.test("refinement stops once it has settled, and further rounds would find the topics no better", async () => {
  const fitWith = async (recipe) => {
    const { result } = await mineFully({ counts, topics: 4, backend: "cpu", include: ["matrix"] }, {}, { recipe });
    return { error: topicError(result.topicWord, planted), passes: result.diagnostics.passes };
  };
  const [usual, endless, none] = [await fitWith({}), await fitWith({ tolerance: 0 }), await fitWith({ rounds: 0 })];
  assert.ok(usual.passes < endless.passes / 3, `${usual.passes} passes of ${endless.passes}`);
  assert.ok(usual.error < 1.1 * endless.error && usual.error < none.error, JSON.stringify([usual, endless, none]));
});
