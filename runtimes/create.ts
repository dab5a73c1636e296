import type { OpenEncoder } from "../core/encoder.ts";
import { GpuFinder } from "../core/gpu_finder.ts";
import { IN_MEMORY } from "../core/resources.ts";
import type { Runtime } from "../core/runtime.ts";
import { type Helper, Spares } from "../core/spares.ts";
import { encoderOpener } from "../meaning/open.ts";
import { detectPlatform } from "./detect.ts";

/** A runtime for the platform that this code runs on. Making one opens and starts nothing. */
export function createRuntime(settings: Partial<Runtime> = {}): Runtime {
  const platform = detectPlatform();
  const threads = settings.threads ?? platform.cores();
  return {
    ...IN_MEMORY,
    residentBytes: 2 ** 27,
    startHelper: () => ifPossible(() => platform.startHelper(new URL("cpu_worker.ts", import.meta.url))),
    startTextWorker: (listener) =>
      ifPossible(() => platform.startHelper(new URL("text_worker.ts", import.meta.url), listener)),
    batchCharacters: 2 ** 22,
    // About three seconds. No card has been timed with the refined method, so a quick fit takes no chance on one.
    quickCost: 3e9,
    helpersNeedPauses: platform.helpersNeedPauses,
    excuseRejections: platform.excuseRejections,
    gpu: new GpuFinder(() => (quietMesa(), globalThis.navigator?.gpu)),
    spares: new Spares(),
    openEncoder: machineEncoders(threads),
    ...settings,
    threads,
  };
}

/** Opens encoders from this machine's folders and from the hub. */
export function machineEncoders(threads: number): OpenEncoder {
  return encoderOpener(async () => (await import("./encoder_host.ts")).machineHost(threads));
}

/** Mesa looks for a Wayland display as it loads, and prints an error where this variable is not set. */
function quietMesa(): void {
  type Deno = { permissions: { querySync(query: object): { state: string } }; env: Map<string, string> };
  const { Deno: deno } = globalThis as unknown as { Deno?: Deno };
  const variable = "XDG_RUNTIME_DIR";
  const maySet = deno?.permissions.querySync({ name: "env", variable }).state === "granted";
  if (maySet && !deno.env.get(variable)) deno.env.set(variable, "/nonexistent");
}

/** A browser refuses a script from another origin, and a bundler may have left it no address. */
function ifPossible(start: () => Helper | undefined): Helper | undefined {
  try {
    return start();
  } catch {
    return undefined;
  }
}
