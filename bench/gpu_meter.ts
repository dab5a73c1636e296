// Counts what passes through a GPUDevice, from outside, so that the backend carries no instruments.

export interface Traffic {
  /** By kernel. */
  dispatches: Map<string, number>;
  submits: number;
  roundTrips: number;
  bytesUploaded: number;
  bytesRead: number;
}

export function noTraffic(): Traffic {
  return { dispatches: new Map(), submits: 0, roundTrips: 0, bytesUploaded: 0, bytesRead: 0 };
}

type Method = (...args: never[]) => unknown;

/** Makes `method` of this one object call `after` with its result and its arguments. */
function watch<Name extends string, Target extends Record<Name, Method>>(
  target: Target,
  method: Name,
  after: (result: ReturnType<Target[Name]>, ...args: Parameters<Target[Name]>) => void,
): void {
  const original = target[method];
  const watched = (...args: Parameters<Target[Name]>): unknown => {
    const result = Reflect.apply(original, target, args);
    after(result, ...args);
    return result;
  };
  Object.assign(target, { [method]: watched });
}

/** A device apart from the one that fits share, since instruments stay on it for good. */
export async function openOwnDevice(): Promise<GPUDevice> {
  const adapter = (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))!;
  const requiredFeatures = (["timestamp-query"] as const).filter((feature) => adapter.features.has(feature));
  return await adapter.requestDevice({ requiredFeatures });
}

/** From now on, adds all that `device` does to whichever traffic `current` returns. */
export function countTraffic(device: GPUDevice, current: () => Traffic): void {
  watch(device.queue, "submit", () => current().submits++);
  watch(device.queue, "writeBuffer", (_, _buffer, _offset, data, start = 0, length) => {
    const unit = "BYTES_PER_ELEMENT" in data ? Number(data.BYTES_PER_ELEMENT) : 1;
    current().bytesUploaded += length === undefined ? data.byteLength - start * unit : length * unit;
  });
  watch(device, "createBuffer", (buffer) =>
    watch(buffer, "mapAsync", () => {
      current().roundTrips++;
      current().bytesRead += buffer.size;
    }));
  watch(device, "createCommandEncoder", (encoder) =>
    watch(encoder, "beginComputePass", (pass) => {
      let kernel = "";
      watch(pass, "setPipeline", (_, { label }) => kernel = label);
      watch(pass, "dispatchWorkgroups", () => {
        const { dispatches } = current();
        dispatches.set(kernel, (dispatches.get(kernel) ?? 0) + 1);
      });
    }));
}
