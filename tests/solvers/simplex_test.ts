import assert from "node:assert/strict";
import { steps } from "../../mod.ts";
import { plainAlgebra } from "../../solvers/matrix/algebra.ts";
import { ActiveSetSolver } from "../../solvers/simplex/active_set.ts";
import { CholeskyFactor } from "../../solvers/simplex/cholesky.ts";
import { AffineMinimizer, FixedFace, FreeFace } from "../../solvers/simplex/faces.ts";
import { assertClose, dense, inner, range, scaledToOne, solveLinear, total } from "../support/numbers.ts";
import { between, fc, forAll, randoms } from "../support/random.ts";

const scales = fc.constantFrom(1, 1e-12, 1e12);

/** The nearest mix of `k` vertices to a point that is inside their hull, on it or outside. */
function randomProblem(random, k, { dimensions = k + 3, scale = 1, twinGap } = {}) {
  const vertices = range(k, () => range(dimensions, () => scale * random() ** 3));
  if (twinGap !== undefined) vertices[1] = vertices[0].map((value) => value + twinGap * scale * random());
  const sparsity = random(), noise = [0, 0.01, 1][Math.floor(3 * random())];
  const mix = scaledToOne(range(k, (j) => j > 0 && random() < sparsity ? 0 : random()));
  const point = range(
    dimensions,
    (d) => inner(mix, vertices.map((vertex) => vertex[d])) + noise * scale * (random() - 0.5),
  );
  const gram = vertices.map((a) => vertices.map((b) => inner(a, b)));
  const target = vertices.map((vertex) => inner(vertex, point));
  return { gram, target, size: Math.max(...gram.flat(), ...target.map(Math.abs)) };
}

const gradientAt = ({ gram, target }, x) => gram.map((row, j) => inner(row, x) - target[j]);
const objectiveAt = (problem, x) => inner(gradientAt(problem, x), x) - inner(problem.target, x);
const activeSet = ({ gram, target }) => steps.solveByActiveSet(dense(gram), Float64Array.from(target));
const eg = ({ gram, target }, options) => steps.solveByEg(dense(gram), Float64Array.from(target), options);

function assertOptimal(problem, { weights, converged }) {
  assert.ok(converged);
  assert.ok(weights.every((weight) => weight >= 0));
  assertClose(total(weights), 1, 1e-14, "sum");
  const gradient = gradientAt(problem, weights), lowest = Math.min(...gradient);
  weights.forEach((weight, j) => weight > 0 && assertClose(gradient[j], lowest, 1e-11 * problem.size, `gradient ${j}`));
}

/** The minimiser on the affine hull of `support`, from its Lagrange conditions. */
function minimizeOn({ gram, target, size }, support) {
  const system = [...support.map((i) => [...support.map((j) => gram[i][j] / size), 1]), [...support.map(() => 1), 0]];
  const solution = solveLinear(system, [...support.map((i) => target[i] / size), 1]);
  return target.map((_, j) => support.includes(j) ? solution[support.indexOf(j)] : 0);
}

Deno.test("projection onto the simplex gives known answers", () => {
  const project = (...point) => [...steps.projectOntoSimplex(Float64Array.from(point))];
  assert.deepEqual(project(1, 0.5, -1), [0.75, 0.25, 0]);
  assert.deepEqual(project(-7), [1]);
  assert.deepEqual(project(1e20, 1e20, 0), [0.5, 0.5, 0]);
});

Deno.test("projection onto the simplex leaves no vertex at an acute angle", () =>
  forAll([randoms, between(1, 40)], (random, k) => {
    const point = range(k, () => 4 * (random() - 0.5) ** 3);
    const x = [...steps.projectOntoSimplex(Float64Array.from(point))];
    assert.ok(x.every((weight) => weight >= 0));
    assertClose(total(x), 1, 1e-14);
    const away = point.map((value, j) => value - x[j]);
    assert.ok(Math.max(...away) <= inner(away, x) + 1e-14);
  }));

Deno.test("a Cholesky factor still solves its submatrix after any updates and downdates", () =>
  forAll([randoms, between(2, 12)], (random, k) => {
    const { gram } = randomProblem(random, k);
    const factor = new CholeskyFactor(dense(gram));
    const members = new Set();
    for (let change = 0; change < 40; change++) {
      const member = Math.floor(k * random());
      if (members.delete(member)) factor.remove(member);
      else factor.add(member), members.add(member);
      const order = [...members], right = order.map(random), solution = Float64Array.from(right);
      factor.solve(solution);
      assertClose(order.map((i) => inner(order.map((j) => gram[i][j]), solution)), right, 1e-9);
    }
  }, 30));

