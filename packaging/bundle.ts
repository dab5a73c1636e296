import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { LICENCE } from "../corpus/formats/documents/pdf_cmaps.ts";
import { buildPage, PAGE_ENTRIES } from "./page.ts";
import { deno, PDF_JS_START, portable, ROOT, writeFile } from "./tools.ts";

const WORKER_URL = /new URL\(\s*"([^"]+\.ts)",\s*import\.meta\.url,?\s*\)/g;
const PDF_JS_NOTICE =
  "=== PDF.js, inside unpdf ===\n\nCopyright Mozilla Foundation. Licensed under the Apache License, " +
  "Version 2.0: https://www.apache.org/licenses/LICENSE-2.0\nKedge removes the call by which it starts itself in a Worker.\n";

/** The package has no sources to build the page from. */
const PAGE_LOADER = 'export const loadPage = () => Deno.readTextFile(new URL("page.html", import.meta.url));\n';

interface Graph {
  modules: { specifier: string; npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; localPath: string; dependencies: string[] }>;
}

/** Bundles the command as command/kedge.js, for Deno, and the library as mod.js, for any runtime. */
export function bundle(dist: string): Promise<void> {
  return bundling(dist, async (copy, licences) => {
    const command = await stage("kedge", "cli/main.ts", copy, licences);
    // The page goes in already built. Staging its files only gathers their licences.
    for (const entry of PAGE_ENTRIES) await stage("page", entry, copy, licences);
    writeFile(join(copy, "cli/io/page.ts"), PAGE_LOADER);
    writeFile(join(dist, "command/page.html"), await buildPage());
    await run(copy, "--code-splitting", "--outdir", join(dist, "command"), ...command);
    // A Worker's file stands alone, since an application's bundler copies it without what it imports.
    for (const file of await stage("mod", "mod.ts", copy, licences)) {
      await run(
        copy,
        "--platform",
        "browser",
        ...file === "mod.ts" ? ["--code-splitting"] : [],
        "--outdir",
        dist,
        file,
      );
    }
    const library = [...Deno.readDirSync(dist)].filter(({ isFile }) => isFile).map(({ name }) => join(dist, name));
    if (!library.some((path) => Deno.readTextFileSync(path).includes(PDF_JS_START))) {
      throw new Error(`Cannot bundle PDF.js: found no ${PDF_JS_START} to take out`);
    }
    for (const path of library) writeFile(path, await portable(Deno.readTextFileSync(path), false));
  });
}

/** Bundles the Python package's process as pipe.js. */
export function bundlePipe(dist: string): Promise<void> {
  return bundling(dist, async (copy, licences) => {
    await run(copy, "--code-splitting", "--outdir", dist, ...await stage("pipe", "cli/pipe/main.ts", copy, licences));
  });
}

const run = (copy: string, ...args: string[]): Promise<string> =>
  deno(["bundle", "-q", "--lock=deno.lock", ...args], copy);

/** A bundle has the packages that it uses, and their licences are written beside it. */
async function bundling(dist: string, work: (copy: string, licences: Set<string>) => Promise<void>): Promise<void> {
  const copy = Deno.makeTempDirSync();
  try {
    const licences = new Set([PDF_JS_NOTICE, `=== Adobe's CMaps ===\n\n${LICENCE}\n`]);
    for (const name of ["deno.json", "deno.lock"]) Deno.copyFileSync(join(ROOT, name), join(copy, name));
    await work(copy, licences);
    writeFile(join(dist, "LICENSES.txt"), [...licences].sort().join("\n\n"));
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

/**
 * Copies the source of an entry point, and returns the files to bundle. The bundler does not follow a Worker's URL, so in
 * the copy each Worker is one more entry point, and is named by the file that it will become.
 */
async function stage(name: string, entry: string, copy: string, licences: Set<string>): Promise<string[]> {
  const entries = new Map([[name, entry]]);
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
        return `new URL("./${flatName}.js", import.meta.url)`;
      });
      writeFile(join(copy, path), source);
    }
    // With every entry point in one folder, so is all of the output, and a name means the same from any of it.
    if (entry !== `${name}.ts`) writeFile(join(copy, `${name}.ts`), `import "./${entry}";\n`);
  }
  return [...entries.keys()].map((name) => `${name}.ts`);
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
