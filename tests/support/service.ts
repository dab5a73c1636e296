import { loadPage } from "../../cli/io/page.ts";
import { createService } from "../../routes/app.ts";
import { spawnWorker } from "../../routes/pool.ts";
import { readSettings } from "../../routes/settings.ts";

/** A service in this process, with no socket. `lines` is its log, and `workers` are all that it has started. */
export function localService(env = {}, host = {}) {
  const lines = [], workers = [];
  const spawn = () => workers[workers.push(spawnWorker()) - 1];
  const service = createService(
    readSettings((name) => env[name]?.toString(), 2),
    (line) => lines.push(JSON.parse(line)),
    { spawn, loadPage, ...host },
  );
  return { ...service, request: service.app.request, lines, workers };
}

/** Workers' messages are always awaited, which the sanitizers would take for a leak. */
export function serviceTest(name, fn, ignore = false) {
  Deno.test(name, { ignore, sanitizeOps: false, sanitizeResources: false }, fn);
}

/** The events of a stream, as [name, data]. */
export async function* eventsOf(response) {
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (text + piece).split("\n\n");
    text = blocks.pop();
    for (const block of blocks.filter((block) => !block.startsWith(":"))) {
      yield [/^event: (.*)/.exec(block)[1], JSON.parse(/^data: (.*)$/m.exec(block)[1])];
    }
  }
}

export async function until(isDone) {
  for (let tries = 0; !await isDone(); tries++) {
    if (tries === 3000) throw new Error(`Gave up waiting for ${isDone}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export async function codeOf(pending) {
  const response = await pending;
  return [response.status, (await response.json()).code];
}

export async function gauge(request, name) {
  return Number(new RegExp(`^${name} (\\S+)`, "m").exec(await (await request("/metrics")).text())[1]);
}
