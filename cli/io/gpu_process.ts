// Deno panics when a driver loses its device during `mapAsync`. So the service leaves the GPU to a second process of the
// same program, which takes a Worker's messages on its standard input and answers on its standard output.
import { Buffer } from "node:buffer";
import { deserialize, serialize } from "node:v8";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import type { Spawn, WorkerLike } from "../../routes/pool.ts";
import type { ToWorker } from "../../routes/protocol.ts";
import { writeAll } from "./files.ts";

const MARK = "KEDGE_IS_GPU_PROCESS";

/** A message after its length. */
function frame(message: unknown): Uint8Array {
  const content = serialize(message);
  return joinBytes([new Uint8Array(Uint32Array.of(content.length).buffer), content]);
}

async function* messagesIn<Message>(stream: ReadableStream<Uint8Array>): AsyncGenerator<Message> {
  let [pieces, size, wanted, isLength]: [Uint8Array[], number, number, boolean] = [[], 0, 4, true];
  for await (const piece of stream) {
    pieces.push(piece);
    for (size += piece.length; size >= wanted; isLength = !isLength) {
      const all = Buffer.concat(pieces);
      const head = Buffer.from(all.subarray(0, wanted));
      [pieces, size] = [[all.subarray(wanted)], size - wanted];
      wanted = isLength ? head.readUInt32LE() : 4;
      if (!isLength) yield deserialize(head);
    }
  }
}

/** Nothing, where this process may not start another. */
export function gpuProcessSpawner(): Spawn | undefined {
  return Deno.permissions.querySync({ name: "run" }).state === "granted" ? spawn : undefined;
}

function spawn(): WorkerLike {
  const forEncoder = Deno.permissions.querySync({ name: "ffi" }).state === "granted" ? ["--allow-ffi"] : [];
  const script = ["run", "-q", "--no-lock", "--allow-read", "--allow-env", ...forEncoder, Deno.mainModule];
  const child = new Deno.Command(Deno.execPath(), {
    args: [...Deno.build.standalone ? [] : script, ...Deno.args],
    env: { [MARK]: "1" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const writer = child.stdin.getWriter();
  let hasEnded = false;
  const worker: WorkerLike = {
    onmessage: null,
    onerror: null,
    // A failure to write shows as the end of the process.
    postMessage: (message: ToWorker) =>
      void writer.write(frame({ ...message, stop: new Int32Array(1) })).catch(() => {}),
    terminate: () => void (hasEnded || child.kill("SIGKILL")),
  };
  child.status.then(() => hasEnded = true);
  (async () => {
    for await (const data of messagesIn(child.stdout)) worker.onmessage?.(new MessageEvent("message", { data }));
    await child.status;
    worker.onerror?.(new ErrorEvent("error"));
  })();
  return worker;
}

/** In such a process, this serves until the service is gone, and never returns. */
export async function serveIfGpuProcess(): Promise<void> {
  if (!Deno.env.get(MARK)) return;
  // Ctrl-C reaches both processes, and the service decides when this one ends.
  Deno.addSignalListener("SIGINT", () => {});
  const { runJobs } = await import("../../routes/jobs/runner.ts");
  const receive = runJobs((message) => writeAll(Deno.stdout, frame(message)));
  for await (const message of messagesIn<ToWorker>(Deno.stdin.readable)) receive(message);
  Deno.exit();
}
