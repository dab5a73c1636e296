#!/usr/bin/env node
// The `kedge` that npm installs. It runs the bundle on Deno, with the permissions and settings of the command's task.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import { findDeno } from "./find_deno.js";

const inDist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
const args = process.argv.slice(2);
const task = new Map(JSON.parse(readFileSync(inDist("tasks.json"), "utf8"))).get(args[0]);

// The folder that the user is in may be a project with settings of its own.
const isolation = ["--no-config", "--no-lock", "--node-modules-dir=none"];
// Otherwise Deno reads every chunk of the bundle before it starts. An older Deno would refuse the flag for this.
const lazily = { DENO_UNSTABLE_LAZY_DYNAMIC_IMPORTS: "1" };
const env = { ...task?.env, ...lazily, ...process.env, DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1" };
// A mirror of the hub takes the place of its main host.
const hub = URL.canParse(env.HF_ENDPOINT) ? new URL(env.HF_ENDPOINT).host : "huggingface.co";
const granted = task?.flags.map((flag) => flag.replace("huggingface.co", hub)) ?? ["--allow-read", "--allow-env"];
const deno = findDeno();

// On Windows, the console sends Ctrl-C to both processes, and a signal sent from here would kill Deno outright.
const passOn = (signal) => process.platform === "win32" || child.kill(signal);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, passOn);

const child = spawn(deno, ["run", "-q", "--no-prompt", ...isolation, ...granted, inDist("command/kedge.js"), ...args], {
  env,
  stdio: "inherit",
});
child.on("error", ({ message }) => {
  console.error(`Error: Cannot start Deno: ${message}`);
  process.exit(1);
});
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
