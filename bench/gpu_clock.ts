import { setTimeout } from "node:timers/promises";

/** The most that WebGPU allows in one set. */
const QUERIES_PER_SET = 4096;
const CALIBRATION_MS = 500;

/**
 * The milliseconds that the device spent in each kernel during `job`. Timestamps mark only the ends of a pass, so each
 * dispatch is given a pass of its own. That slows the job as a whole, which must be timed in another run.
 */
export async function timeKernels(device: GPUDevice, job: () => Promise<unknown>): Promise<Map<string, number>> {
  const createEncoder = device.createCommandEncoder;
  const tickMs = await measureTick(device);
  using stamps = new Stamps(device);
  const kernels: string[] = [];
  device.createCommandEncoder = (descriptor) => {
    const encoder = createEncoder.call(device, descriptor);
    const beginPass = encoder.beginComputePass.bind(encoder);
    encoder.beginComputePass = () =>
      passPerDispatch((kernel) => {
        kernels.push(kernel);
        return beginPass(stamps.nextPass());
      });
    return encoder;
  };
  await job().finally(() => device.createCommandEncoder = createEncoder);
  const ticks = await stamps.read();
  const times = new Map<string, number>();
  kernels.forEach((kernel, pass) =>
    times.set(kernel, (times.get(kernel) ?? 0) + tickMs * Number(ticks[2 * pass + 1] - ticks[2 * pass]))
  );
  return times;
}

/** Stands in for a pass, as far as the backend uses one. */
function passPerDispatch(begin: (kernel: string) => GPUComputePassEncoder): GPUComputePassEncoder {
  let pass: GPUComputePassEncoder;
  return {
    setPipeline: (pipeline) => (pass = begin(pipeline.label)).setPipeline(pipeline),
    setBindGroup: (index: number, group: GPUBindGroup, offsets: number[]) => pass.setBindGroup(index, group, offsets),
    dispatchWorkgroups(across, down) {
      pass.dispatchWorkgroups(across, down);
      pass.end();
    },
    end() {},
  } as GPUComputePassEncoder;
}

/** A card's own tick need not be a nanosecond, so it is measured against the host's clock. */
async function measureTick(device: GPUDevice): Promise<number> {
  using stamps = new Stamps(device);
  const times: number[] = [];
  // The first submit may be slow to start, and is left out.
  for (let pass = 0; pass < 3; pass++) {
    await setTimeout(pass * CALIBRATION_MS / 2);
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass(stamps.nextPass()).end();
    device.queue.submit([encoder.finish()]);
    times.push(performance.now());
  }
  const ticks = await stamps.read();
  return (times[2] - times[1]) / Number(ticks[4] - ticks[2]);
}

/** Timestamps for the start and the end of any number of passes. */
class Stamps implements Disposable {
  readonly #device: GPUDevice;
  readonly #sets: GPUQuerySet[] = [];
  #count = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  nextPass(): GPUComputePassDescriptor {
    const place = this.#count % QUERIES_PER_SET;
    if (place === 0) this.#sets.push(this.#device.createQuerySet({ type: "timestamp", count: QUERIES_PER_SET }));
    this.#count += 2;
    const querySet = this.#sets.at(-1)!;
    return { timestampWrites: { querySet, beginningOfPassWriteIndex: place, endOfPassWriteIndex: place + 1 } };
  }

  async read(): Promise<BigUint64Array> {
    const [device, size] = [this.#device, 8 * this.#count];
    const resolved = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    this.#sets.forEach((set, index) => {
      const first = index * QUERIES_PER_SET;
      encoder.resolveQuerySet(set, 0, Math.min(QUERIES_PER_SET, this.#count - first), resolved, 8 * first);
    });
    encoder.copyBufferToBuffer(resolved, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const ticks = new BigUint64Array(staging.getMappedRange().slice(0));
    for (const buffer of [resolved, staging]) buffer.destroy();
    return ticks;
  }

  [Symbol.dispose](): void {
    for (const set of this.#sets) set.destroy();
  }
}
