import { CLOSED, createService } from "../../routes/app.ts";
import { readSettings } from "../../routes/settings.ts";
import { gpuProcessSpawner, serveIfGpuProcess } from "../io/gpu_process.ts";
import { loadPage } from "../io/page.ts";

/** Deno Deploy kills an instance five seconds after its SIGINT. */
const SHUTDOWN_MS = { jobs: 3500, connections: 4300 };

export type Handler = (request: Request) => Response | Promise<Response>;

export interface Listener {
  /** The address that it is bound to. */
  addr: { hostname: string };
  /** Takes no more connections, and settles once those that are open have had their answers. */
  shutdown(): Promise<void>;
}

/** Serves, by the settings of the environment, until a signal. Jobs that are running then get a moment to finish. */
export async function listen(
  start: (handler: Handler) => Listener | Promise<Listener>,
  isTuned = true,
): Promise<never> {
  await serveIfGpuProcess();
  const named = Deno.env.get("KEDGE_ENCODER");
  const encoder = named ? await (await import("../io/service_encoder.ts")).findEncoder(named) : undefined;
  // Only an encoder needs these, and its download is over.
  Deno.permissions.revokeSync({ name: "write" });
  if (!encoder) Deno.permissions.revokeSync({ name: "ffi" });
  const settings = readSettings((name) => Deno.env.get(name), navigator.hardwareConcurrency, isTuned, encoder);
  const models = settings.modelFolder === undefined
    ? undefined
    : (await import("../io/model_folder.ts")).readModelFolder(settings.modelFolder, settings.limits);
  const host = { loadPage, models, spawnProcess: gpuProcessSpawner() };
  // The listeners stay, since `deno task` passes on the terminal's own signal, and one Ctrl-C can arrive twice.
  const signal = new Promise<void>((resolve) => {
    Deno.addSignalListener("SIGINT", resolve);
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", resolve);
  });
  // In this order, a failure to listen leaves no Workers to stop. No request can come in between.
  const listener = await start((request) => service.app.fetch(request));
  const facesNetwork = !/^(?:(?:::ffff:)?127\.|::1$)/.test(listener.addr.hostname);
  const service = createService(settings, (line) => console.log("%s", line), { ...host, facesNetwork });
  if (facesNetwork && !settings.token && !settings.isPublic) console.error("%s", CLOSED);
  await signal;
  service.close();
  setTimeout(service.stop, SHUTDOWN_MS.jobs);
  const tooLate = new Promise((resolve) => setTimeout(resolve, SHUTDOWN_MS.connections));
  await Promise.race([listener.shutdown().then(service.stop), tooLate]);
  Deno.exit();
}
