import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { cors } from "hono/cors";
import { requestId } from "hono/request-id";
import { secureHeaders } from "hono/secure-headers";
import { timing } from "hono/timing";
import process from "node:process";
import { describe } from "../core/errors.ts";
import { Intake } from "./intake.ts";
import { jobHandler } from "./job_handler.ts";
import { Lanes, type Powers } from "./lanes.ts";
import { ModelStore } from "./model_store.ts";
import { describeApi } from "./openapi.ts";
import { Outbox } from "./outbox.ts";
import { Pace } from "./pace.ts";
import { pageHandler } from "./page.ts";
import type { Spawn } from "./pool.ts";
import { internalProblem, Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";
import { type Env, Telemetry } from "./telemetry.ts";

const READ_ROUTES = ["/", "/health", "/metrics", "/openapi.json"];
const JOBS = ["topics", "infer", "update", "models"] as const;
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
export interface Host extends Powers {
  loadPage?(): Promise<string | undefined>;
  /** The files of the models that are never forgotten, by id. */
  models?: ReadonlyMap<string, Uint8Array>;
  /** Whether it listens beyond loopback. */
  facesNetwork?: boolean;
}

/** The service, apart from any listener. All that it keeps between requests is a cache of models. */
export function createService(
  settings: Settings,
  log: (line: string) => void,
  spawn?: Spawn,
  host: Host = {},
): Service {
  const { limits, token, isPublic, corsOrigins } = settings;
  const models = new ModelStore(limits.storedModelBytes, host.models);
  const lanes = new Lanes(settings, models, spawn, host);
  const { pools } = lanes;
  const pace = new Pace();
  const [intake, outbox] = [new Intake(limits, pace), new Outbox(limits, pace)];
  const telemetry = new Telemetry();
  const inAll = (figure: "running" | "queued" | "replaced") => () => pools.reduce((sum, pool) => sum + pool[figure], 0);
  telemetry.watch("kedge_jobs_running", "Jobs in a Worker", inAll("running"));
  telemetry.watch("kedge_jobs_queued", "Jobs that wait for a Worker", inAll("queued"));
  telemetry.watch("kedge_held_bytes", "Bytes of the requests and answers in hand", () => intake.held + outbox.held);
  telemetry.watch("kedge_stored_model_bytes", "Bytes of the models in the cache", () => models.cachedBytes);
  telemetry.watch("kedge_workers_replaced_total", "Workers that failed, stuck or had grown large", inAll("replaced"));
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
  app.get("/health", async (context) => context.json({ status: "ok", backend: await lanes.backend, limits }));
  app.get("/openapi.json", (context) => context.json(api ??= describeApi(settings)));
  app.get("/metrics", async (context) => {
    return context.body(await telemetry.registry.metrics(), 200, { "Content-Type": telemetry.registry.contentType });
  });
  const services = { lanes, intake, outbox, deadlineMs: limits.deadlineMs, needsToken: token !== undefined };
  for (const job of JOBS) app.post(`/v1/${job}`, jobHandler(job, services));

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
    await intake.discard(context.req.raw, problem);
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
