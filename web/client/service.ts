import type { MineResult } from "../../topics/result.ts";
import type { Watch } from "./progress.ts";

/** The service's own account of what was wrong. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, detail }: { code: string; detail: string }) {
    super(detail);
    this.code = code;
  }
}

/** An input and its options, as they can be sent again. */
export interface Order {
  files: File[];
  options: Record<string, string>;
  token: string;
}

/** How a job refuses to list documents: for being too many, or for a matrix that has none. */
const UNLISTED = ["too-large", "invalid-option"];

/** With each document's topics, if `mayList` and the service will list them. */
export async function requestTopics(order: Order, watch: Watch, mayList = true): Promise<MineResult> {
  const include = [order.options.include ?? [], "model"].flat().join(",");
  let outcome = await post(order, watch, mayList ? `${include},documents` : include);
  // Where something else was wrong, the second answer says so again.
  if (mayList && outcome instanceof Refusal && UNLISTED.includes(outcome.code)) {
    outcome = await post(order, watch, include);
  }
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}

/** Returns how the job ended. Throws if the request never became a job, as when its body is too large to send. */
async function post(
  { files, options, token }: Order,
  { signal, onProgress }: Watch,
  include: string,
): Promise<MineResult | Refusal> {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, include })) body.append(name, value);
  for (const file of files) body.append("file", file);
  const headers = { Accept: "text/event-stream", ...token && { Authorization: `Bearer ${token}` } };
  const response = await fetch("v1/topics", { method: "POST", body, headers, signal });
  if (!response.ok) {
    throw new Refusal(
      await response.json().catch(() => ({ detail: `The service answered with status ${response.status}` })),
    );
  }
  // EventSource cannot post.
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let event = "";
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    const lines = step.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) {
      if (line.startsWith("event: ")) event = line.slice(7);
      if (!line.startsWith("data: ")) continue;
      const data = JSON.parse(line.slice(6));
      if (event === "result") return data;
      if (event === "error") return new Refusal(data);
      onProgress(data);
    }
  }
  throw new Error("The answer broke off");
}
