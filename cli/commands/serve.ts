import { serve } from "@hono/node-server";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { describe } from "../../core/errors.ts";
import { SettingError } from "../../routes/settings.ts";
import { ResourceError, UsageError } from "../errors.ts";
import { formatHelp, parseFlags, parseWhole } from "../flags/parsing.ts";
import { print } from "../io/files.ts";
import { type Handler, listen, type Listener } from "./listen.ts";

const USAGE = `serve [flags]

Serves the HTTP API and its page. Limits and the token are set by KEDGE_ variables; see docs/deployment.md.`;

const FLAGS = {
  port: ["N", "Default: the PORT variable, or 8000; 0 picks a free one"],
  host: ["H", "Default 127.0.0.1, which only this machine can reach"],
  help: [null, "Show this"],
} as const;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, FLAGS)]);
  if (positionals.length > 0) throw new UsageError(`Found ${describe(positionals[0])}, but serve takes only flags`);
  const port = parseWhole(flags.port ?? (Deno.env.get("PORT") || "8000"), flags.port ? "--port" : "PORT", 0, 65535);
  const hostname = flags.host ?? "127.0.0.1";
  await listen(async (handler) => {
    const listener = await listenOnNode(handler, hostname, port);
    console.error("%s", `Listening on http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${listener.port}/`);
    return listener;
  }).catch((error) => {
    throw error instanceof SettingError ? new UsageError(error.message) : error;
  });
}

/**
 * Through node:http, because `Deno.serve` in Deno 2.9 does not notice a client leaving once it has sent a body of more
 * than a few hundred bytes. Its fit would go on for nobody.
 */
export async function listenOnNode(
  handler: Handler,
  hostname: string,
  port: number,
): Promise<Listener & { port: number }> {
  const server = serve({
    // Hono's own body is from `Readable.toWeb`, which copies every piece, and on Deno 2.5 reads ahead without a limit.
    fetch: (request, { incoming }) =>
      handler(Object.defineProperty(request, "body", { value: ReadableStream.from(incoming) })),
    hostname,
    port,
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, "listening").catch((cause) => {
    throw new ResourceError(`listen on ${hostname}, port ${port}`, cause);
  });
  const bound = server.address() as AddressInfo;
  return {
    port: bound.port,
    addr: { hostname: bound.address },
    shutdown() {
      // A connection that is kept alive after its last answer would hold the server open.
      const closing = setInterval(() => server.closeIdleConnections(), 50);
      return new Promise((resolve) => server.close(() => resolve(clearInterval(closing))));
    },
  };
}
