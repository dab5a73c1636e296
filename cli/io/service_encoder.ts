import { withDefaults } from "../../meaning/defaults.ts";
import type { ServiceEncoder } from "../../routes/settings.ts";
import { machineHost } from "../../runtimes/encoder_host.ts";

/** While it loads, an encoder takes so many megabytes, and so many times the size of its files. */
const MEMORY = { megabytes: 100, ratio: 4 };
const LOCK = new URL("../../deno.lock", import.meta.url);

const readLock = (): Promise<string> => Deno.readTextFile(LOCK).catch(() => "");

/** Fetches what the encoder needs before the service listens, so that no request waits for a download. */
export async function findEncoder(setting: string): Promise<ServiceEncoder> {
  const [host, wanted] = [machineHost(1), withDefaults({ name: setting })];
  const { name, revision, files } = await host.read(wanted.name, wanted.revision, () => {
    console.error("%s", `Downloading ${wanted.name}`);
    return () => {};
  });
  const locked = await readLock();
  await host.loadEngine();
  // Deno adds the runtime to a clone's lock file, which would then make every service download it.
  if (locked && locked !== await readLock()) await Deno.writeTextFile(LOCK, locked);
  const bytes = [...files.values()].reduce((total, { length }) => total + length, 0);
  return { setting, name, revision, megabytes: Math.ceil(MEMORY.megabytes + MEMORY.ratio * bytes / 1e6) };
}
