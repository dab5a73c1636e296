import { join } from "node:path";
import { plantTopics } from "../planted.ts";
import { writePlantedText } from "../planted_text.ts";
import type { Load, Tally } from "../programs/clients.ts";
import type { Setting } from "../section.ts";
import { encode, gist, percentile, type Server, start, timed } from "../servers.ts";
import { median, printTable } from "../table.ts";

type Body = Uint8Array<ArrayBuffer>;

const MATRIX = { words: 200, topics: 10, requests: 200, warmUp: 100 };
const TAGGING = { requests: 2000, warmUp: 3000 };
/** Of the 32 clients, these many of each kind. Each but the first kind pauses between its requests. */
const LOAD = { seconds: 60, large: 8, small: 4, tagging: 20, pauseMs: { large: 0, small: 1000, tagging: 100 } };
const LARGE = { documents: 10_000, words: 12_000, topics: 50, length: 150 };
const ROUNDS_ALONE = 3;
const WIDE = { rows: 24_000, columns: 40 };
const LARGE_FIT = "v1/topics?topics=50&include=documents";

/**
 * The service on loopback, with its default limits: one small request at a time, and then more than it can serve.
 * `scale` is that of its limit on a body.
 */
export async function timeService(
  { scratch }: Setting,
  startService = (): Promise<Server> => start("../cli/main.ts", "serve", "--port", "0"),
  scale = 1,
): Promise<void> {
  const path = join(scratch, "service.csv");
  writePlantedText(path, { ...LARGE, documents: Math.floor(LARGE.documents * scale) }, plantTopics(LARGE));
  const table = Deno.readTextFileSync(path);
  const texts = table.trim().split("\n").slice(1).map((row) => row.split(",")[1]);
  {
    await using service = await startService();
    await timeSmallMatrix(service);
    const { model } = JSON.parse(
      await succeed(service, "v1/topics?topics=20&include=model", encode(texts.slice(0, 3000).join("\n"))),
    );
    const { id: modelId } = JSON.parse(await succeed(service, "v1/models", encode({ model })));
    const tagging = encode({ modelId, documents: [texts[3000]] });
    await timeTagging(service, tagging);
    await overload(service, { large: encode(table), small: encode(texts.slice(0, 8).join("\n")), tagging });
  }
  await measurePeaks(encode(table), texts, startService, Math.floor(WIDE.rows * scale));
}

async function succeed({ url }: Server, path: string, body: Body): Promise<string> {
  const { response, text } = await timed(url + path, body);
  if (!response.ok) throw new Error(text);
  return text;
}

/** Sends one body in turn to Hono alone and to the service. */
async function compare(
  title: string,
  service: Server,
  path: string,
  body: Body,
  { requests, warmUp }: typeof TAGGING,
): Promise<void> {
  await using bare = await start("programs/bare_route.ts");
  const times: number[][] = [[], []];
  for (let round = -warmUp; round < requests; round++) {
    for (const [row, server] of [bare, service].entries()) {
      const startedAt = performance.now();
      await succeed(server, path, body);
      if (round >= 0) times[row].push(performance.now() - startedAt);
    }
  }
  const rows = ["Hono, parsing only", "Kedge"].map((name, row) => [
    name,
    ...[0.5, 0.99].map((share) => percentile(times[row], share).toFixed(2)),
    `${(median(times[row]) / median(times[0])).toFixed(1)}×`,
  ]);
  printTable(title, ["", "median ms", "99th percentile", "time"], rows);
}

const timeTagging = (service: Server, body: Body): Promise<void> =>
  compare("Tagging one document by modelId", service, "v1/infer", body, TAGGING);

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

function timeSmallMatrix(service: Server): Promise<void> {
  const body = encode({ cooccurrence: denseMatrix(), topics: MATRIX.topics });
  return compare(
    `A dense matrix of ${MATRIX.words} words, ${(body.length / 1e3).toFixed(0)} kB`,
    service,
    "v1/topics",
    body,
    MATRIX,
  );
}

