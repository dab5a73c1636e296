import { BackendFailure } from "../../solvers/backend.ts";
import { compile, type Kernel, type KernelArguments } from "./kernel.ts";

/** The inbox has a slot for each dispatch's parameters, and some for each small write. */
const SLOT_BYTES = 256;
const INBOX_BYTES = 512 * SLOT_BYTES;
const MAX_SMALL_WRITE_BYTES = INBOX_BYTES / 2;
/** A binding must hold at least one element of its array, even where none is read. */
const MIN_BUFFER_BYTES = 32;
const MAX_GROUPS_ACROSS = 65535;
/** The binding size that every adapter allows. Larger tiles would save few dispatches, and cost scratch memory. */
const MAX_TILE_BYTES = 128 * 2 ** 20;

interface Dispatch {
  kernel: Kernel;
  buffers: GPUBuffer[];
  groups: number;
  paramsStart: number;
}

interface Copy {
  from: GPUBuffer;
  fromStart: number;
  to: GPUBuffer;
  toStart: number;
  bytes: number;
}

/**
 * One handle's buffers and commands on a device. Commands queue up, and only `read` waits for the device. WebGPU
 * reports errors late and silently, so `read` is also where they are thrown.
 */
export class Workspace implements Disposable {
  /** The most bytes in one buffer. Anything that can grow past it is cut into tiles. */
  readonly tileBytes: number;
  /** While this is above 0, the kernels that are queued do nothing unless `currentTurn` holds it when their time comes. */
  turn = 0;
  /** The device can write it by a copy, and so skip work that was queued in case it was needed. */
  readonly currentTurn: GPUBuffer;
  readonly #device: GPUDevice;
  readonly #owned = new Set<GPUBuffer>();
  readonly #ids = new WeakMap<GPUBuffer, number>();
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  readonly #inbox = new DataView(new ArrayBuffer(INBOX_BYTES));
  readonly #inboxBuffer: GPUBuffer;
  #inboxUsed = 0;
  #queued: (Dispatch | Copy)[] = [];
  #errors: Promise<GPUError | null>[] = [];
  #nextId = 0;
  #unread: GPUBuffer[] = [];
  #trip?: Promise<ArrayBuffer[]>;

  constructor(device: GPUDevice, tileBytes: number = MAX_TILE_BYTES) {
    this.#device = device;
    this.tileBytes = Math.min(tileBytes, device.limits.maxStorageBufferBindingSize);
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.#inboxBuffer = this.#createBuffer(INBOX_BYTES, usage);
    this.currentTurn = this.#createBuffer(MIN_BUFFER_BYTES, usage);
  }

  get isDisposed(): boolean {
    return this.#owned.size === 0;
  }

