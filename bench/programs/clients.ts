// The clients of one kind, in a Worker of their own, so that none waits while another kind reads a large answer.
import { setTimeout } from "node:timers/promises";
import { gist, timed } from "../servers.ts";

export interface Load {
  url: string;
  body: Uint8Array<ArrayBuffer>;
  /** The gist of a right answer. */
  wanted: string;
  clients: number;
  seconds: number;
  pauseMs: number;
}

/** The times of the right answers, and how many others there were. */
export interface Tally {
  times: number[];
  busy: number;
  other: number;
}

self.onmessage = async ({ data: { url, body, wanted, clients, seconds, pauseMs } }: MessageEvent<Load>) => {
  const tally: Tally = { times: [], busy: 0, other: 0 };
  const until = performance.now() + 1000 * seconds;
  await Promise.all(Array.from({ length: clients }, async () => {
    while (performance.now() < until) {
      const { ms, response, text } = await timed(url, body)
        .catch((error) => ({ ms: 0, response: Response.error(), text: `${error} ${error.cause}` }));
      const wait = response.status === 503 && Number(response.headers.get("Retry-After"));
      if (response.ok && gist(text) === wanted) tally.times.push(ms);
      else tally[wait ? "busy" : "other"]++;
      if (!response.ok && !wait) console.error("%s", text);
      await setTimeout(wait ? 1000 * wait : pauseMs);
    }
  }));
  self.postMessage(tally);
};
