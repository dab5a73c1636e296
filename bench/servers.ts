// Starts servers on loopback, and times requests to them.
import { fileURLToPath } from "node:url";
import config from "../deno.json" with { type: "json" };
import { peakBytes } from "./memory.ts";

const V8_FLAGS = /--v8-flags=\S+/.exec(config.tasks.serve)![0];
const ENV = Object.fromEntries([...config.tasks.serve.matchAll(/(MALLOC\w+)=(\d+)/g)].map((match) => match.slice(1)));

export interface Server extends AsyncDisposable {
  url: string;
  /** The most memory that it has held, where the system tells. */
  peakMb(): string;
}

/** Starts a script that listens on loopback and says where, with the settings of the task `serve`. */
export function start(script: string, ...args: string[]): Promise<Server> {
  return launch([V8_FLAGS], ENV, script, args);
}

/** The service as Deno Deploy runs it, which is with no flags. */
export function startAsDeployed(): Promise<Server> {
  return launch([], { DENO_SERVE_ADDRESS: "tcp:127.0.0.1:0" }, "../main.ts", []);
}

async function launch(flags: string[], env: Record<string, string>, script: string, args: string[]): Promise<Server> {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-lock", "-A", ...flags, path, ...args],
    env,
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const write = (text: string): void => void /http:\S+\//.exec(text)?.forEach((url) => resolve(url));
  child.stderr.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  child.status.then(() => reject(new Error(`${script} did not start`)));
  return {
    url: await promise,
    peakMb: () => Deno.build.os === "linux" ? (peakBytes(child.pid) / 1e6).toFixed(0) : "",
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.status;
    },
  };
}

export async function timed(
  url: string,
  body?: Uint8Array<ArrayBuffer>,
): Promise<{ ms: number; response: Response; text: string }> {
  const startedAt = performance.now();
  const response = await fetch(url, body && { method: "POST", body });
  const text = await response.text();
  return { ms: performance.now() - startedAt, response, text };
}

export const encode = (value: object | string): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value));
export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
/** The timings come last in a fit's answer, and only they may differ. */
export const gist = (text: string): string => text.split('"diagnostics":')[0];
