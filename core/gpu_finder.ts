import { lazy } from "./lazy.ts";

/** A device has only the least that WebGPU allows of these, unless it is asked for its adapter's own. */
const RAISED_LIMITS = ["maxBufferSize", "maxStorageBufferBindingSize"] as const;

/** A WebGPU adapter, and its device once one is asked for. */
export interface Gpu {
  description: string;
  /** A software adapter gives right answers, slowly. */
  isSoftware: boolean;
  device(): Promise<GPUDevice>;
}

/** Finds the machine's best adapter once, and again only after its device is lost. */
export class GpuFinder {
  readonly #api: () => GPU | undefined;
  #found?: Promise<Gpu | null>;

  /** `api` is called only when an adapter is first wanted, since Deno loads WebGPU on first use. */
  constructor(api: () => GPU | undefined) {
    this.#api = api;
  }

  /** Null where there is no adapter, or asking for one fails. After a failure, the next call asks again. */
  find(): Promise<Gpu | null> {
    return this.#found ??= this.#lookUp().catch(() => {
      this.forget();
      return null;
    });
  }

  /** Makes the next `find` start afresh, with a new device. */
  forget(): void {
    this.#found = undefined;
  }

  async #lookUp(): Promise<Gpu | null> {
    const adapter = await this.#api()?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) return null;
    const { vendor, architecture, isFallbackAdapter } = adapter.info;
    // Browsers keep the description to themselves.
    const description = adapter.info.description || `${vendor} ${architecture}`.trim();
    return {
      description,
      // Deno 2.5 does not flag software adapters.
      isSoftware: isFallbackAdapter || /llvmpipe|swiftshader|basic render/i.test(description),
      device: lazy(async () => {
        const device = await adapter.requestDevice({
          requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
        });
        // Deno 2.5 has no `lost`. There, the first fit to fail on the device forgets it.
        device.lost?.then(() => this.forget());
        return device;
      }),
    };
  }
}
