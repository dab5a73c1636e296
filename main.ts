// The entry point for Deno Deploy, which picks the address. To listen locally, use `deno task serve`.
import { listen } from "./cli/commands/listen.ts";

// Deploy allows no V8 flags. `--expose-gc` is among those that keep the heaps small.
const isTuned = "gc" in globalThis;
await listen((handler) => Deno.serve({ port: Number(Deno.env.get("PORT") || 8000) }, handler), isTuned);
