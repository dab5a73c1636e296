import { fileURLToPath } from "node:url";

export interface Measurement {
  timingsMs: Record<string, number>;
  /** From starting the process to its exit. */
  processMs: number;
  peakBytes: number;
  anchors: number[];
  prevalence: number[];
}

export interface Contender {
  name: string;
  /** Its process fits twice, so only its phases mean anything. */
  isWarm?: boolean;
  run(docword: string, topics: number): Promise<Measurement>;
}

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Settings that would hold a BLAS to an old instruction set or to fewer threads. */
const BLAS_LIMITS = /^(OPENBLAS_|MKL_|OMP_NUM_THREADS$)/;

async function output(command: string, args: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !BLAS_LIMITS.test(name)));
  const { success, stdout, stderr } = await new Deno.Command(command, { args, env, clearEnv: true }).output();
  if (!success) throw new Error(`${command} failed: ${new TextDecoder().decode(stderr).trim()}`);
  return new TextDecoder().decode(stdout).trim();
}

async function measure(command: string, args: string[]): Promise<Measurement> {
  const startedAt = performance.now();
  const report = await output(command, args);
  return { ...JSON.parse(report), processMs: performance.now() - startedAt };
}

export function kedge(name: string, options: Record<string, unknown>): Contender {
  return {
    name,
    isWarm: options.warm === true,
    run: (docword, topics) =>
      measure(Deno.execPath(), ["run", "-q", "-A", pathOf("fit.ts"), docword, JSON.stringify({ ...options, topics })]),
  };
}

/** The NumPy baseline: on KEDGE_PYTHON, or a Python installed from conda-forge, or else the system's. */
export async function findBaseline(): Promise<(Contender & { versions: string }) | null> {
  const environment = pathOf("../.cache/baseline");
  const installed = `${environment}/bin/python`;
  const probe = "import numpy, scipy; print(f'NumPy {numpy.__version__}, SciPy {scipy.__version__}')";
  const tryPython = (python: string): Promise<(Contender & { versions: string }) | null> =>
    output(python, ["-c", probe]).then((versions) => ({
      name: "NumPy baseline",
      versions,
      run: (docword, topics) => measure(python, [pathOf("baseline.py"), docword, String(topics)]),
    }), () => null);

  const chosen = Deno.env.get("KEDGE_PYTHON");
  if (chosen) return await tryPython(chosen);
  const existing = await tryPython(installed);
  if (existing) return existing;
  console.error("Installing NumPy and SciPy with micromamba, if it is there");
  await output("micromamba", ["create", "-qy", "-p", environment, "-c", "conda-forge", "numpy", "scipy"]).catch(
    () => {},
  );
  return await tryPython(installed) ?? await tryPython("python3");
}