function runClients(load: Load): Promise<Tally> {
  const worker = new Worker(new URL("../programs/clients.ts", import.meta.url), { type: "module" });
  worker.postMessage(load);
  return new Promise<Tally>((resolve) => worker.onmessage = ({ data }) => resolve(data))
    .finally(() => worker.terminate());
}

async function overload(service: Server, bodies: Record<"large" | "small" | "tagging", Body>): Promise<void> {
  const paths = { large: LARGE_FIT, small: "v1/topics?topics=3", tagging: "v1/infer" };
  const alone = [];
  for (const name of ["large", "small", "tagging"] as const) {
    const times = [];
    let text = "";
    for (let round = 0; round < ROUNDS_ALONE; round++) {
      const startedAt = performance.now();
      text = await succeed(service, paths[name], bodies[name]);
      times.push(performance.now() - startedAt);
    }
    alone.push({ name, wanted: gist(text), ms: median(times) });
  }
  const kinds = await Promise.all(alone.map(async ({ name, wanted }) => ({
    name,
    ...await runClients({
      url: service.url + paths[name],
      body: bodies[name],
      wanted,
      clients: LOAD[name],
      seconds: LOAD.seconds,
      pauseMs: LOAD.pauseMs[name],
    }),
  })));
  const fitMs = alone[0].ms;
  printTable(
    `32 clients for ${LOAD.seconds} s. A large fit alone takes ${
      (fitMs / 1000).toFixed(1)
    } s, and the peak is ${service.peakMb()} MB`,
    ["Clients", "right", "busy", "any other answer", "median ms", "99th percentile", "of a large fit"],
    kinds.map(({ name, times, busy, other }) => [
      `${LOAD[name]} ${name}, ${(bodies[name].length / 1e3).toFixed(1)} kB`,
      ...[times.length, busy, other].map(String),
      ...[0.5, 0.99].map((share) => percentile(times, share).toFixed(0)),
      `${(100 * percentile(times, 0.99) / fitMs).toFixed(1)}%`,
    ]),
  );
}

/** Each load goes to a new service. */
async function measurePeaks(
  table: Body,
  texts: string[],
  startService: () => Promise<Server>,
  wideRows: number,
): Promise<void> {
  const wide = (headerLength: number): Body => {
    const headers = Array.from(
      { length: WIDE.columns - 1 },
      (_, column) => texts.slice(3 * column, 3 * column + 3).join(" ").slice(0, headerLength).trim(),
    );
    const rows = Array.from(
      { length: wideRows },
      (_, row) =>
        [
          texts[row % texts.length].split(" ").slice(row < texts.length ? 0 : 20).slice(0, 12).join(" "),
          ...headers.map((_, column) => (row * column + (row >> 3)) % 5),
        ].join(),
    );
    return encode([["text", ...headers].join(), ...rows].join("\n"));
  };
  const loads: [string, string, Body, number][] = [
    [`4 clients, each with ${(table.length / 1e6).toFixed(1)} MB and 50 topics`, LARGE_FIT, table, 4],
    ...[120, 600].map((length): typeof loads[0] => [
      `${wideRows} rows of ${WIDE.columns} columns, under headers of ${length} characters`,
      "v1/topics?include=documents&textColumn=text",
      wide(length),
      1,
    ]),
  ];
  const rows = [];
  for (const [name, path, body, clients] of loads) {
    await using service = await startService();
    const answers = await Promise.all(Array.from({ length: clients }, async () => {
      const response = await fetch(service.url + path, { method: "POST", body });
      if (!response.ok) console.error(await response.clone().text());
      let bytes = 0;
      for await (const { length } of response.body!) bytes += length;
      return { status: response.status, bytes };
    }));
    rows.push([
      name,
      answers.map(({ status }) => status).join(" "),
      (answers[0].bytes / 1e6).toFixed(0),
      service.peakMb(),
    ]);
  }
  printTable("With every document in the answer", ["Load", "statuses", "answer MB", "peak MB"], rows);
}
