import assert from "node:assert/strict";
import { join } from "node:path";
import { Disk } from "../../cli/io/disk.ts";
import { ProgressBar } from "../../cli/progress/bar.ts";
import { estimate } from "../../cli/progress/time_left.ts";
import { mine } from "../../mod.ts";
import { tempFolder } from "../support/commands.ts";
import { PETS_AND_MONEY } from "../support/planted.ts";

const REFINED = { method: "refined" };
const FIT = {
  trim: 3,
  cooccurrence: 2,
  subspace: 25,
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

function linesOf(reports, columns, work = REFINED) {
  const lines = [];
  let now = 0;
  // deno-lint-ignore no-control-regex -- what returns to the line's start, and what wipes its end.
  const write = (text) => lines.push(text.replace(/^\r|\x1b\[K$/g, ""));
  const bar = new ProgressBar(work, { write, columns: () => columns, now: () => now });
  for (const [progress, at] of reports) {
    now = at;
    bar.show(progress);
  }
  return lines;
}

const lastOf = (phase, lines) => lines.findLast((line) => line.includes(phase));

Deno.test("the time left follows the fit's own pace, however quick the reading was", () => {
  for (const read of [1, 20, 100]) {
    assert.match(lastOf("subspace", linesOf(reportsOf({ read }, FIT), 80)), /about 50 s left$/);
  }
});

Deno.test("the time left allows for the documents that are still to be tagged", () => {
  const lines = linesOf(reportsOf({ read: 20 }, FIT, { documents: 100 }), 80, { ...REFINED, tagsAll: true });
  assert.match(lastOf("refinement", lines), /about 2 min left$/);
  assert.match(lines.at(-1), /99% +documents +about 1 s left$/);
});

Deno.test("when a fit starts again, the bar does not go back", () => {
  const failed = { read: 20, trim: 3, cooccurrence: 2, subspace: 25, anchors: 2, weights: 1, refinement: 30 };
  const { trim: _, cooccurrence: __, ...again } = FIT;
  const percents = linesOf(reportsOf(failed, again), 80).map((line) => Number(/(\d+)%/.exec(line)[1]));
  assert.deepEqual(percents, percents.toSorted((a, b) => a - b));
  assert.equal(percents.at(-1), 99);
});

Deno.test("every phase of a fit has an estimate", async () => {
  for (const method of ["refined", "classic"]) {
    const phases = new Set();
    const onProgress = ({ phase }) => phases.add(phase);
    await mine({ documents: PETS_AND_MONEY, topics: 2, method, backend: "cpu" }, { onProgress });
    assert.ok(phases.size > 5);
    for (const phase of phases) assert.ok(estimate({ method }, { phase, share: 0.5 }, 1000).leftMs >= 0, phase);
  }
});

Deno.test("a bar that was drawn is wiped once", () => {
  const written = [];
  let now = 0;
  const bar = new ProgressBar(REFINED, { write: (text) => written.push(text), columns: () => 80, now: () => now });
  now = 5000;
  bar.show({ phase: "read", share: 0.5 });
  bar[Symbol.dispose]();
  bar[Symbol.dispose]();
  assert.deepEqual(written.slice(1), ["\r\x1b[K"]);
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
