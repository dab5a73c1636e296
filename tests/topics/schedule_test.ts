// The schedule of passes, on sums that are made up.
import assert from "node:assert/strict";
import { openingPriors } from "../../topics/learn/refined/measures.ts";
import { nextStep, openingStep } from "../../topics/learn/refined/schedule.ts";
import { DOCUMENT_RECIPE } from "../../topics/recipe.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { between, forAll, randoms } from "../support/random.ts";

const numbers = (...values) => Float64Array.from(values);
/** With 20 scarce tokens for each of two topics, plenty is 0.9. */
const MEASURES = Object.freeze({ tokens: 360, words: 30, documents: 18, topics: 2, misfit: 1 });
const talliesOf = (moved, changes) => ({
  totals: numbers(270, 90),
  reach: numbers(200, 100),
  purity: numbers(230, 58),
  moved: numbers(moved * 360, moved * 360),
  ...changes,
});
const opening = (measures = MEASURES, recipe = DOCUMENT_RECIPE) =>
  openingStep(openingPriors(numbers(180, 180), measures, recipe), measures, recipe);

/** Every step, where each tally in turn finds that share of the tokens moved. */
function stepsFor(movements, changes, measures = MEASURES) {
  const recipe = { ...DOCUMENT_RECIPE, ...changes }, steps = [opening(measures, recipe)];
  while (!steps.at(-1).ending) {
    steps.push(nextStep(steps.at(-1), talliesOf(movements[steps.length - 1]), measures, recipe));
  }
  return steps;
}
const outline = (steps) => [steps.map(({ times }) => times), steps.at(-1).ending];

Deno.test("the opening holds the words still, and is longer where the model fits", () => {
  const { pass, times } = opening();
  assert.deepEqual([times, pass.holdsColumns, pass.momentum, pass.leaveOut], [3, true, 0, 0]);
  assertClose([pass.rowPrior, pass.colPrior], [[0.45, 0.45], range(2, () => 1 / (1 / 0.315 + 30 / 270))], 1e-12);
  assert.deepEqual([0.25, 0].map((misfit) => opening({ ...MEASURES, misfit }).times), [8, 24]);
});

Deno.test("a round's priors are those worked out by hand", () => {
  const { pass } = stepsFor([0, 0])[1];
  // Documents are 0.8 pure, against 0.625 for the corpus's own mix.
  const strength = 0.2 / 0.175 / 2;
  assertClose(pass.rowPrior, [strength * 0.65, strength * 0.35], 1e-12);
  assertClose(pass.colPrior, [1 / (1 / 0.315 + 30 / 405), 1 / (1 / 0.315 + 30 / 135)], 1e-12);
  // Documents of 20 words give half the general share, and only to the topic that reaches further.
  assertClose(pass.rowBonus, [0.025 * (16 / 17 - 0.5), 0], 1e-12);
  assertClose([pass.leaveOut, pass.rowDiscount], [0.9, 0], 1e-12);
  const fitting = stepsFor([0, 0], {}, { ...MEASURES, misfit: 0 })[1].pass;
  assertClose([fitting.rowDiscount, ...fitting.rowBonus], [0.45, 0, 0], 1e-12);
});

Deno.test("rounds go on until little moves, or until their cap, and the ending says which", () => {
  assert.deepEqual(outline(stepsFor([0, 0.029])), [[3, 4, 1], "settled"]);
  assert.deepEqual(outline(stepsFor([0, 0.2, 0.031, 0.029])), [[3, 4, 4, 4, 1], "settled"]);
  assert.deepEqual(outline(stepsFor([0, 0.029, 0.014], {}, { ...MEASURES, misfit: 0 })), [[24, 4, 4, 1], "settled"]);
  assert.deepEqual(outline(stepsFor([0, 0.2, 0.2], { rounds: 2 })), [[3, 4, 4, 1], "capped"]);
  assert.deepEqual(outline(stepsFor([0, 0.2, 0.01], { rounds: 2 })), [[3, 4, 4, 1], "settled"]);
  assert.deepEqual(outline(stepsFor([0], { rounds: 0, endsOnCounts: false })), [[3, 0], "capped"]);
});

Deno.test("the last pass divides the real counts under a weaker prior, and keeps the round's for a later fit", () => {
  const [, round, last] = stepsFor([0, 0]);
  assert.deepEqual([last.pass.values, last.pass.momentum, last.priors], ["counts", 0, round.priors]);
  assertClose(last.pass.colPrior, [1 / (1 / 0.045 + 30 / 405), 1 / (1 / 0.045 + 30 / 135)], 1e-12);
});

Deno.test("for any sums the priors are above zero, and a step changes nothing that it is given", () =>
  forAll([randoms, between(1, 8)], (random, topics) => {
    const totals = Float64Array.from(range(topics, (at) => at && random() < 0.3 ? 0 : 1e4 * random() ** 4));
    const partOf = () => totals.map((count) => count * random());
    const tallies = { totals, reach: partOf(), purity: partOf(), moved: partOf() };
    const measures = { tokens: total(totals), words: 50, documents: 9, topics, misfit: random() };
    const first = openingStep(openingPriors(totals, measures, DOCUMENT_RECIPE), measures, DOCUMENT_RECIPE);
    const given = [first, tallies, measures, DOCUMENT_RECIPE], before = structuredClone(given);
    const step = nextStep(...given);
    assert.deepEqual([given, nextStep(...given)], [before, step]);
    assert.ok([...step.pass.rowPrior, ...step.pass.colPrior].every((prior) => prior > 0 && prior < Infinity));
  }));

Deno.test("many short documents are clustered and then loosened, unless mixes of topics fit them well", () => {
  const short = { ...MEASURES, tokens: 3600, documents: 450, typicalLength: 9 };
  const kinds = (measures) =>
    stepsFor(range(9, () => 0), {}, measures).map(({ pass, times }) =>
      `${times} ${pass.trust ? "clustered" : pass.values}`
    );
  assert.deepEqual(kinds(short), ["1 damped", ...range(4, () => "4 clustered"), "3 damped", "1 counts"]);
  for (const changes of [{ misfit: 0.2 }, { typicalLength: 20 }, { tokens: 400, documents: 50 }]) {
    assert.ok(!kinds({ ...short, ...changes }).join().includes("clustered"), JSON.stringify(changes));
  }
  const priors = stepsFor([], {}, short).slice(1, 5).map(({ pass }) => [...pass.rowPrior]);
  assertClose([priors[0], priors[3]], [[0.5, 0.5], [271 / 362, 91 / 362]], 1e-12);
});
