// Where the page finds an encoder's files and ONNX Runtime, and keeps the vectors that they make.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { createStore, get, getMany, set, setMany } from "npm:idb-keyval@6.3.0";
import type { Encoder, OpenEncoder } from "../../core/encoder.ts";
import { KedgeError, megabytes } from "../../core/errors.ts";
import { lazy } from "../../core/lazy.ts";
import { withDefaults } from "../../meaning/defaults.ts";
import type { Bytes, Store } from "../../meaning/files.ts";
import { download, HUB_URL, readFromHub } from "../../meaning/hub.ts";
import { BROWSER_BUILD, type Engine, type Onnx } from "../../meaning/onnx.ts";
import { encoderOpener, type Host } from "../../meaning/open.ts";

const advice = "Try again when you are online, or turn off `meaning`";

const open = encoderOpener(lazy(browserHost));
const vectors = lazy(() => createStore("kedge-vectors", "vectors"));

export function openInBrowser(mayDownload: boolean): OpenEncoder {
  return async (choice, startDownload) =>
    remembering(
      await open(choice, () => {
        if (mayDownload) return startDownload();
        const { name, bytes } = withDefaults(choice);
        const size = bytes ? megabytes(bytes + BROWSER_BUILD.bytes) : "often some hundreds of MB";
        const message = `Topics by meaning need the language model ${name}. The download is ${size}, and this ` +
          "browser keeps it for next time. Your text stays here.";
        throw Object.assign(new KedgeError("encoder-unavailable", message), { code: "needs-download" });
      }),
    );
}

/** Encoding can take minutes, which a refit or a reload must not take again. */
function remembering(encoder: Encoder): Encoder {
  const { name, revision, dimensions } = encoder;
  async function encode(
    texts: readonly string[],
    onProgress?: Parameters<Encoder["encode"]>[1],
  ): Promise<Float32Array> {
    const keys = texts.map((text) => `${revision} ${text}`);
    const known = await getMany<Float32Array>(keys, vectors()).catch((): Float32Array[] => []);
    const missing = [...texts.keys()].filter((at) => !known[at]);
    const made = await encoder.encode(missing.map((at) => texts[at]), onProgress);
    missing.forEach((at, rank) => known[at] = made.slice(rank * dimensions, (rank + 1) * dimensions));
    await setMany(missing.map((at) => [keys[at], known[at]]), vectors()).catch(() => {});
    const all = new Float32Array(texts.length * dimensions);
    known.forEach((vector, at) => all.set(vector!, at * dimensions));
    return all;
  }
  return { name, revision, dimensions, encode };
}

function browserHost(): Host {
  const store = lazy(() => createStore("kedge-encoders", "files"));
  // Where the browser keeps nothing, or has no room, the files are only fetched again.
  const cache: Store = {
    read: (path) => get<Blob>(path, store()).then((blob) => blob?.bytes()).catch(() => undefined),
    write: (path, bytes) => set(path, new Blob([bytes]), store()).catch(() => {}),
  };
  let onnx: Onnx | undefined;

  async function fetchBuild([file, sha256]: [string, string]): Promise<Bytes> {
    const kept = await cache.read(sha256);
    const bytes = kept ?? await download({ url: BROWSER_BUILD.url, advice }, "runtime", file, { lfs: { sha256 } });
    if (!kept) await cache.write(sha256, bytes);
    return bytes;
  }

  async function loadEngine(): Promise<Engine> {
    if (!onnx) {
      const [script, binary] = await Promise.all(Object.entries(BROWSER_BUILD.files).map(fetchBuild));
      onnx = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))) as Onnx;
      onnx.env.wasm.wasmBinary = binary;
    }
    const adapter = await navigator.gpu?.requestAdapter();
    const provider = adapter && !adapter.info.isFallbackAdapter ? "webgpu" : "cpu";
    return { onnx, provider, threads: crossOriginIsolated ? navigator.hardwareConcurrency : 1 };
  }

  return { read: (...asked) => readFromHub({ url: HUB_URL, advice, cache }, ...asked), loadEngine };
}
