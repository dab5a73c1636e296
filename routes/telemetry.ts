import type { MiddlewareHandler } from "hono";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { ProblemCode } from "./problem.ts";

/** How a request ended. Only codes and numbers, so that no text of a user's reaches the log. */
export interface Outcome {
  status?: number;
  code?: ProblemCode;
  bytes?: number;
  facts?: Record<string, number | null>;
}

export interface Env {
  Variables: {
    requestId: string;
    outcome: Outcome;
    /** For an answer that is streamed: settles when the stream ends. */
    streaming?: Promise<void>;
  };
}

const METHODS = ["GET", "HEAD", "POST", "OPTIONS"];

/** One line of the log and a count in the metrics for each request. */
export class Telemetry {
  readonly registry: Registry = new Registry();
  readonly #requests = new Counter({
    name: "kedge_requests_total",
    help: "Requests that have ended",
    labelNames: ["route", "status"],
    registers: [this.registry],
  });
  readonly #durations = new Histogram({
    name: "kedge_request_duration_seconds",
    help: "From a request's first byte to its answer",
    labelNames: ["route"],
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    registers: [this.registry],
  });

  /** Adds a figure that is read whenever the metrics are. One whose name ends in `_total` only ever rises. */
  watch(name: string, help: string, read: () => number): void {
    new (name.endsWith("_total") ? Counter : Gauge)({
      name,
      help,
      registers: [this.registry],
      collect(this: Counter | Gauge) {
        this.reset();
        this.inc(read());
      },
    });
  }

  middleware(routes: string[], log: (line: string) => void): MiddlewareHandler<Env> {
    return async (context, next) => {
      const startedAt = performance.now();
      const outcome: Outcome = {};
      context.set("outcome", outcome);
      const { path, method: given } = context.req;
      await next();
      const record = (): void => {
        const ms = performance.now() - startedAt;
        const route = routes.includes(path) ? path : "other";
        const method = METHODS.includes(given) ? given : "other";
        const { status = context.res.status, code, bytes, facts } = outcome;
        this.#requests.inc({ route, status });
        this.#durations.observe({ route }, ms / 1000);
        const id = context.get("requestId");
        log(JSON.stringify({ time: new Date(), id, method, route, status, code, ms: Math.round(ms), bytes, ...facts }));
      };
      const streaming = context.get("streaming");
      if (streaming) streaming.then(record);
      else record();
    };
  }
}
