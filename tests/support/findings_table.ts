// Prints the rates of false and true findings that are in docs/groups.md.
import { plantedFit } from "./planted_effects.ts";

const CORPORA = Number(Deno.args[0] ?? 200);
const ALL = ["date", "region", "rating", "price"];

/** For each question and each test, how many corpora have a finding that passes it. */
async function rates(settings, questions, tests) {
  const counts = questions.map(() => tests.map(() => 0));
  for (let seed = 1; seed <= CORPORA; seed++) {
    const { ask } = await plantedFit({ seed, ...settings });
    for (const [question, by] of questions.entries()) {
      const { findings } = await ask(by);
      tests.forEach((test, at) => counts[question][at] += Number(findings.some((finding) => test.test(finding))));
    }
  }
  return counts.flat().map((count) => `${(100 * count / CORPORA).toFixed(1)}%`).join(" | ");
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
  console.log(`| ${name} | ${await rates(kind, ["date", "rating", ALL], [/./])} |`);
}

console.log("\n| Planted | Trend | Mean | Effect | Effect of the south |\n| --- | --- | --- | --- | --- |");
const tests = [/^date higher 0/, /^rating lower 4/, /^effect of east higher 2/, /^effect of south \w+ [01]/];
for (const size of [1000, 3000]) {
  console.log(
    `| ${size} documents | ${await rates({ size, trend: 0.15, effect: 0.1, gloom: 0.15 }, [ALL], tests)} |`,
  );
}
