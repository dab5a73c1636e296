// Compiles the kernels beside it into ../kernels/wasm.ts. With --check, fails if that file is out of date.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download the compiler.
import asc from "npm:assemblyscript@0.28.20/asc";

const sources = Object.fromEntries(
  ["rows.ts", "basis.ts", "refinement.ts", "layout.ts", "simplex.ts", "peak.ts"].map((
    name,
  ) => [name, Deno.readTextFileSync(new URL(name, import.meta.url))]),
);
const target = new URL("../kernels/wasm.ts", import.meta.url);

const { error, stderr, binary } = await asc.compileString(sources, {
  optimizeLevel: 3,
  noAssert: true,
  runtime: "stub",
  enable: ["simd", "relaxed-simd", "threads"],
  importMemory: true,
  noExportMemory: true,
  sharedMemory: true,
  initialMemory: 1,
  maximumMemory: 65536,
});
if (error || !binary) {
  console.error(stderr.toString());
  Deno.exit(1);
}

const lines = btoa(String.fromCharCode(...binary)).match(/.{1,116}/g)!.join("\n");
const module = "// Generated from assembly/ by `deno task build`.\n" +
  `export const KERNELS_BASE64 = \`\n${lines}\n\`;\n`;

if (!Deno.args.includes("--check")) {
  await Deno.writeTextFile(target, module);
} else if (await Deno.readTextFile(target) !== module) {
  console.error("cpu/kernels/wasm.ts does not match cpu/assembly/: run `deno task build`");
  Deno.exit(1);
}
