import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { deno, ROOT, writeFile } from "./tools.ts";

const WORKER_URL = /new URL\(\s*"([^"]+\.ts)",\s*import\.meta\.url,?\s*\)/g;

interface Graph {
  modules: { specifier: string; npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; localPath: string; dependencies: string[] }>;
}

/**
 * Bundles the command as kedge.js and the library as mod.js, with the packages that they use and those packages'
 * licences. The bundler does not follow a Worker's URL, so it is given a copy of the source in which each Worker is one
 * more entry point, and is named by the file that it will become.
 */
export async function bundle(dist: string): Promise<void> {
  const copy = Deno.makeTempDirSync();
  try {
    const entries = new Map([["kedge", "cli/main.ts"], ["mod", "mod.ts"]]);
    const licences = new Set<string>();
    // Workers join the map as they are found.
    for (const [name, entry] of entries) {
      const graph: Graph = JSON.parse(await deno(["info", "-q", "--json", "--no-lock", entry]));
      for (const { specifier, npmPackage } of graph.modules) {
        if (npmPackage) { for (const licence of licencesOf(npmPackage, graph)) licences.add(licence); }
        if (!specifier.startsWith("file:")) continue;
        const path = relative(ROOT, fileURLToPath(specifier));
        const source = Deno.readTextFileSync(join(ROOT, path)).replace(WORKER_URL, (_, url) => {
          const worker = join(dirname(path), url).replaceAll("\\", "/");
          const flatName = worker.replace(/\.ts$/, "").replaceAll("/", "-");
          entries.set(flatName, worker);
          return `new URL("${flatName}.js", import.meta.url)`;
        });
        writeFile(join(copy, path), source);
      }
      // With every entry point in one folder, so is all of the output, and a name means the same from any of it.
      if (entry !== `${name}.ts`) writeFile(join(copy, `${name}.ts`), `import "./${entry}";\n`);
    }
    for (const name of ["deno.json", "deno.lock"]) Deno.copyFileSync(join(ROOT, name), join(copy, name));
    const files = [...entries.keys()].map((name) => `${name}.ts`);
    await deno(["bundle", "-q", "--code-splitting", "--outdir", dist, ...files], copy);
    writeFile(join(dist, "LICENSES.txt"), [...licences].sort().join("\n\n"));
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

function* licencesOf(id: string, graph: Graph): Generator<string> {
  const { name, version, localPath, dependencies } = graph.npmPackages[id];
  const read = (file: string): string => Deno.readTextFileSync(join(localPath, file)).trim();
  const file = [...Deno.readDirSync(localPath)].find(({ name }) => /^licen[cs]e/i.test(name));
  const { license, author } = JSON.parse(read("package.json"));
  if (!file && !license) throw new Error(`Cannot bundle ${name}: found no licence in it`);
  const text = file ? read(file.name) : `${license} licence${author ? `, by ${author.name ?? author}` : ""}`;
  yield `=== ${name} ${version} ===\n\n${text}\n`;
  for (const dependency of dependencies) yield* licencesOf(dependency, graph);
}
