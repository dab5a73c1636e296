import { describe } from "../corpus/errors.ts";
import { SettingError } from "../routes/settings.ts";
import { ResourceError, UsageError } from "./errors.ts";
import { print } from "./files.ts";
import { formatHelp, parseFlags, parseWhole } from "./flags.ts";
import { listen } from "./listen.ts";

const FLAGS = {
  port: ["N", "Default: the PORT variable, or 8000; 0 picks a free one"],
  host: ["H", "Default 127.0.0.1, which only this machine can reach"],
  help: [null, "Show this"],
} as const;

export async function run(args: string[]): Promise<void> {
  const { flags, positionals } = parseFlags(args, FLAGS);
  if (flags.help) return print([formatHelp("Usage: deno task serve [flags]", FLAGS)]);
  if (positionals.length > 0) throw new UsageError(`Found ${describe(positionals[0])}, but serve takes only flags`);
  const port = parseWhole(flags.port ?? (Deno.env.get("PORT") || "8000"), flags.port ? "--port" : "PORT", 0, 65535);
  const hostname = flags.host ?? "127.0.0.1";
  const onListen = ({ port }: Deno.NetAddr): void =>
    console.error("%s", `Listening on http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}/`);
  try {
    await listen({ hostname, port, onListen });
  } catch (cause) {
    if (cause instanceof SettingError) throw new UsageError(cause.message);
    throw new ResourceError(`listen on ${hostname}, port ${port}`, cause);
  }
}
