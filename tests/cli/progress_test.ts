import assert from "node:assert/strict";
import { join } from "node:path";
import { Disk } from "../../cli/io/disk.ts";
import { ProgressBar } from "../../cli/progress/bar.ts";
import { TimeLeft } from "../../cli/progress/time_left.ts";
import { mine } from "../../mod.ts";
import { tempFolder } from "../support/commands.ts";
import { PETS_AND_MONEY } from "../support/planted.ts";

const REFINED = { method: "refined" };
const FIT = {
  trim: 3,
  cooccurrence: 2,
  embedding: 25,
  anchors: 2,
  weights: 1,
  refinement: 42,
  topics: 2,
  documents: 3,
};

/** The reports of a run, one each 10 ms, as [progress, time]. Each stage has its phases' lengths in seconds. */
function reportsOf(...stages) {
  const reports = [];
  for (const [phase, seconds] of stages.flatMap(Object.entries)) {
    for (let step = 0; step < 100 * seconds; step++) {
      reports.push([{ phase, share: step / (100 * seconds) }, 10 * reports.length]);
    }
  }
  return reports;
}

function estimatesOf(work, reports) {
  const timeLeft = new TimeLeft(work);
  return reports.map(([progress, now]) => {
    timeLeft.record(progress, now);
    return { ...progress, ...timeLeft.estimate(now), trueMs: 10 * reports.length - now };
  });
}

function linesOf(reports, columns) {
  const lines = [];
  let now = 0;
  const screen = { draw: (line) => lines.push(line), columns: () => columns, now: () => now };
  const bar = new ProgressBar(REFINED, screen);
  for (const [progress, at] of reports) {
    now = at;
    bar.show(progress);
  }
  return lines;
}

Deno.test("the time left follows the fit's own pace, however quick the reading was", () => {
  for (const read of [1, 20, 100]) {
    const estimates = estimatesOf(REFINED, reportsOf({ read }, FIT));
    for (const { leftMs, trueMs } of estimates.filter(({ phase }) => phase === "refinement")) {
      // Reading at five times its usual cost still has a small say.
      assert.ok(Math.abs(leftMs / trueMs - 1) < 0.6, `${leftMs} for ${trueMs}`);
    }
    for (const { leftMs = 0, trueMs } of estimates.filter(({ phase }) => phase === "read")) assert.ok(leftMs <= trueMs);
  }
});

Deno.test("the time left allows for the documents that are still to be written", () => {
  const reports = reportsOf({ read: 20 }, FIT, { write: 300 });
  const estimates = estimatesOf({ ...REFINED, listsIn: "write" }, reports);
  assert.ok(estimates.findLast(({ phase }) => phase === "refinement").leftMs > 60_000);
  const { leftMs, trueMs } = estimates.at(-15_000);
  assert.ok(Math.abs(leftMs / trueMs - 1) < 0.15, `${leftMs} for ${trueMs}`);
});

Deno.test("when a fit starts again the time left grows, and the bar does not go back", () => {
  const failed = { read: 20, trim: 3, cooccurrence: 2, embedding: 25, anchors: 2, weights: 1, refinement: 30 };
  const { trim: _, cooccurrence: __, ...again } = FIT;
  const estimates = estimatesOf(REFINED, reportsOf(failed, again));
  const restart = reportsOf(failed).length;
  assert.ok(estimates[restart].leftMs > 2 * estimates[restart - 1].leftMs);
  assert.ok(estimates.every(({ share }, at) => share >= (estimates[at - 1]?.share ?? 0) && share <= 1));
  assert.ok(estimates.at(-1).share > 0.99);
});

Deno.test("every phase of a fit has an estimate", async () => {
  for (const method of ["refined", "classic"]) {
    const reports = [];
    const onProgress = (progress) => reports.push([progress, reports.length + 1]);
    await mine({ documents: PETS_AND_MONEY, topics: 2, method, backend: "cpu" }, { onProgress });
    assert.ok(reports.length > 5);
    for (const { phase, leftMs } of estimatesOf({ method }, reports)) assert.ok(leftMs >= 0, phase);
  }
});

Deno.test("the bar skips a short run, is redrawn ten times a second, and fits the terminal", () => {
  assert.deepEqual(linesOf(reportsOf({ read: 0.1, trim: 0.1, refinement: 0.3 }), 80), []);
  const reports = reportsOf({ read: 20 }, FIT), lines = linesOf(reports, 80);
  assert.ok(lines.length > 900 && lines.length <= 1010, `${lines.length} lines in 100 s`);
  assert.match(lines[100], /^█+░+ +10% {2}read +at least 10 s left$/);
  assert.match(lines[700], /^█+░+ +7\d% {2}refinement +about 30 s left$/);
  assert.match(linesOf(reports, 40)[700], /^7\d% {2}about 30 s left$/);
  for (const columns of [5, 20, 56, 80]) assert.ok(linesOf(reports, columns).every(({ length }) => length < columns));
  assert.match(linesOf([[{ phase: "read", share: 0 }, 4000]], 80)[0], /read +4 s so far$/);
});

Deno.test("reading reports its share by bytes, over files and folders", () => {
  using folder = tempFolder({
    "a.txt": "a".repeat(2 ** 19),
    "more/b.txt": "b".repeat(2 ** 18),
    "more/c/d.txt": "d".repeat(2 ** 18),
  });
  const shares = [], disk = new Disk((share) => shares.push(share));
  const [file, { files }] = ["a.txt", "more"].map((name) => disk.open(join(folder.path, name)));
  for (const one of [file, ...files]) Array.from(one.stream());
  assert.deepEqual(shares, [0.25, 0.5, 0.75, 1]);
});
