import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import * as esbuild from "npm:esbuild@0.28.2";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs Deno, and gives what it prints. */
export async function deno(args: string[], cwd: string = ROOT): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, cwd, stderr: "inherit" }).output();
  if (!success) throw new Error(`deno ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout);
}

/** The permissions and V8's settings in a task of deno.json. */
export const flagsOf = (task: string): string[] => task.match(/--(?:allow-|v8-flags)[^\s']+/g)!;

export function writeFile(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}

/** In a browser's Worker, PDF.js takes that Worker for its own with this call, and would post to the program that started it. */
export const PDF_JS_START = "this.initializeFromPort(self)";

/** A bundle that runs anywhere. Deno's bundler leaves `using` as it is, which Node 20 and most browsers cannot parse. */
export async function portable(code: string, minify: boolean): Promise<string> {
  const banner = 'Symbol.dispose??=Symbol.for("Symbol.dispose");';
  const options = { target: "es2022", format: "esm", minify, legalComments: "eof", banner } as const;
  return (await esbuild.transform(code.replace(PDF_JS_START, "undefined"), options)).code;
}
