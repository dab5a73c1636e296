import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download the compiler.
import ts from "npm:typescript@5.9.3";
import { ROOT, writeFile } from "./tools.ts";

/**
 * Writes the library's types. Deno's own `--declaration` fails on `node:` imports. The options' types are inferred from
 * their schemas, so Zod's declarations are copied beside them.
 */
export async function declare(folder: string): Promise<void> {
  await import("zod/mini");
  const zodMini = fileURLToPath(import.meta.resolve("zod/mini"));
  const zod = dirname(dirname(zodMini));
  const program = ts.createProgram([join(ROOT, "mod.ts")], {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    strict: true,
    allowImportingTsExtensions: true,
    paths: { "zod/mini": [zodMini.replace(/\.js$/, ".d.ts")] },
    types: [],
    // That is for `deno check`, which knows Deno's globals.
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: ROOT,
    outDir: folder,
  });
  const { diagnostics } = program.emit(undefined, (path, text) => {
    const toZod = `./${relative(dirname(path), join(folder, "zod/mini/index.js")).replaceAll("\\", "/")}`;
    // A program for Node has no types for WebGPU, and needs none. Comments, which speak of the GPU too, stay as they are.
    const portable = text.replace(/(\/\*[^]*?\*\/)|\bGPU(?:Device)?\b/g, (_, comment) => comment ?? "unknown");
    writeFile(path, portable.replace(/("\.[^"]*)\.ts"/g, '$1.js"').replaceAll('"zod/mini"', `"${toZod}"`));
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  for (const { fileName, text } of program.getSourceFiles()) {
    if (join(fileName).startsWith(zod)) writeFile(join(folder, "zod", relative(zod, fileName)), text);
  }
}