  /** Lets later commands use the buffers of `lender`, which takes no more of its own. The next read throws its errors. */
  borrow(lender: Workspace): void {
    lender.release(lender.#inboxBuffer);
    this.#errors = this.#errors.concat(lender.#errors.splice(0));
  }

  /** A buffer of `length` 32-bit zeros. */
  allocate(length: number): GPUBuffer {
    if (length * 4 > this.tileBytes) {
      throw new BackendFailure(`needs a buffer of ${length * 4} bytes, and can bind ${this.tileBytes}`);
    }
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.#createBuffer(Math.max(length * 4, MIN_BUFFER_BYTES), usage);
  }

  /** A buffer that holds `data`, with doubles rounded to singles. */
  upload(data: Float64Array | Float32Array | Uint32Array): GPUBuffer {
    const buffer = this.allocate(data.length);
    // Nothing queued can use a new buffer, so this write may overtake it all.
    this.#writeNow(buffer, 0, data instanceof Float64Array ? new Float32Array(data) : data);
    return buffer;
  }

  /** Writes after the commands queued so far. A small write joins the queue, and so needs no submit of its own. */
  write(buffer: GPUBuffer, data: Float32Array | Uint32Array, byteOffset = 0): void {
    const bytes = data.byteLength;
    if (bytes > MAX_SMALL_WRITE_BYTES) {
      this.#submit();
      return this.#writeNow(buffer, byteOffset, data);
    }
    const fromStart = this.#reserve(bytes);
    new Uint8Array(this.#inbox.buffer).set(new Uint8Array(data.buffer, data.byteOffset, bytes), fromStart);
    this.#queued.push({ from: this.#inboxBuffer, fromStart, to: buffer, toStart: byteOffset, bytes });
  }

  /** Queues a copy of all of `from`. */
  copy(from: GPUBuffer, to: GPUBuffer, byteOffset = 0): void {
    this.#queued.push({ from, fromStart: 0, to, toStart: byteOffset, bytes: from.size });
  }

  /** Frees buffers as soon as the commands queued so far have run. */
  release(...buffers: GPUBuffer[]): void {
    this.#submit();
    for (const buffer of buffers) {
      this.#owned.delete(buffer);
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
    const start = this.#reserve(SLOT_BYTES);
    this.#inbox.setUint32(start, this.turn, true);
    Object.entries(kernel.params).forEach(([name, type], index) => {
      if (type === "f32") this.#inbox.setFloat32(start + 4 + 4 * index, args[name], true);
      else this.#inbox.setUint32(start + 4 + 4 * index, args[name], true);
    });
    const buffers: GPUBuffer[] = [this.currentTurn, ...Object.keys(kernel.buffers).map((name) => args[name])];
    this.#queued.push({ kernel, buffers, groups: Math.ceil(threads / kernel.lanes), paramsStart: start });
  }

  /** The buffers' bytes, once everything queued has run. All that are asked for at once share a round trip. */
  async read(...buffers: GPUBuffer[]): Promise<ArrayBuffer[]> {
    this.#trip ??= Promise.resolve().then(() => {
      this.#trip = undefined;
      return this.#fetch(this.#unread.splice(0));
    });
    const end = this.#unread.push(...buffers);
    return (await this.#trip).slice(end - buffers.length, end);
  }

  async #fetch(buffers: GPUBuffer[]): Promise<ArrayBuffer[]> {
    let bytes = 0;
    const starts = buffers.map(({ size }) => (bytes += size) - size);
    const staging = this.#createBuffer(bytes, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    buffers.forEach((buffer, i) => this.copy(buffer, staging, starts[i]));
    this.#submit();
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

  /** Frees every buffer, and drops the work that is still queued. */
  [Symbol.dispose](): void {
    this.#queued = [];
    this.#bindGroups.clear();
    this.release(...this.#owned);
  }

  #createBuffer(size: number, usage: number): GPUBuffer {
    const buffer = this.#guard(() => this.#device.createBuffer({ size, usage }));
    this.#owned.add(buffer);
    return buffer;
  }

  /** Where `bytes` may go in the inbox. */
  #reserve(bytes: number): number {
    if (this.#inboxUsed + bytes > INBOX_BYTES) this.#submit();
    const start = this.#inboxUsed;
    this.#inboxUsed += Math.ceil(bytes / SLOT_BYTES) * SLOT_BYTES;
    return start;
  }

  #writeNow(buffer: GPUBuffer, byteOffset: number, data: Float32Array | Uint32Array): void {
    // Deno panics on an empty array.
    if (data.length === 0) return;
    this.#guard(() => this.#device.queue.writeBuffer(buffer, byteOffset, data as Uint32Array<ArrayBuffer>));
  }

  #submit(): void {
    const commands = this.#queued.splice(0);
    if (commands.length === 0) return;
    this.#writeNow(this.#inboxBuffer, 0, new Uint32Array(this.#inbox.buffer, 0, this.#inboxUsed / 4));
    this.#inboxUsed = 0;
    this.#guard(() => {
      const encoder = this.#device.createCommandEncoder();
      let pass: GPUComputePassEncoder | undefined;
      for (const command of commands) {
        if ("kernel" in command) {
          this.#dispatch(pass ??= encoder.beginComputePass(), command);
          continue;
        }
        pass?.end();
        pass = undefined;
        encoder.copyBufferToBuffer(command.from, command.fromStart, command.to, command.toStart, command.bytes);
      }
      pass?.end();
      this.#device.queue.submit([encoder.finish()]);
    });
  }

  #dispatch(pass: GPUComputePassEncoder, { kernel, buffers, groups, paramsStart }: Dispatch): void {
    const down = Math.ceil(groups / MAX_GROUPS_ACROSS);
    pass.setPipeline(compile(this.#device, kernel).pipeline);
    pass.setBindGroup(0, this.#bindGroup(kernel, buffers), [paramsStart]);
    pass.dispatchWorkgroups(Math.ceil(groups / down), down);
  }

  #bindGroup(kernel: Kernel, buffers: GPUBuffer[]): GPUBindGroup {
    for (const buffer of buffers) if (!this.#ids.has(buffer)) this.#ids.set(buffer, this.#nextId++);
    const key = `${kernel.name} ${buffers.map((buffer) => this.#ids.get(buffer))}`;
    if (!this.#bindGroups.has(key)) {
      const resources = [{ buffer: this.#inboxBuffer, size: SLOT_BYTES }, ...buffers.map((buffer) => ({ buffer }))];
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
