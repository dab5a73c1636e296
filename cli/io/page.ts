// The page holds the whole engine, which is too large to commit. A clone builds it when it is first asked for.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["web", "runtimes", "topics", "meaning", "corpus", "gpu", "cpu", "solvers", "core"];

/** Where the page of these very sources is kept. */
export function pageFolder(): string {
  const hash = createHash("sha256");
  for (const folder of SOURCES) {
    const names = (readdirSync(join(ROOT, folder), { recursive: true }) as string[]).filter((name) =>
      name.endsWith(".ts")
    );
    for (const name of names.sort()) hash.update(Deno.readFileSync(join(ROOT, folder, name)));
  }
  return join(ROOT, "built", hash.digest("hex").slice(0, 16));
}

/** Nothing, where it has not been built and this process may not build it. */
export async function loadPage(): Promise<string | undefined> {
  const kept = await Deno.readTextFile(join(pageFolder(), "index.html")).catch(() => undefined);
  if (kept || Deno.permissions.querySync({ name: "run" }).state !== "granted") return kept;
  const args = ["run", "-q", "--no-lock", "-A", join(ROOT, "packaging", "page.ts"), "--print"];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stderr: "inherit" }).output();
  return success ? new TextDecoder().decode(stdout) : undefined;
}
