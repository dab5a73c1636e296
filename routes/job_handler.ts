import type { Context, Handler } from "hono";
import { accepts } from "hono/accepts";
import { streamSSE } from "hono/streaming";
import { setMetric } from "hono/timing";
import type { Progress } from "../core/progress.ts";
import type { Intake } from "./intake.ts";
import { unpackedLength } from "./jobs/packing.ts";
import type { Lanes } from "./lanes.ts";
import { formatOfType, isGzipEncoded } from "./media.ts";
import type { Outbox } from "./outbox.ts";
import { internalProblem, Problem } from "./problem.ts";
import type { Answer, Job } from "./protocol.ts";
import type { Env } from "./telemetry.ts";

const EVENTS = "text/event-stream";
/** Deno Deploy and proxies end a stream that sends nothing for a while. */
const HEARTBEAT_MS = 3000;
const WHOLE_BYTES = 2 ** 14;

export interface JobServices {
  lanes: Lanes;
  intake: Intake;
  outbox: Outbox;
  deadlineMs: number;
  needsToken: boolean;
}

/** Hands a request to a Worker, and answers with JSON or with events. */
export function jobHandler(
  route: Job["route"],
  { lanes, intake, outbox, deadlineMs, needsToken }: JobServices,
): Handler<Env> {
  return async (context) => {
    const { raw: request } = context.req;
    const stop = new AbortController();
    const leave = (): void => stop.abort(new Problem("client-left", "The client left"));
    // Deno watches the connection only from when the signal is first read.
    request.signal.addEventListener("abort", leave, { once: true });
    const contentType = request.headers.get("Content-Type") ?? "";
    formatOfType(contentType);
    const isEncoded = isGzipEncoded(context.req.header("Content-Encoding"));
    const supports = ["application/json", EVENTS];
    const wantsProgress = accepts(context, { header: "Accept", supports, default: supports[0] }) === EVENTS;

    const detail =
      `The request took longer than the limit of ${deadlineMs} ms, waiting included; try again, or send less`;
    const timer = setTimeout(() => stop.abort(new Problem("deadline-passed", detail)), deadlineMs);
    let onProgress: ((progress: Progress) => void) | undefined;
    let answer: Promise<Answer>;
    let body: Disposable | undefined;
    const finish = (): void => {
      clearTimeout(timer);
      body?.[Symbol.dispose]();
    };
    try {
      const { bytes } = body = await intake.receive(request, stop, route, lanes);
      context.var.outcome.bytes = bytes.length;
      const query = new URL(request.url).search;
      const job = { route, query, contentType, isEncoded, body: bytes, wantsProgress, hasToken: needsToken };
      answer = lanes.run(job, stop.signal, (progress) => onProgress?.(progress)).finally(finish);
    } catch (error) {
      finish();
      throw error;
    }
    if (!wantsProgress) return asWhole(context, await answer, outbox);
    // Some versions of Deno abort the signal once a response has begun, so from here the stream tells who has left.
    request.signal.removeEventListener("abort", leave);
    return asEvents(context, answer.then(({ pieces, facts }) => ({ body: outbox.handOut(pieces), facts })), {
      onLeave: leave,
      listen: (listener) => onProgress = listener,
    });
  };
}

function asWhole(context: Context<Env>, { pieces, headers: own, timingsMs, facts }: Answer, outbox: Outbox): Response {
  context.var.outcome.facts = facts;
  for (const [name, ms] of Object.entries(timingsMs)) setMetric(context, name, ms);
  const length = unpackedLength(pieces);
  const headers = { "Content-Type": "application/json", "Content-Length": String(length), ...own };
  // A socket takes a small answer whole, so nothing is left to hold.
  return length <= WHOLE_BYTES
    ? context.body(pieces[0].bytes, 200, headers)
    : context.body(outbox.handOut(pieces), 200, headers);
}

function asEvents(
  context: Context<Env>,
  answer: Promise<{ body: ReadableStream<Uint8Array>; facts: Answer["facts"] }>,
  { onLeave, listen }: { onLeave(): void; listen(listener: (progress: Progress) => void): void },
): Response {
  const { outcome } = context.var;
  const ended = answer.then(({ body, facts }) => {
    outcome.facts = facts;
    return body;
  }, (error) => {
    const problem = error instanceof Problem ? error : internalProblem(error);
    Object.assign(outcome, { status: problem.status, code: problem.code });
    return problem;
  });
  context.set("streaming", ended.then(() => {}));
  // Proxies such as nginx would hold the events back.
  context.header("X-Accel-Buffering", "no");
  return streamSSE(context, async (stream) => {
    stream.onAbort(onLeave);
    let isOver = false;
    const report = (progress: Progress): void => {
      if (!isOver) stream.write(`event: progress\ndata: ${JSON.stringify(progress)}\n\n`);
    };
    listen(report);
    report({ phase: "queue", share: 0 });
    const heartbeat = setInterval(() => stream.write(": waiting\n\n"), HEARTBEAT_MS);
    const end = await ended;
    clearInterval(heartbeat);
    isOver = true;
    if (end instanceof Problem) return await stream.writeSSE({ event: "error", data: JSON.stringify(end) });
    await stream.write("event: result\ndata: ");
    for await (const piece of end) await stream.write(piece);
    await stream.write("\n\n");
  });
}
