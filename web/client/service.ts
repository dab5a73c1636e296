import type { Progress } from "../../topics/phases.ts";
import type { MineResult } from "../../topics/result.ts";

/** The service's own account of what was wrong. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, detail }: { code: string; detail: string }) {
    super(detail);
    this.code = code;
  }
}

export interface Order {
  files: File[];
  options: Record<string, string>;
  token: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** With each document's topics, if there are documents and the service will list that many. */
export async function requestTopics(order: Order): Promise<MineResult> {
  try {
    return await post(order, "model,documents");
  } catch (error) {
    if (!(error instanceof Refusal) || !/`include`|include less|to list/.test(error.message)) throw error;
    return await post(order, "model");
  }
}

async function post({ files, options, token, signal, onProgress }: Order, include: string): Promise<MineResult> {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  const headers = { Accept: "text/event-stream", ...token && { Authorization: `Bearer ${token}` } };
  const response = await fetch(`v1/topics?${new URLSearchParams({ ...options, include })}`, {
    method: "POST",
    body,
    headers,
    signal,
  });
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
      if (event === "error") throw new Refusal(data);
      onProgress(data);
    }
  }
  throw new Error("The answer broke off");
}
