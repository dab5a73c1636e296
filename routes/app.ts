import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { describe, KedgeError } from "../corpus/errors.ts";
import { LIMITS } from "../corpus/limits.ts";
import { automaticBackend } from "../topics/backends.ts";
import { mineUntyped } from "../topics/mine.ts";
import { acceptJson, readJson } from "./body.ts";
import { problem, problemFrom } from "./problem.ts";

/** The most bytes in a body, as sent and once inflated. */
const BODY_BYTES = 64 * 2 ** 20;

/** The service, apart from any listener. It keeps no state. */
export function createApp(bodyBytes: number = BODY_BYTES): Hono {
  const app = new Hono();
  const limitBody = bodyLimit({
    maxSize: bodyBytes,
    onError: () => problem(413, "too-large", `The body holds more than the limit of ${bodyBytes} bytes`),
  });

  app.get("/health", async (context) => {
    return context.json({ status: "ok", backend: await automaticBackend(), limits: { bodyBytes, ...LIMITS } });
  });

  app.post("/v1/topics", acceptJson, limitBody, async (context) => {
    const startedAt = performance.now();
    const [option] = Object.keys(context.req.query());
    if (option !== undefined) {
      throw new KedgeError("invalid-request", `Found ${describe(option)} in the query; put options in the JSON body`);
    }
    return context.json(await mineUntyped(await readJson(context.req, bodyBytes), { startedAt }));
  });

  for (const [path, allowed] of [["/health", "GET, HEAD"], ["/v1/topics", "POST"]]) {
    app.all(
      path,
      ({ req }) => problem(405, "wrong-method", `${path} takes ${allowed}, not ${req.method}`, { Allow: allowed }),
    );
  }
  app.notFound(({ req }) =>
    problem(404, "not-found", `There is no route ${describe(req.path)}; try POST /v1/topics or GET /health`)
  );
  app.onError((error) => {
    if (error instanceof KedgeError) return problemFrom(error);
    console.error(error);
    return problem(500, "internal-error", "The service met an error of its own; its log has the details");
  });
  return app;
}
