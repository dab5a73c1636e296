// What npm runs before it packs this folder, or a clone that it has made of a git URL.
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { findDeno } from "./find_deno.js";

const { env } = process;

/**
 * To prepare a git URL, npm first runs `npm install` in a temporary clone. Under `npm install -g` that inherits the -g,
 * and puts a link to the clone where the package is about to be unpacked, so the package would vanish with the clone.
 * The same step drops a package's dependencies, which is one reason that this one has none.
 */
function undoLinkToClone() {
  if (!env.npm_config_global_prefix || !basename(process.cwd()).startsWith("git-clone")) return;
  const lib = process.platform === "win32" ? "" : "lib";
  const installed = join(env.npm_config_global_prefix, lib, "node_modules", env.npm_package_name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(".")) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// That first `npm install` runs this script too, and one build is enough.
if (!env._PACOTE_NO_PREPARE_ || env.npm_package_resolved === process.cwd()) {
  undoLinkToClone();
  const args = ["run", "-q", "--no-lock", "-A", "packaging/build.ts"];
  process.exitCode = spawnSync(findDeno(), args, { stdio: "inherit" }).status ?? 1;
}
