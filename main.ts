// The entry point for Deno Deploy, which picks the address. To listen locally, use `deno task serve`.
import { listen } from "./cli/commands/listen.ts";

// Deploy allows no V8 flags, but another host may set those of the task `serve`.
const isTuned = Deno.env.get("DENO_V8_FLAGS")?.includes("--heap-growing-percent") ?? false;
await listen((handler) => Deno.serve({ port: Number(Deno.env.get("PORT") || 8000) }, handler), isTuned);
