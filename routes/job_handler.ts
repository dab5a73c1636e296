import type { Context, Handler } from "hono";
import { accepts } from "hono/accepts";
import { streamSSE } from "hono/streaming";
import { setMetric } from "hono/timing";
import type { Progress } from "../core/progress.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Downloads } from "./downloads.ts";
import { formatOfType, isGzipEncoded } from "./media.ts";
import { internalProblem, Problem } from "./problem.ts";
import type { Answer, Job } from "./protocol.ts";
import type { Settings } from "./settings.ts";
import type { Env } from "./telemetry.ts";
import type { Uploads } from "./uploads.ts";

const TYPES = { supports: ["application/json", "text/event-stream"], default: "application/json" };
/** Deno Deploy and proxies end a stream that sends nothing for a while. */
const HEARTBEAT_MS = 3000;
/** A socket takes an answer of this size whole, so nothing is left to hold. */
const WHOLE_BYTES = 2 ** 14;

/** Hands a request to a Worker, and answers with JSON or with events. */
export function jobHandler(
  route: Job["route"],
  { limits: { deadlineMs }, token }: Settings,
  { dispatcher, uploads, downloads }: { dispatcher: Dispatcher; uploads: Uploads; downloads: Downloads },
): Handler<Env> {
  const late = `The request took longer than the limit of ${deadlineMs} ms, waiting included; try again, or send less`;
  return async (context) => {
    const { raw: request } = context.req;
    const { outcome } = context.var;
    // It is also aborted once the job is over, which frees all that the request holds.
    const stop = new AbortController();
    const leave = (): void => stop.abort(new Problem("client-left", "The client left"));
    // Deno watches the connection only from when the signal is first read.
    request.signal.addEventListener("abort", leave, { once: true });
    const contentType = request.headers.get("Content-Type") ?? "";
    formatOfType(contentType);
    const isEncoded = isGzipEncoded(context.req.header("Content-Encoding"));
    const wantsProgress = accepts(context, { header: "Accept", ...TYPES }) !== TYPES.default;

    const timer = setTimeout(() => stop.abort(new Problem("deadline-passed", late)), deadlineMs);
    stop.signal.addEventListener("abort", () => clearTimeout(timer));
    const body = await uploads.receive(request, stop, route).catch((error) => {
      stop.abort(error);
      throw error;
    });
    outcome.bytes = body.length;
    const query = new URL(request.url).search;
    const job = { route, query, contentType, isEncoded, body, wantsProgress, hasToken: token !== undefined };
    const run = async (onProgress: (progress: Progress) => void = () => {}): Promise<Answer> => {
      const answer = await dispatcher.run(job, stop.signal, onProgress).finally(() => stop.abort(null));
      outcome.facts = answer.facts;
      return answer;
    };

    if (wantsProgress) {
      // Some versions of Deno abort the signal once a response has begun, so from here the stream tells who has left.
      request.signal.removeEventListener("abort", leave);
      return asEvents(context, async (report) => downloads.stream((await run(report)).pieces), leave);
    }
    const { pieces, headers: own, timingsMs } = await run();
    for (const [name, ms] of Object.entries(timingsMs)) setMetric(context, name, ms);
    const length = pieces.reduce((total, { length }) => total + length, 0);
    const headers = { "Content-Type": "application/json", "Content-Length": String(length), ...own };
    return context.newResponse(length <= WHOLE_BYTES ? pieces[0].bytes : downloads.stream(pieces), 200, headers);
  };
}

function asEvents(
  context: Context<Env>,
  run: (report: (progress: Progress) => void) => Promise<ReadableStream<Uint8Array>>,
  onLeave: () => void,
): Response {
  const ended = Promise.withResolvers<void>();
  context.set("streaming", ended.promise);
  // Proxies such as nginx would hold the events back.
  context.header("X-Accel-Buffering", "no");
  return streamSSE(context, async (stream) => {
    stream.onAbort(onLeave);
    const report = (progress: Progress): unknown =>
      stream.write(`event: progress\ndata: ${JSON.stringify(progress)}\n\n`);
    report({ phase: "queue", share: 0 });
    const heartbeat = setInterval(() => stream.write(": waiting\n\n"), HEARTBEAT_MS);
    const end = await run(report).catch((error) => error instanceof Problem ? error : internalProblem(error));
    clearInterval(heartbeat);
    if (end instanceof Problem) Object.assign(context.var.outcome, { status: end.status, code: end.code });
    ended.resolve();
    if (end instanceof Problem) return await stream.writeSSE({ event: "error", data: JSON.stringify(end) });
    await stream.write("event: result\ndata: ");
    for await (const piece of end) await stream.write(piece);
    await stream.write("\n\n");
  });
}
