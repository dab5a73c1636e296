import { openCpuBackend } from "../../cpu/backend.ts";
import { openGpuBackend } from "../../gpu/backend.ts";
import { openReferenceBackend } from "../../solvers/reference/backend.ts";
import { runtime } from "./runtime.ts";

const hasGpu = await runtime.gpu.find() !== null;
if (!hasGpu && Deno.env.get("KEDGE_REQUIRE_GPU")) {
  throw new Error("KEDGE_REQUIRE_GPU is set, but there is no WebGPU adapter: its tests would be skipped");
}

export async function openGpu(tileBytes) {
  return openGpuBackend(await (await runtime.gpu.find()).device(), openCpuBackend(runtime), { tileBytes });
}

/** A test that needs an adapter. The device outlives it, as it does a request. */
export function gpuTest(name, fn, ignore = false) {
  const note = hasGpu ? "" : " (no WebGPU adapter)";
  Deno.test(name + note, { ignore: ignore || !hasGpu, sanitizeOps: false, sanitizeResources: false }, fn);
}

/** Registers `body` once for each backend. It is given a function that opens one, and whether that is single precision. */
export function backendTest(name, body) {
  Deno.test(`${name}, on reference`, () => body(openReferenceBackend, false));
  Deno.test(`${name}, on cpu`, () => body(() => openCpuBackend(runtime), false));
  gpuTest(`${name}, on gpu`, () => body(openGpu, true));
}
