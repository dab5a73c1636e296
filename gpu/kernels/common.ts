export const FLOATS = ["read", "array<f32>"] as const;
export const FLOATS_OUT = ["read_write", "array<f32>"] as const;
export const INDICES = ["read", "array<u32>"] as const;
export const INDICES_OUT = ["read_write", "array<u32>"] as const;

/** The lanes in a group that reduces through `reduction`. */
export const WIDE = 256;

/**
 * Declares `name(lane, value)`, which gives all 256 lanes the `combine` of their values. The order is fixed, so the
 * bits are too, and summing in a tree keeps single precision accurate.
 */
function reduction(name: string, combine: (a: string, b: string) => string): string {
  return `
    var<workgroup> ${name}Leaves: array<f32, 256>;
    var<workgroup> ${name}Branches: array<f32, 16>;
    fn ${name}(lane: u32, value: f32) -> f32 {
      ${name}Leaves[lane] = value;
      workgroupBarrier();
      if (lane < 16u) {
        var branch = ${name}Leaves[lane];
        for (var i = 1u; i < 16u; i++) { branch = ${combine("branch", `${name}Leaves[lane + 16u * i]`)}; }
        ${name}Branches[lane] = branch;
      }
      workgroupBarrier();
      var root = ${name}Branches[0];
      for (var i = 1u; i < 16u; i++) { root = ${combine("root", `${name}Branches[i]`)}; }
      return root;
    }`;
}

export const SUM_LANES = reduction("sumLanes", (a, b) => `${a} + ${b}`);
export const MAX_LANES = reduction("maxLanes", (a, b) => `max(${a}, ${b})`);
