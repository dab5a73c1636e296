/** A WebGPU adapter, and its device once one is asked for. */
export interface Gpu {
  description: string;
  /** A software adapter gives right answers, slowly. */
  isSoftware: boolean;
  device(): Promise<GPUDevice>;
}

let found: Promise<Gpu | null> | undefined;

/** This machine's best adapter, or null. It is looked up once, and again only after its device is lost. */
export function findGpu(): Promise<Gpu | null> {
  return found ??= lookUp();
}

/** Makes the next `findGpu` start afresh, with a new device. */
export function forgetGpu(): void {
  found = undefined;
}

async function lookUp(): Promise<Gpu | null> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return null;
  const { description, isFallbackAdapter } = adapter.info;
  let device: Promise<GPUDevice> | undefined;
  return {
    description,
    // Deno 2.5 does not flag software adapters.
    isSoftware: isFallbackAdapter || /llvmpipe|swiftshader|basic render/i.test(description),
    device: () => device ??= openDevice(adapter),
  };
}

async function openDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const device = await adapter.requestDevice();
  // Deno 2.5 has no `lost`. There, the first fit to fail on the device forgets it.
  device.lost?.then(forgetGpu);
  return device;
}