Deno.test("both forms of a face give its minimiser and multipliers", () =>
  forAll([randoms, between(2, 10)], (random, k) => {
    const problem = randomProblem(random, k), target = Float64Array.from(problem.target);
    const start = Float64Array.from(scaledToOne(range(k, (j) => j === 0 || random() < 0.6 ? 1 : 0)));
    const wanted = minimizeOn(problem, range(k).filter((j) => start[j] > 0));
    const gradient = gradientAt(problem, wanted);
    const affine = new AffineMinimizer(dense(problem.gram), plainAlgebra);
    affine.solve(target);
    for (const face of [new FreeFace(dense(problem.gram)), new FixedFace(affine)]) {
      const x = new Float64Array(k), multipliers = new Float64Array(k);
      face.enter(target, start);
      face.minimize(start, x);
      face.multipliers(x, multipliers);
      assertClose(x, wanted, 1e-9, "minimiser");
      assertClose(multipliers, gradient.map((slope) => slope - gradient[0]), 1e-9, "multipliers");
    }
  }));

Deno.test("the active set meets the optimality conditions, at any scale", () =>
  forAll([randoms, between(1, 60), scales], (random, k, scale) => {
    const problem = randomProblem(random, k, { scale });
    assertOptimal(problem, activeSet(problem));
  }, 300));

Deno.test("the active set agrees with brute force over supports", () =>
  forAll([randoms, between(1, 7), scales], (random, k, scale) => {
    const problem = randomProblem(random, k, { scale });
    const best = range(2 ** k - 1, (mask) => minimizeOn(problem, range(k).filter((j) => (mask + 1) >> j & 1)))
      .filter((x) => x.every((weight) => weight >= -1e-12))
      .reduce((a, b) => objectiveAt(problem, b) < objectiveAt(problem, a) ? b : a);
    assertClose(activeSet(problem).weights, best, 1e-9);
  }, 300));

Deno.test("the active set survives a singular or nearly singular G", () =>
  forAll(
    [randoms, between(2, 30), between(1, 33), fc.constantFrom(0, 1e-12, 1e-8, 1e-7, 1e-6, 1e-4)],
    (random, k, dimensions, twinGap) => {
      const problem = randomProblem(random, k, { dimensions, twinGap });
      assertOptimal(problem, activeSet(problem));
    },
    5000,
  ));

Deno.test("an active-set solver carries nothing from one problem to the next", () =>
  forAll([randoms], (random) => {
    const problem = randomProblem(random, 12), solver = new ActiveSetSolver(dense(problem.gram));
    const weights = new Float64Array(12);
    solver.solve(Float64Array.from(range(12, random)), weights);
    solver.solve(Float64Array.from(problem.target), weights);
    assert.deepEqual(weights, activeSet(problem).weights);
  }, 20));

Deno.test("exponentiated gradient reaches the optimal value by itself, at any scale", () =>
  forAll([randoms, between(1, 60), scales], (random, k, scale) => {
    const problem = randomProblem(random, k, { scale, dimensions: 2 * k + 3 });
    const exact = activeSet(problem), found = eg(problem);
    assert.ok(found.converged, `gap ${found.gap / problem.size} after ${found.iterations} iterations`);
    assertClose(
      objectiveAt(problem, found.weights),
      objectiveAt(problem, exact.weights),
      1e-11 * problem.size,
      "objective",
    );
    assertClose(found.weights, exact.weights, 1e-8, "weights");
  }, 300));

Deno.test("exponentiated gradient leaves a start that has zeros in the wrong places", () =>
  forAll([randoms, between(2, 20)], (random, k) => {
    const problem = randomProblem(random, k, { dimensions: 2 * k + 3 }), { weights } = activeSet(problem);
    const start = new Float64Array(k);
    start[weights.indexOf(Math.min(...weights))] = 1;
    assertClose(eg(problem, { start }).weights, weights, 1e-8);
  }));

Deno.test("exponentiated gradient that runs out of iterations says so, and its gap bounds its error", () =>
  forAll([randoms, between(10, 30)], (random, k) => {
    const problem = randomProblem(random, k);
    const { converged, iterations, gap, weights } = eg(problem, { maxIterations: 3 });
    assert.deepEqual([converged, iterations], [false, 3]);
    assert.ok(objectiveAt(problem, weights) - objectiveAt(problem, activeSet(problem).weights) <= gap);
  }));

Deno.test("both solvers take a G of zeros, where the problem is linear", () => {
  const problem = { gram: range(3, () => [0, 0, 0]), target: [1, 3, 2] };
  for (const solve of [activeSet, eg]) assertClose(solve(problem).weights, [0, 1, 0], 1e-10);
});
