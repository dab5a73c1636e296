// The page's Worker. The same script reads batches of a large text, in the Workers that it starts itself.
import { KedgeError } from "../../core/errors.ts";
import { throttled } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import { batchInbox } from "../../corpus/text/batches/batch.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { webPlatform } from "../../runtimes/web.ts";
import { type Context, startJob } from "../../topics/context.ts";
import { openInBrowser } from "./encoder_host.ts";
import type { Failure, FromWorker, ToWorker } from "./protocol.ts";
import { Jobs } from "./jobs.ts";

const PROGRESS_INTERVAL_MS = 80;
const platform = webPlatform();
const send: (message: FromWorker) => void = platform.reply;

function failureOf(error: unknown): Failure {
  if (!(error instanceof KedgeError)) return { message: error instanceof Error ? error.message : String(error) };
  const { message, code, question } = error as Failure;
  return { message, code, question };
}

/** Runs calls one at a time, in the order in which they came. */
function inbox(runtime: Runtime): (message: unknown) => void {
  const jobs = new Jobs() as unknown as Record<string, (context: Context, ...args: unknown[]) => unknown>;
  const stops = new Map<number, AbortController>();
  let turn: Promise<unknown> = Promise.resolve();
  return (given) => {
    const message = given as ToWorker;
    if (message.kind === "cancel") return stops.get(message.id)?.abort();
    if (message.kind !== "call") return;
    const { id, method, args, mayDownload } = message;
    const { signal } = stops.set(id, new AbortController()).get(id)!;
    const onProgress = throttled((progress) => send({ id, progress }), PROGRESS_INTERVAL_MS);
    const openEncoder = openInBrowser(mayDownload);
    turn = turn.then(() => jobs[method](startJob({ ...runtime, signal, openEncoder }, onProgress), ...args))
      .then((value) => send({ id, value })).catch((error) => send({ id, failure: failureOf(error) }))
      .finally(() => stops.delete(id));
  };
}

platform.listen((given) => {
  const first = given as ToWorker;
  const receive = first.kind !== "start" ? batchInbox(platform.reply) : inbox(createRuntime({
    startHelper: () => platform.startHelper(new URL(first.helperUrl)),
    startTextWorker: (listener) => platform.startHelper(new URL(first.engineUrl), listener),
  }));
  platform.listen(receive);
  receive(first);
});
