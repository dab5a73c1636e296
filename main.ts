// The entry point for Deno Deploy, which picks the address. To listen locally, use `deno task serve`.
import { createApp } from "./routes/app.ts";

Deno.serve(createApp().fetch);
