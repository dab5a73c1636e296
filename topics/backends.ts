import { KedgeError, type Warning } from "../core/errors.ts";
import { findGpu, forgetGpu, type Gpu } from "../core/gpu_finder.ts";
import type { Scratch } from "../core/scratch.ts";
import { openCpuBackend } from "../cpu/backend.ts";
import { classicCost, refinedCost } from "../cpu/costs.ts";
import { Host } from "../cpu/host.ts";
import { type Backend, BackendFailure } from "../solvers/backend.ts";
import type { Workload } from "./fit/state.ts";
import type { FitOptions } from "./request/options.ts";

/** In multiply-adds, about what one thread gets done in the 150 ms that it takes to open a card. */
const GPU_OPENING_COST = 1e8;

export interface Placement {
  backend: FitOptions["backend"];
  threads?: number;
  scratch?: Scratch;
  /** Whether the process will exit after this fit, and so cannot spread the cost of opening a card over others. */
  isOnlyFit?: boolean;
}

/** The backend that `auto` means on this machine. */
export async function automaticBackend(): Promise<"gpu" | "cpu"> {
  return (await findGpu())?.isSoftware === false ? "gpu" : "cpu";
}

/**
 * Runs `job`, which would `cost` the CPU that many multiply-adds, on the backend asked for, and frees the backend. Under
 * `auto`, a GPU that fails gives way to the CPU.
 */
export async function runOnBackend<Result>(
  { backend = "auto", threads, scratch, isOnlyFit }: Placement,
  cost: number,
  warnings: Warning[],
  job: (backend: Backend, adapter?: string) => Promise<Result>,
): Promise<Result> {
  const isQuick = isOnlyFit && cost < GPU_OPENING_COST;
  if (backend === "gpu" || (backend === "auto" && !isQuick && await automaticBackend() === "gpu")) {
    const gpu = await findGpu();
    if (!gpu) {
      throw new KedgeError("gpu-unavailable", "`backend` is gpu, but no WebGPU adapter was found; use cpu or auto");
    }
    try {
      using opened = await openOnGpu(gpu, threads);
      return await job(opened, gpu.description);
    } catch (error) {
      if (!(error instanceof BackendFailure)) throw error;
      forgetGpu();
      const failure = `The GPU failed (${error.message})`;
      if (backend === "gpu") {
        throw new KedgeError("backend-failed", `${failure}; set \`backend\` to cpu`, { cause: error });
      }
      warnings.push({ code: "gpu-fallback", message: `${failure}, so the fit ran on the CPU` });
    }
  }
  try {
    using opened = openCpuBackend({ threads, scratch, cost });
    return await job(opened);
  } catch (error) {
    if (!(error instanceof BackendFailure)) throw error;
    const message = `The CPU backend failed (${error.message}); trim the vocabulary, or ask for fewer topics`;
    throw new KedgeError("backend-failed", message, { cause: error });
  }
}

/** For a caller that is about to read a large input: gets the CPU's threads ready meanwhile. */
export function prepareBackend(
  { backend, threads = navigator.hardwareConcurrency }: Placement,
): Disposable | undefined {
  return backend === "gpu" ? undefined : Host.openEarly(threads);
}

/** In multiply-adds. */
export function cpuCost(workload: Workload, topics: number): number {
  return workload.method === "classic" ? classicCost(workload.matrix, topics) : refinedCost(workload.size, topics);
}

async function openOnGpu(gpu: Gpu, threads?: number): Promise<Backend> {
  const { openGpuBackend } = await import("../gpu/backend.ts");
  const device = await gpu.device().catch((cause: Error) => {
    throw new BackendFailure(cause.message, { cause });
  });
  return openGpuBackend(device, openCpuBackend({ threads }));
}
