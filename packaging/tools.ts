import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs Deno, and gives what it prints. */
export async function deno(args: string[], cwd: string = ROOT): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, cwd, stderr: "inherit" }).output();
  if (!success) throw new Error(`deno ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout);
}

export function writeFile(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}

/** In a browser's Worker, PDF.js takes that Worker for its own with this call, and would post to the program that started it. */
export const PDF_JS_START = "this.initializeFromPort(self)";
