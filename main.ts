// The entry point for Deno Deploy, which picks the address. To listen locally, use `deno task serve`.
import { listen } from "./cli/commands/listen.ts";

await listen((handler) => Deno.serve({ port: Number(Deno.env.get("PORT") || 8000) }, handler));
