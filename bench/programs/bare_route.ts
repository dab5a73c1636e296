// The least that any service must do with a JSON body.
import { Hono } from "hono";

const app = new Hono().post("/v1/:job", async (context) => context.json(Object.keys(await context.req.json())));
Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.error(`http://127.0.0.1:${port}/`) },
  app.fetch,
);
