// For Node, like launch.js and prepare.js.
import { execSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";

const DENO_PACKAGE = "deno@2.9.6";

/** The Deno on the PATH, or else the one that npx fetches. */
export function findDeno() {
  const name = process.platform === "win32" ? "deno.exe" : "deno";
  const found = (process.env.PATH ?? "").split(delimiter).filter(Boolean).map((folder) => join(folder, name))
    .find((path) => existsSync(path));
  // Until its install script has run, npm's `deno` is a script for Node that passes on no signals.
  if (found && !realpathSync(found).endsWith(".cjs")) return found;
  try {
    return denoFromNpx();
  } catch {
    console.error(`Error: Found no deno on the PATH, and npx cannot fetch ${DENO_PACKAGE}; install it from deno.com`);
    process.exit(1);
  }
}

function denoFromNpx() {
  return execSync(`npx -y ${DENO_PACKAGE} eval -q --no-config -p "Deno.execPath()"`, {
    // During `npm install -g`, npx would inherit the -g.
    env: { ...process.env, npm_config_global: "false", npm_config_prefer_offline: "true", DENO_NO_PACKAGE_JSON: "1" },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  }).trim();
}
