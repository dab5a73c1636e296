import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Hides every adapter from Deno. */
export const NO_ADAPTER = {
  VK_ICD_FILENAMES: "/nonexistent",
  VK_DRIVER_FILES: "/nonexistent",
  DENO_WEBGPU_BACKEND: "vulkan",
};

/** A folder that holds `files` until it is disposed of. */
export function tempFolder(files = {}) {
  const path = Deno.makeTempDirSync();
  for (const [name, content] of Object.entries(files)) {
    Deno.mkdirSync(join(path, name, ".."), { recursive: true });
    Deno.writeFileSync(join(path, name), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  return {
    path,
    read: (name) => Deno.readTextFileSync(join(path, name)),
    list: () => [...Deno.readDirSync(path)].map(({ name }) => name).sort(),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

/** Runs a task as a user would from the folder `cwd`. */
const task = (name) => (args, options) =>
  runDeno(["task", "-q", "-c", join(ROOT, "deno.json"), name, ...args], options);
export const runMine = task("mine"), runInfer = task("infer"), runUpdate = task("update");

export const runDeno = (args, options) => runProgram(Deno.execPath(), args, options);

export async function runProgram(program, args, { cwd = ROOT, env = {}, stdin = "" } = {}) {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { INIT_CWD: cwd, NO_COLOR: "1", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    new Blob([stdin]).stream().pipeTo(child.stdin),
  ]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Starts the service in a process of its own, on a free port. `lines` is its log. */
export function startService(env = {}, script = ["cli/main.ts", "serve", "--port", "0"]) {
  const args = ["run", "--no-lock", "--allow-read", "--allow-net", "--allow-env", "--allow-run", ...script];
  return startServer(Deno.execPath(), args, { env });
}

/** Runs a program until it says where it listens. */
export async function startServer(program, args, { cwd = ROOT, env = {} }) {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { NO_COLOR: "1", ...env },
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const { promise, resolve, reject } = Promise.withResolvers();
  const output = { stdout: "", stderr: "" };
  const ended = Promise.all(
    Object.keys(output).map(async (name) => {
      for await (const text of child[name].pipeThrough(new TextDecoderStream())) {
        output[name] += text;
        const port = /Listening on http:\S+?:(\d+)\//.exec(output[name])?.[1];
        if (port) resolve(port);
      }
    }),
  ).then(() => reject(new Error(`The service did not start: ${output.stderr}`)));
  let stopped;
  const stop = (signal) => stopped ??= (child.kill(signal), ended.then(() => child.status));
  return {
    url: `http://127.0.0.1:${await promise}/`,
    get lines() {
      return output.stdout.match(/^\{.*\}$/gm)?.map((line) => JSON.parse(line)) ?? [];
    },
    get stderr() {
      return output.stderr;
    },
    child,
    stop,
    [Symbol.asyncDispose]: () => stop("SIGKILL"),
  };
}

export function postJson(body, headers = {}) {
  const isRaw = typeof body === "string" || body instanceof Uint8Array || body instanceof ReadableStream;
  return {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: isRaw ? body : JSON.stringify(body),
  };
}

/** A result without its times, or how it was read. */
export function withoutTimings(result) {
  return { ...result, diagnostics: { ...result.diagnostics, timingsMs: null, input: null } };
}
