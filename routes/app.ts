import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { describe, KedgeError } from "../corpus/errors.ts";
import { LIMITS } from "../corpus/limits.ts";
import { automaticBackend } from "../topics/backends.ts";
import { infer } from "../topics/infer.ts";
import { mineUntyped } from "../topics/mine.ts";
import type { InferRequest } from "../topics/request.ts";
import { acceptKnownType, readBody } from "./body.ts";
import { problem, problemFrom } from "./problem.ts";

/** The most bytes in a body, as sent and once inflated. */
const BODY_BYTES = 64 * 2 ** 20;

/** The service, apart from any listener. It keeps no state. */
export function createApp(bodyBytes: number = BODY_BYTES): Hono {
  const app = new Hono();
  // In base64 this is three quarters of a body, so a model that is handed out can come back with documents.
  const modelBytes = Math.floor(bodyBytes * 9 / 16);
  const limitBody = bodyLimit({
    maxSize: bodyBytes,
    onError: () => problem(413, "too-large", `The body holds more than the limit of ${bodyBytes} bytes`),
  });

  app.get("/health", async (context) => {
    return context.json({
      status: "ok",
      backend: await automaticBackend(),
      limits: { ...LIMITS, bodyBytes, inflatedBytes: bodyBytes, modelBytes },
    });
  });

  app.post("/v1/topics", acceptKnownType, limitBody, async (context) => {
    const startedAt = performance.now();
    const { request, ...input } = await readBody(context.req, bodyBytes);
    return context.json(await mineUntyped(request, { startedAt, input, modelBytes }));
  });

  app.post("/v1/infer", acceptKnownType, limitBody, async (context) => {
    const { request, warnings } = await readBody(context.req, bodyBytes);
    const result = await infer(request as InferRequest);
    return context.json({ ...result, warnings: [...warnings, ...result.warnings] });
  });

  for (const [path, allowed] of [["/health", "GET, HEAD"], ["/v1/topics", "POST"], ["/v1/infer", "POST"]]) {
    app.all(
      path,
      ({ req }) => problem(405, "wrong-method", `${path} takes ${allowed}, not ${req.method}`, { Allow: allowed }),
    );
  }
  app.notFound(({ req }) =>
    problem(
      404,
      "not-found",
      `There is no route ${describe(req.path)}; try POST /v1/topics, POST /v1/infer or GET /health`,
    )
  );
  app.onError((error) => {
    if (error instanceof KedgeError) return problemFrom(error);
    console.error(error);
    return problem(500, "internal-error", "The service met an error of its own; its log has the details");
  });
  return app;
}
