import { BackendFailure } from "../solvers/backend.ts";
import { compile, type Kernel, type KernelArguments } from "./kernel.ts";

const PARAMS_BYTES = 256;
const DISPATCHES_PER_SUBMIT = 512;
const MAX_GROUPS_ACROSS = 65535;
/** The binding size that every adapter allows. Larger tiles would save few dispatches, and cost scratch memory. */
const MAX_TILE_BYTES = 128 * 2 ** 20;

interface Dispatch {
  kernel: Kernel;
  buffers: GPUBuffer[];
  groups: number;
}

/**
 * One fit's buffers and commands on a device. Dispatches queue up, and only `read` waits for the device. WebGPU
 * reports errors late and silently, so `read` is also where they are thrown.
 */
export class Workspace implements Disposable {
  /** The most bytes in one buffer. Anything that can grow past it is cut into tiles. */
  readonly tileBytes: number;
  readonly #device: GPUDevice;
  readonly #ids = new Map<GPUBuffer, number>();
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  readonly #params = new DataView(new ArrayBuffer(PARAMS_BYTES * DISPATCHES_PER_SUBMIT));
  readonly #paramsBuffer: GPUBuffer;
  #queued: Dispatch[] = [];
  #errors: Promise<GPUError | null>[] = [];
  #nextId = 0;

  constructor(device: GPUDevice, tileBytes: number = MAX_TILE_BYTES) {
    this.#device = device;
    this.tileBytes = Math.min(tileBytes, device.limits.maxStorageBufferBindingSize);
    this.#paramsBuffer = this.#createBuffer(this.#params.byteLength, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
  }

  /** A buffer of `length` 32-bit zeros. */
  allocate(length: number): GPUBuffer {
    if (length * 4 > this.tileBytes) {
      throw new BackendFailure(`needs a buffer of ${length * 4} bytes, and can bind ${this.tileBytes}`);
    }
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    // A binding must hold at least one element of its array, even where none is read.
    return this.#createBuffer(Math.max(length * 4, 32), usage);
  }

  /** A buffer that holds `data`, with doubles rounded to singles. */
  upload(data: Float64Array | Float32Array | Uint32Array): GPUBuffer {
    const buffer = this.allocate(data.length);
    this.write(buffer, data instanceof Float64Array ? new Float32Array(data) : data);
    return buffer;
  }

  write(buffer: GPUBuffer, data: Float32Array | Uint32Array, byteOffset = 0): void {
    // Deno panics on an empty array.
    if (data.length === 0) return;
    this.#submit();
    this.#guard(() => this.#device.queue.writeBuffer(buffer, byteOffset, data as Uint32Array<ArrayBuffer>));
  }

  /** Frees buffers as soon as the dispatches queued so far have run. */
  release(...buffers: GPUBuffer[]): void {
    this.#submit();
    for (const buffer of buffers) {
      this.#ids.delete(buffer);
      try {
        buffer.destroy();
      } catch {
        // Deno 2.5 throws for a buffer that was never really made, and so has nothing to free.
      }
    }
  }

  /** Queues `kernel` on at least `threads` threads. */
  run<K extends Kernel>(kernel: K, threads: number, args: KernelArguments<K["params"], K["buffers"]>): void {
    if (threads === 0) return;
    const start = this.#queued.length * PARAMS_BYTES;
    Object.entries(kernel.params).forEach(([name, type], index) => {
      if (type === "f32") this.#params.setFloat32(start + 4 * index, args[name], true);
      else this.#params.setUint32(start + 4 * index, args[name], true);
    });
    const buffers: GPUBuffer[] = Object.keys(kernel.buffers).map((name) => args[name]);
    this.#queued.push({ kernel, buffers, groups: Math.ceil(threads / kernel.lanes) });
    if (this.#queued.length === DISPATCHES_PER_SUBMIT) this.#submit();
  }

  /** The buffers' bytes, once everything queued has run. One round trip, however many buffers. */
  async read(...buffers: GPUBuffer[]): Promise<ArrayBuffer[]> {
    this.#submit();
    let bytes = 0;
    const starts = buffers.map(({ size }) => (bytes += size) - size);
    const staging = this.#createBuffer(bytes, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    this.#guard(() => {
      const encoder = this.#device.createCommandEncoder();
      buffers.forEach((buffer, i) => encoder.copyBufferToBuffer(buffer, 0, staging, starts[i], buffer.size));
      this.#device.queue.submit([encoder.finish()]);
    });
    try {
      const error = (await Promise.all(this.#errors.splice(0))).find((error) => error !== null);
      if (error) throw new Error(error.message || "out of memory");
      await staging.mapAsync(GPUMapMode.READ);
      const mapped = staging.getMappedRange();
      return buffers.map(({ size }, i) => mapped.slice(starts[i], starts[i] + size));
    } catch (cause) {
      throw new BackendFailure((cause as Error).message, { cause });
    } finally {
      this.release(staging);
    }
  }

  /** Frees every buffer that `allocate` gave out, and drops the work that is still queued. */
  clear(): void {
    this.#queued = [];
    this.#bindGroups.clear();
    this.release(...[...this.#ids.keys()].filter((buffer) => buffer !== this.#paramsBuffer));
  }

  [Symbol.dispose](): void {
    this.clear();
    this.release(this.#paramsBuffer);
  }

  #createBuffer(size: number, usage: number): GPUBuffer {
    const buffer = this.#guard(() => this.#device.createBuffer({ size, usage }));
    this.#ids.set(buffer, this.#nextId++);
    return buffer;
  }

  #submit(): void {
    const dispatches = this.#queued.splice(0);
    if (dispatches.length === 0) return;
    this.#guard(() => {
      const { queue } = this.#device;
      queue.writeBuffer(this.#paramsBuffer, 0, this.#params.buffer, 0, dispatches.length * PARAMS_BYTES);
      const encoder = this.#device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      dispatches.forEach(({ kernel, buffers, groups }, index) => {
        const down = Math.ceil(groups / MAX_GROUPS_ACROSS);
        pass.setPipeline(compile(this.#device, kernel).pipeline);
        pass.setBindGroup(0, this.#bindGroup(kernel, buffers), [index * PARAMS_BYTES]);
        pass.dispatchWorkgroups(Math.ceil(groups / down), down);
      });
      pass.end();
      queue.submit([encoder.finish()]);
    });
  }

  #bindGroup(kernel: Kernel, buffers: GPUBuffer[]): GPUBindGroup {
    const key = `${kernel.name} ${buffers.map((buffer) => this.#ids.get(buffer))}`;
    if (!this.#bindGroups.has(key)) {
      const resources = [{ buffer: this.#paramsBuffer, size: PARAMS_BYTES }, ...buffers.map((buffer) => ({ buffer }))];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      const { layout } = compile(this.#device, kernel);
      this.#bindGroups.set(key, this.#device.createBindGroup({ layout, entries }));
    }
    return this.#bindGroups.get(key)!;
  }

  /** Error scopes are one stack for the whole device, so each must close before another fit can run. */
  #guard<T>(action: () => T): T {
    const filters = ["validation", "out-of-memory", "internal"] as const;
    for (const filter of filters) this.#device.pushErrorScope(filter);
    try {
      return action();
    } catch (cause) {
      throw new BackendFailure((cause as Error).message, { cause });
    } finally {
      for (const _ of filters) this.#errors.push(this.#device.popErrorScope().catch((error: Error) => error as never));
    }
  }
}
