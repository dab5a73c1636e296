// Builds dist/ for the npm package. Deno runs no TypeScript from under node_modules, so the package is JavaScript.
import { rmSync } from "node:fs";
import { join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { bundle } from "./bundle.ts";
import { declare } from "./declare.ts";
import { flagsOf, ROOT, writeFile } from "./tools.ts";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });
await bundle(dist);
await declare(join(dist, "types"));

const tasks = Object.entries(config.tasks).filter(([, task]) => task.includes(" cli/")).map(([name, task]) => [name, {
  flags: flagsOf(task),
  env: Object.fromEntries([...task.matchAll(/\b([A-Z_]+)=(\S+)/g)].map((match) => match.slice(1))),
}]);
writeFile(join(dist, "tasks.json"), JSON.stringify(tasks));
