import { createService } from "../routes/app.ts";
import { readSettings } from "../routes/settings.ts";

/** Deno Deploy kills an instance five seconds after its SIGINT. */
const SHUTDOWN_MS = { jobs: 3500, connections: 4300 };

/** Serves, by the settings of the environment, until a signal. Jobs that are running then get a moment to finish. */
export async function listen(options: Deno.ServeTcpOptions = {}): Promise<never> {
  const settings = readSettings((name) => Deno.env.get(name), navigator.hardwareConcurrency);
  {
    using service = createService(settings, (line) => console.log("%s", line));
    const server = Deno.serve(options, service.app.fetch);
    let isStopping = false;
    const stop = (): void => {
      // `deno task` passes on the terminal's own signal, so one Ctrl-C can arrive twice.
      if (isStopping) return;
      isStopping = true;
      service.close();
      server.shutdown();
      setTimeout(() => service[Symbol.dispose](), SHUTDOWN_MS.jobs);
      setTimeout(() => Deno.exit(), SHUTDOWN_MS.connections);
    };
    Deno.addSignalListener("SIGINT", stop);
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", stop);
    await server.finished;
  }
  Deno.exit();
}
