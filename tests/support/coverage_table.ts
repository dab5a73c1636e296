// Prints the table of coverage in docs/groups.md.
import { range } from "./numbers.ts";
import { coverage, plantedCells } from "./planted_groups.ts";

const GROUPS_OF = { 1: 100, 5: 100, 20: 40, 100: 20, 1000: 4 };
const sizes = Object.entries(GROUPS_OF).flatMap(([size, count]) => range(count, () => Number(size)));
const percent = (cells) => (100 * coverage(cells)).toFixed(0);

console.log(`| Documents | Words | ${Object.keys(GROUPS_OF).map((size) => `Groups of ${size}`).join(" | ")} |`);
console.log("| --- ".repeat(7) + "|");
for (const [kind, mixing] of [["Mostly one topic", 0.5], ["Mixed", 3]]) {
  for (const length of [8, 25, 100]) {
    const cells = [];
    for (const seed of range(5)) cells.push(...await plantedCells({ seed: 100 + seed, sizes, length, mixing }));
    const rates = Object.keys(GROUPS_OF).map((size) => {
      const own = cells.filter(({ documents }) => documents === Number(size));
      return `${percent(own)}% (${percent(own.filter(({ topic }) => topic === 4))})`;
    });
    console.log(`| ${kind} | ${length} | ${rates.join(" | ")} |`);
  }
}
