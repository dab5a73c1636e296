// Builds dist/ for the npm package. Deno runs no TypeScript from under node_modules, so the package is JavaScript.
import { rmSync } from "node:fs";
import { join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { bundle } from "./bundle.ts";
import { declare } from "./declare.ts";
import { ROOT, writeFile } from "./tools.ts";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });
await bundle(dist);
await declare(join(dist, "types"));

const permissions = Object.entries(config.tasks).filter(([, task]) => task.includes(" cli/"))
  .map(([name, task]) => [name, task.match(/--allow-\S+/g)]);
writeFile(join(dist, "permissions.json"), JSON.stringify(permissions));
