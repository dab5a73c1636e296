// Where Deno, Node and Bun find an encoder's files, and ONNX Runtime.
import type * as Fs from "node:fs";
import type * as Path from "node:path";
import { KedgeError } from "../core/errors.ts";
import { type Bytes, readFolder, type Store } from "../meaning/files.ts";
import { HUB_URL, readFromHub } from "../meaning/hub.ts";
import { type Engine, ONNX_VERSION } from "../meaning/onnx.ts";
import type { Host } from "../meaning/open.ts";

/** Its modules are asked for and not imported, so that the same bundle loads in a browser. */
interface Process {
  env: Record<string, string | undefined>;
  getBuiltinModule?(name: "node:fs"): typeof Fs;
  getBuiltinModule?(name: "node:path"): typeof Path;
}

export function machineHost(threads: number, settings?: Process["env"]): Host {
  const { process } = globalThis as unknown as { process?: Process };
  if (!process?.getBuiltinModule) {
    throw new KedgeError("encoder-unavailable", "An encoder needs Deno, Bun or Node from 20.16 on; give `vectors`");
  }
  const [fs, path] = [process.getBuiltinModule("node:fs"), process.getBuiltinModule("node:path")];
  const env = settings ?? process.env;

  function folder(root: string): Store {
    const fail = (action: string, cause: Error): never => {
      throw new KedgeError("encoder-unavailable", `Cannot ${action} the encoder in ${root} (${cause.message})`);
    };
    return {
      read: (file) =>
        (fs.promises.readFile(path.join(root, file)) as Promise<Bytes>)
          .catch((error) => ["ENOENT", "ENOTDIR"].includes(error.code) ? undefined : fail("read", error)),
      async write(file, bytes) {
        const [target, draft] = [path.join(root, file), path.join(root, `${file}.${crypto.randomUUID()}.incomplete`)];
        try {
          await fs.promises.mkdir(path.dirname(target), { recursive: true });
          await fs.promises.writeFile(draft, bytes, { flush: true });
          await fs.promises.rename(draft, target);
        } catch (error) {
          await fs.promises.rm(draft).catch(() => {});
          fail("keep", error as Error);
        }
      },
    };
  }

  return {
    read(name, revision, startDownload) {
      // By its full path, a model finds its encoder from any other folder.
      if (fs.existsSync(name)) return readFolder(path.resolve(name), folder(name));
      const caches = env.XDG_CACHE_HOME || path.join(env.HOME || env.USERPROFILE || ".", ".cache");
      const hub = {
        url: (env.HF_ENDPOINT || HUB_URL).replace(/\/+$/, ""),
        cache: folder(env.HF_HUB_CACHE || path.join(env.HF_HOME || path.join(caches, "huggingface"), "hub")),
        advice: "Try again, or copy the model's files from another machine and give their folder as `encoder`",
        token: env.HF_TOKEN,
        isOffline: /^(?:1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE ?? ""),
      };
      return readFromHub(hub, name, revision, startDownload);
    },
    loadEngine: () => loadEngine(threads),
  };
}

/** The native build, or else WebAssembly. Their names are computed, so that only a run that needs one fetches it. */
async function loadEngine(threads: number): Promise<Engine> {
  const reasons: string[] = [];
  for (const name of ["onnxruntime-node", "onnxruntime-web"]) {
    const specifier = "Deno" in globalThis ? `npm:${name}@${ONNX_VERSION}` : name;
    try {
      const onnx = await import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
      return { onnx, threads, provider: "cpu" };
    } catch (error) {
      reasons.push((error as Error).message.split("\n")[0]);
    }
  }
  throw new KedgeError(
    "encoder-unavailable",
    `Cannot load ONNX Runtime (${reasons[0]}); an encoder needs the npm package onnxruntime-node@${ONNX_VERSION}, ` +
      "which Deno fetches on first use, and which a program for Node or Bun must install",
  );
}
