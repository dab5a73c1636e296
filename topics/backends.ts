// The one place that knows which backends there are.
import { KedgeError } from "../core/errors.ts";
import type { Gpu } from "../core/gpu_finder.ts";
import type { Runtime } from "../core/runtime.ts";
import { openCpuBackend, warmUpCpu } from "../cpu/backend.ts";
import { classicCost, refinedCost } from "../cpu/costs.ts";
import { type Backend, BackendFailure } from "../solvers/backend.ts";
import type { RowMatrix } from "../solvers/matrix/row_matrix.ts";
import type { Context } from "./context.ts";
import type { FitOptions } from "./request/options.ts";
import type { Diagnostics, Size } from "./result.ts";

/** Documents get their shares on the CPU on every machine, so that a model gives them the same bits everywhere. */
export { eachWithShares } from "../cpu/share_finder.ts";
export { nearestCost } from "../cpu/costs.ts";

export type RanOn = Pick<Diagnostics, "backend" | "adapter">;

/** The backend that `auto` means on this machine. */
export async function automaticBackend({ gpu, gpuElsewhere }: Runtime): Promise<"gpu" | "cpu"> {
  return gpuElsewhere?.isCard ?? (await gpu.find())?.isSoftware === false ? "gpu" : "cpu";
}

/**
 * Runs `work`, which would `cost` the CPU that many multiply-adds, on the backend asked for, and frees the backend. Under
 * `auto`, a GPU that fails gives way to the CPU, where the work starts again.
 */
export async function runOnBackend<Result>(
  { backend = "auto" }: Pick<FitOptions, "backend">,
  cost: number,
  { runtime, warnings }: Context,
  work: (backend: Backend, ranOn: RanOn) => Promise<Result>,
): Promise<Result> {
  const workOn = (opened: Backend): Promise<Result> =>
    work(opened, { backend: opened.name, ...opened.adapter !== undefined && { adapter: opened.adapter } });
  const isQuick = cost < runtime.quickCost * runtime.threads;
  if (backend === "gpu" || (backend === "auto" && !isQuick && await automaticBackend(runtime) === "gpu")) {
    runtime.gpuElsewhere?.handOver();
    const gpu = await runtime.gpu.find();
    if (!gpu) {
      throw new KedgeError("gpu-unavailable", "`backend` is gpu, but no WebGPU adapter was found; use cpu or auto");
    }
    try {
      using opened = await openOnGpu(gpu, runtime);
      return await workOn(opened);
    } catch (error) {
      if (!(error instanceof BackendFailure)) throw error;
      runtime.gpu.forget();
      const failure = `The GPU failed (${error.message})`;
      if (backend === "gpu") {
        throw new KedgeError("backend-failed", `${failure}; set \`backend\` to cpu`, { cause: error });
      }
      warnings.push({ code: "gpu-fallback", message: `${failure}, so the fit ran on the CPU` });
    }
  }
  try {
    using opened = openCpuBackend(runtime, cost);
    return await workOn(opened);
  } catch (error) {
    if (!(error instanceof BackendFailure)) throw error;
    const message = `The CPU backend failed (${error.message}); trim the vocabulary, or ask for fewer topics`;
    throw new KedgeError("backend-failed", message, { cause: error });
  }
}

/** For a caller that is about to read a large input: gets the CPU's threads ready meanwhile. */
export function warmUpBackend({ backend }: Pick<FitOptions, "backend">, runtime: Runtime): Disposable | undefined {
  return backend === "gpu" ? undefined : warmUpCpu(runtime);
}

/** About how many multiply-adds the CPU takes to fit the rows of the classic method, or a size by the refined one. */
export function cpuCost(problem: RowMatrix | Size, topics: number): number {
  return "rows" in problem ? classicCost(problem, topics) : refinedCost(problem, topics);
}

async function openOnGpu(gpu: Gpu, runtime: Runtime): Promise<Backend> {
  const { openGpuBackend } = await import("../gpu/backend.ts");
  const device = await gpu.device().catch((cause: Error) => {
    throw new BackendFailure(cause.message, { cause });
  });
  return openGpuBackend(device, openCpuBackend(runtime), { adapter: gpu.description });
}
