// Where the page finds an encoder's files, and ONNX Runtime.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { createStore, get, set } from "npm:idb-keyval@6.3.0";
import { lazy } from "../../core/lazy.ts";
import type { Bytes, Store } from "../../meaning/files.ts";
import { download, HUB_URL, readFromHub } from "../../meaning/hub.ts";
import { BROWSER_BUILD, type Engine, type Onnx } from "../../meaning/onnx.ts";
import type { Host } from "../../meaning/open.ts";

const advice = "Try again when you are online, or turn off `meaning`";

export function browserHost(): Host {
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
