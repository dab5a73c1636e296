import { GpuFinder } from "../core/gpu_finder.ts";
import { IN_MEMORY } from "../core/resources.ts";
import type { Runtime } from "../core/runtime.ts";
import { Spares } from "../core/spares.ts";
import { detectPlatform } from "./detect.ts";

/** A runtime for the platform that this code runs on. Making one opens and starts nothing. */
export function createRuntime(settings: Partial<Runtime> = {}): Runtime {
  const platform = detectPlatform();
  return {
    ...IN_MEMORY,
    residentBytes: 2 ** 27,
    startHelper() {
      try {
        return platform.startHelper(new URL("cpu_worker.ts", import.meta.url));
      } catch {
        // A browser refuses a script from another origin, and a bundler may have left it no address.
        return undefined;
      }
    },
    helpersNeedPauses: platform.helpersNeedPauses,
    excuseRejections: platform.excuseRejections,
    gpu: new GpuFinder(() => globalThis.navigator?.gpu),
    spares: new Spares(),
    ...settings,
    threads: settings.threads ?? platform.cores(),
  };
}
