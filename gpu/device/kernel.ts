type Params = Record<string, "u32" | "f32">;
/** A storage buffer's access and WGSL type. */
type Buffers = Record<string, readonly ["read" | "read_write", string]>;

/** A compute shader, declared once for both WGSL and TypeScript. */
export interface Kernel<P extends Params = Params, B extends Buffers = Buffers> {
  name: string;
  /** Scalars, read in WGSL as `params.name`. */
  params: P;
  buffers: B;
  lanes: number;
  /** Structs, workgroup variables and functions. */
  declarations?: string;
  /** The entry point's body. It sees `group`, `lane`, and `thread = group * lanes + lane`. */
  body: string;
}

export type KernelArguments<P extends Params, B extends Buffers> = Record<keyof P, number> & Record<keyof B, GPUBuffer>;

/**
 * Two rules hold for every kernel. A dispatch may run a few more groups than were asked for, so it checks its bounds.
 * And no lane runs over 65,535 loop iterations in all, since Mesa's software Vulkan silently stops it there.
 */
export function defineKernel<P extends Params, B extends Buffers>(kernel: Kernel<P, B>): Kernel<P, B> {
  return kernel;
}

export interface CompiledKernel {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

const compiled = new WeakMap<GPUDevice, Map<Kernel, CompiledKernel>>();

export function compile(device: GPUDevice, kernel: Kernel): CompiledKernel {
  if (!compiled.has(device)) compiled.set(device, new Map());
  const cache = compiled.get(device)!;
  if (!cache.has(kernel)) {
    const bindings: GPUBufferBindingLayout[] = [
      { type: "uniform", hasDynamicOffset: true },
      { type: "uniform" },
      ...Object.values(kernel.buffers).map(([access]): GPUBufferBindingLayout => ({
        type: access === "read" ? "read-only-storage" : "storage",
      })),
    ];
    const layout = device.createBindGroupLayout({
      entries: bindings.map((buffer, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer })),
    });
    const pipeline = device.createComputePipeline({
      label: kernel.name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ label: kernel.name, code: toWgsl(kernel) }), entryPoint: "main" },
    });
    cache.set(kernel, { pipeline, layout });
  }
  return cache.get(kernel)!;
}

function toWgsl({ params, buffers, lanes, declarations = "", body }: Kernel): string {
  const fields = Object.entries(params).map(([name, type]) => `${name}: ${type}`);
  const bindings = Object.entries(buffers).map(([name, [access, type]], index) =>
    `@group(0) @binding(${index + 2}) var<storage, ${access}> ${name}: ${type};`
  );
  return `
    struct Params { turn: u32, ${fields.join(", ")} }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<uniform> currentTurn: u32;
    ${bindings.join("\n")}
    ${declarations}
    @compute @workgroup_size(${lanes})
    fn main(
      @builtin(workgroup_id) groupId: vec3u,
      @builtin(num_workgroups) groupCount: vec3u,
      @builtin(local_invocation_index) lane: u32,
    ) {
      if (params.turn != 0u && params.turn != currentTurn) { return; }
      let group = groupId.y * groupCount.x + groupId.x;
      let thread = group * ${lanes}u + lane;
      ${body}
    }`;
}
