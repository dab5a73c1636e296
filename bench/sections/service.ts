import { fileURLToPath } from "node:url";
import type { MineResult } from "../../topics/result.ts";
import { asInput, readCorpus, usualTopics } from "../corpora.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const MATRIX = { words: 200, topics: 10, requests: 200, warmUp: 100 };
const LOAD = { clients: 32, seconds: 60, windows: 6 };
const HEADERS = { "Content-Type": "application/json" };

interface Server extends AsyncDisposable {
  url: string;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Starts a script that listens on loopback, and says where. */
async function start(script: string, ...args: string[]): Promise<Server> {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-q", "-A", path, ...args],
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const write = (text: string): void => void /http:\S+\//.exec(text)?.forEach((url) => resolve(url));
  child.stderr.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  child.status.then(() => reject(new Error(`${script} did not start`)));
  return {
    url: await promise,
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.status;
    },
  };
}

async function timed(
  url: string,
  body?: Uint8Array<ArrayBuffer>,
): Promise<{ ms: number; response: Response; text: string }> {
  const startedAt = performance.now();
  const response = await fetch(url, body && { method: "POST", headers: HEADERS, body });
  const text = await response.text();
  return { ms: performance.now() - startedAt, response, text };
}

const encode = (value: object): Uint8Array<ArrayBuffer> => new TextEncoder().encode(JSON.stringify(value));
const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** The service on loopback, with its default limits: one small request at a time, and then more than it can serve. */
export async function timeService(setting: Setting): Promise<void> {
  await using service = await start("../../cli/main.ts", "serve", "--port", "0");
  await timeSmallMatrix(service);
  await overload(service, setting);
}

/** What a few hundred short documents would give: topics that overlap, and noise, to full precision. */
function denseMatrix(): number[][] {
  const { words, topics } = MATRIX;
  let state = 1;
  const random = (): number => (state = state * 48271 % 0x7fffffff) / 0x7fffffff;
  const weights = Array.from({ length: words }, () => Array.from({ length: topics }, () => random() ** 8));
  const matrix = weights.map((a) =>
    weights.map((b) => a.reduce((sum, weight, topic) => sum + weight * b[topic], 0.02) * (0.8 + 0.4 * random()))
  );
  return matrix.map((row, i) => row.map((value, j) => (value + matrix[j][i]) / words ** 2));
}

async function timeSmallMatrix(service: Server): Promise<void> {
  await using bare = await start("../programs/bare_route.ts");
  const body = encode({ cooccurrence: denseMatrix(), topics: MATRIX.topics });
  const times: number[][] = [[], []];
  for (let round = -MATRIX.warmUp; round < MATRIX.requests; round++) {
    for (const [row, { url }] of [bare, service].entries()) {
      const { ms, response, text } = await timed(`${url}v1/topics`, body);
      if (!response.ok) throw new Error(text);
      if (round >= 0) times[row].push(ms);
    }
  }
  const rows = ["Hono, parsing only", "Kedge"].map((name, row) => [
    name,
    ...[0.5, 0.99].map((share) => percentile(times[row], share).toFixed(1)),
    `${(median(times[row]) / median(times[0])).toFixed(1)}×`,
  ]);
  const title = `A dense matrix of ${MATRIX.words} words, ${(body.length / 1e3).toFixed(0)} kB`;
  printTable(title, ["", "median ms", "99th percentile", "time"], rows);
}

async function overload({ url }: Server, { corpora: [file], topics }: Setting): Promise<void> {
  const body = encode({ counts: asInput(readCorpus(file).counts), topics: topics ?? usualTopics(file) });
  const topicsOf = (text: string): string => JSON.stringify((JSON.parse(text) as MineResult).topics);
  const alone = [];
  for (let round = 0; round < 5; round++) alone.push(await timed(`${url}v1/topics`, body));
  if (!alone[0].response.ok) throw new Error(alone[0].text);
  const wanted = topicsOf(alone[0].text);
  const fitMs = median(alone.map(({ ms }) => ms));

  const startedAt = performance.now();
  const elapsed = (): number => (performance.now() - startedAt) / 1000 / LOAD.seconds;
  const answers = { right: 0, busy: 0, other: 0 };
  const healthMs: number[] = [];
  const peaks = new Array<number>(LOAD.windows).fill(0);
  async function client(): Promise<void> {
    while (elapsed() < 1) {
      const { response, text } = await timed(`${url}v1/topics`, body).catch(() => ({
        response: Response.error(),
        text: "",
      }));
      const wait = [429, 503].includes(response.status) && Number(response.headers.get("Retry-After"));
      answers[wait && JSON.parse(text).code ? "busy" : response.ok && topicsOf(text) === wanted ? "right" : "other"]++;
      if (wait) await sleep(1000 * wait);
    }
  }
  async function watch(): Promise<void> {
    for (let window = 0; window < LOAD.windows; window = Math.floor(elapsed() * LOAD.windows)) {
      healthMs.push((await timed(`${url}health`)).ms);
      const resident = /^process_resident_memory_bytes (\d+)/m.exec((await timed(`${url}metrics`)).text)![1];
      peaks[window] = Math.max(peaks[window], Number(resident) / 1e6);
      await sleep(50);
    }
  }
  await Promise.all([watch(), ...Array.from({ length: LOAD.clients }, client)]);
  const slowest = percentile(healthMs, 0.99);
  printTable(
    `${LOAD.clients} clients for ${LOAD.seconds} s, each sending ${file.name} (${(body.length / 1e6).toFixed(1)} MB)`,
    ["Measure", "Value"],
    [
      ["One fit alone, ms", fitMs.toFixed(0)],
      ["Right answers", String(answers.right)],
      ["Busy, with Retry-After", String(answers.busy)],
      ["Any other answer", String(answers.other)],
      ["/health, median ms", median(healthMs).toFixed(1)],
      ["/health, 99th percentile ms", slowest.toFixed(1)],
      ["That percentile, as a fraction of one fit", (slowest / fitMs).toFixed(3)],
      [
        `Peak MB in each ${LOAD.seconds / LOAD.windows} s`,
        peaks.map((peak) => peak.toFixed(0)).join(", "),
      ],
    ],
  );
}
