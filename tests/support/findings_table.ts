// Prints the tables of false and true findings in docs/groups.md.
import { plantedFindings } from "./planted_effects.ts";

const CORPORA = Number(Deno.args[0] ?? 200);
const ALL = ["date", "region", "rating", "price"];

async function rates(settings, tests) {
  const counts = tests.map(() => 0);
  for (let seed = 1; seed <= CORPORA; seed++) {
    const { findings } = await plantedFindings({ seed, ...settings });
    tests.forEach((test, at) => counts[at] += Number(findings.some(test)));
  }
  return counts.map((count) => `${(100 * count / CORPORA).toFixed(1)}%`).join(" | ");
}

const KINDS = {
  "1,000 documents of 25 words": {},
  "150 documents": { size: 150 },
  "5,000 documents of 8 words": { size: 5000, length: 8 },
  "Each document a mix of topics": { mixing: 5, length: 60 },
  "Documents grow from 8 words to 40": { size: 3000, length: 8, growth: 5 },
  "One in fifty has 20 copies": { copies: 20 },
};
console.log("| Nothing planted | `date` | `rating` | All four |\n| --- | --- | --- | --- |");
for (const [name, kind] of Object.entries(KINDS)) {
  const cells = [];
  for (const by of ["date", "rating", ALL]) cells.push(await rates({ ...kind, by }, [() => true]));
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}

console.log("\n| Planted | Trend | Mean | Effect | Effect of the south |\n| --- | --- | --- | --- | --- |");
const tests = [/^date higher 0/, /^rating lower 4/, /^effect of east higher 2/, /^effect of south \w+ [01]/]
  .map((pattern) => (finding) => pattern.test(finding));
for (const size of [1000, 3000]) {
  console.log(
    `| ${size} documents | ${await rates({ size, trend: 0.15, effect: 0.1, gloom: 0.15, by: ALL }, tests)} |`,
  );
}
