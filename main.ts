// The entry point for Deno Deploy, which picks the address. To listen locally, use `deno task serve`.
import { listen } from "./cli/listen.ts";

await listen({ port: Number(Deno.env.get("PORT") || 8000) });
