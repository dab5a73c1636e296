// Compiles the kernels beside it into ../kernels/wasm.ts. With --check, fails if that file is out of date.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download the compiler.
import asc from "npm:assemblyscript@0.28.20/asc";

const names = Array.from(Deno.readDirSync(new URL(".", import.meta.url)), ({ name }) => name).sort();
// AssemblyScript does not know `import type`.
const read = (name: string): string =>
  Deno.readTextFileSync(new URL(name, import.meta.url)).replaceAll("import type ", "import ");
const sources = Object.fromEntries(names.filter((name) => name !== "build.ts").map((name) => [name, read(name)]));
const target = new URL("../kernels/wasm.ts", import.meta.url);

/** Appended to each source in the build for runtimes that have no relaxed SIMD. */
const UNFUSED = `
function unfused_madd(a: v128, b: v128, c: v128): v128 { return f32x4.add(c, f32x4.mul(a, b)); }
function unfused_nmadd(a: v128, b: v128, c: v128): v128 { return f32x4.sub(c, f32x4.mul(a, b)); }
`;

/** The module, as lines of base64. */
async function compile(isFused: boolean): Promise<string> {
  const texts = Object.entries(sources).map(([name, text]) => [
    name,
    isFused ? text : text.replaceAll("f32x4.relaxed_", "unfused_") + UNFUSED,
  ]);
  const { error, stderr, binary, text } = await asc.compileString(Object.fromEntries(texts), {
    optimizeLevel: 3,
    noAssert: true,
    runtime: "stub",
    enable: ["simd", "threads", ...isFused ? ["relaxed-simd"] : []],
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
  // The heap starts at the bottom of the memory, where such a table would lie.
  if (text!.includes("(data ")) throw new Error("A kernel uses static data, such as the table of Math.log");
  return btoa(String.fromCharCode(...binary)).match(/.{1,116}/g)!.join("\n");
}

const module = "// Generated from assembly/ by `deno task build`.\n" +
  `export const FUSED_KERNELS = \`\n${await compile(true)}\n\`;\n` +
  `export const UNFUSED_KERNELS = \`\n${await compile(false)}\n\`;\n`;

if (!Deno.args.includes("--check")) {
  await Deno.writeTextFile(target, module);
} else if (await Deno.readTextFile(target) !== module) {
  console.error("cpu/kernels/wasm.ts does not match cpu/assembly/: run `deno task build`");
  Deno.exit(1);
}
