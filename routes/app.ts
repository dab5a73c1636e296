import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { cors } from "hono/cors";
import { requestId } from "hono/request-id";
import { secureHeaders } from "hono/secure-headers";
import { timing } from "hono/timing";
import process from "node:process";
import { describe } from "../core/errors.ts";
import { Dispatcher, type DispatcherOptions } from "./dispatcher.ts";
import { Downloads } from "./downloads.ts";
import { jobHandler } from "./job_handler.ts";
import { pageHandler } from "./page.ts";
import { internalProblem, Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";
import { type Env, Telemetry } from "./telemetry.ts";
import { discard, Uploads } from "./uploads.ts";

const READ_ROUTES = ["/", "/health", "/metrics", "/openapi.json"];
const JOBS = ["topics", "infer", "update", "teach", "models"] as const;
const JOB_ROUTES = JOBS.map((job) => `/v1/${job}`);

export const CLOSED = "This service faces the network, and serves only its page and /health until its operator sets " +
  "KEDGE_TOKEN, for callers who have that token, or KEDGE_PUBLIC=true, for anyone";

export interface Service extends Disposable {
  app: Hono<Env>;
  /** Refuses new and queued jobs. */
  close(): void;
  /** Also ends those that are running, and settles once the process can exit. Disposal is for one that goes on. */
  stop(): Promise<void>;
}

/** What a service gets from a host that has files and processes. */
export interface Host extends DispatcherOptions {
  loadPage?(): Promise<string | undefined>;
  /** Whether it listens beyond loopback. */
  facesNetwork?: boolean;
}

/** The service, apart from any listener. All that it keeps between requests is a cache of models. */
export function createService(settings: Settings, log: (line: string) => void, host: Host = {}): Service {
  const { limits, token, isPublic, corsOrigins } = settings;
  const dispatcher = new Dispatcher(settings, host);
  const { pools, storedModels } = dispatcher;
  const [uploads, downloads] = [new Uploads(limits, dispatcher), new Downloads(limits)];
  const telemetry = new Telemetry();
  const inAll = (figure: "running" | "queued" | "replaced") => () => pools.reduce((sum, pool) => sum + pool[figure], 0);
  telemetry.watch("kedge_jobs_running", "Jobs in a Worker", inAll("running"));
  telemetry.watch("kedge_jobs_queued", "Jobs that wait for a Worker", inAll("queued"));
  telemetry.watch("kedge_held_bytes", "Bytes of the requests and answers in hand", () => uploads.held + downloads.held);
  telemetry.watch("kedge_stored_model_bytes", "Bytes of the models in the cache", () => storedModels.calculatedSize);
  telemetry.watch("kedge_workers_replaced_total", "Workers that failed or were stuck", inAll("replaced"));
  telemetry.watch("process_resident_memory_bytes", "Resident memory", () => process.memoryUsage().rss);

  const app = new Hono<Env>();
  app.use(requestId({ limitLength: 64 }), telemetry.middleware([...READ_ROUTES, ...JOB_ROUTES], log), timing());
  // HSTS binds a whole domain, so it is left to whatever ends TLS.
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }));
  if (corsOrigins.length > 0) {
    app.use(cors({
      origin: corsOrigins.includes("*") ? "*" : corsOrigins,
      allowMethods: ["GET", "POST"],
      allowHeaders: ["Authorization", "Content-Type", "Content-Encoding", "X-Request-Id"],
      exposeHeaders: ["Retry-After", "Server-Timing", "X-Request-Id"],
      maxAge: 3600,
    }));
  }
  if (token) {
    const refuse = (found: string): { message: () => never } => ({
      message() {
        const detail = `Found ${found}, wanted the service's token as "Authorization: Bearer TOKEN"`;
        throw new Problem("unauthorized", detail, { "WWW-Authenticate": 'Bearer realm="kedge"' });
      },
    });
    const authorize = bearerAuth({
      token,
      noAuthenticationHeader: refuse("no Authorization header"),
      invalidAuthenticationHeader: refuse("an Authorization header of another form"),
      invalidToken: refuse("another token"),
    });
    for (const path of [...JOB_ROUTES, "/metrics"]) app.use(path, authorize);
  } else if (host.facesNetwork && !isPublic) {
    app.use(({ req }, next) => {
      if (req.path !== "/" && req.path !== "/health") throw new Problem("forbidden", CLOSED);
      return next();
    });
  }

  let api: object | undefined;
  app.get("/", pageHandler(host.loadPage));
  app.get("/health", async (context) => context.json({ status: "ok", backend: await dispatcher.backend, limits }));
  app.get(
    "/openapi.json",
    async (context) => context.json(api ??= (await import("./openapi.ts")).describeApi(settings)),
  );
  app.get("/metrics", async (context) => {
    return context.body(await telemetry.registry.metrics(), 200, { "Content-Type": telemetry.registry.contentType });
  });
  for (const job of JOBS) app.post(`/v1/${job}`, jobHandler(job, settings, { dispatcher, uploads, downloads }));

  for (const path of [...READ_ROUTES, ...JOB_ROUTES]) {
    const allowed = JOB_ROUTES.includes(path) ? "POST" : "GET, HEAD";
    app.all(path, ({ req }) => {
      throw new Problem("wrong-method", `${path} takes ${allowed}, not ${req.method}`, { Allow: allowed });
    });
  }
  app.all("*", ({ req }) => {
    throw new Problem("not-found", `There is no route ${describe(req.path)}; /openapi.json lists them`);
  });
  app.onError(async (error, context) => {
    const problem = error instanceof Problem ? error : internalProblem(error);
    context.var.outcome.code = problem.code;
    await discard(context.req.raw, problem);
    const response = problem.toResponse();
    return context.newResponse(response.body, response);
  });
  return {
    app,
    close: () => pools.forEach((pool) => pool.close()),
    stop: async () => void await Promise.all(pools.map((pool) => pool.stop())),
    [Symbol.dispose]: () => pools.forEach((pool) => pool.terminate()),
  };
}
