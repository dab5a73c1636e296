// Fetches an encoder from Hugging Face, into a cache that has the layout of the hub's own clients.
import { describe, KedgeError } from "../core/errors.ts";
import type { OnProgress } from "../core/progress.ts";
import { type Bytes, checkComplete, type EncoderFiles, FILE_NAMES, sha256, type Store, WEIGHTS } from "./files.ts";

export const HUB_URL = "https://huggingface.co";
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const COMMIT = /^[\da-f]{40}$/;
/** A connection that is silent for this long is taken for cut. */
const SILENCE_MS = 60_000;

interface Server {
  url: string;
  /** What the user can do when a download fails. */
  advice: string;
  token?: string;
  isOffline?: boolean;
}

export interface Hub extends Server {
  cache: Store;
}

/** What the hub's API says of a file. A mirror may give only its name. */
interface Listed {
  rfilename: string;
  size?: number;
  lfs?: { sha256: string };
}

/** Asks the hub for nothing if the cache has it all. Without a revision, the first one found stands from then on. */
export async function readFromHub(
  hub: Hub,
  name: string,
  wanted: string | undefined,
  startDownload: () => OnProgress,
): Promise<EncoderFiles> {
  const root = `models--${name.replace("/", "--")}`;
  const pinned = wanted ?? new TextDecoder().decode(await hub.cache.read(`${root}/refs/main`)).trim();
  // Both become parts of paths, and may come from a model's file.
  if (!HUB_NAME.test(name) || (pinned && !COMMIT.test(pinned))) {
    const found = describe(name) + (pinned && ` at revision ${describe(pinned)}`);
    throw new KedgeError(
      "encoder-unavailable",
      `Found no encoder ${found}; wanted as \`encoder\` a folder, or a model on Hugging Face as OWNER/NAME`,
    );
  }
  const files = new Map<string, Bytes>();
  const unknown: string[] = [];
  for (const file of FILE_NAMES) {
    const bytes = pinned && await hub.cache.read(`${root}/snapshots/${pinned}/${file}`);
    if (bytes) files.set(file, bytes);
    else if (!pinned || !await hub.cache.read(`${root}/.no_exist/${pinned}/${file}`)) unknown.push(file);
  }
  if (unknown.length === 0 && files.has(WEIGHTS)) return { name, revision: pinned, files };

  const { sha: revision, siblings } = await list(hub, name, pinned || "main");
  const listed = new Map(siblings.map((file) => [file.rfilename, file]));
  checkComplete(name, (file) => listed.has(file));
  const onProgress = startDownload();
  for (const file of FILE_NAMES.filter((file) => !files.has(file))) {
    const entry = listed.get(file);
    if (entry) {
      const onShare: OnProgress = (share) => onProgress(file === WEIGHTS ? share : 0);
      files.set(file, await download(hub, name, `${name}/resolve/${revision}/${file}`, entry, onShare));
    }
    const path = `${root}/${entry ? "snapshots" : ".no_exist"}/${revision}/${file}`;
    await hub.cache.write(path, files.get(file) ?? new Uint8Array());
  }
  if (!pinned) await hub.cache.write(`${root}/refs/main`, new TextEncoder().encode(revision));
  return { name, revision, files };
}

async function list(hub: Hub, name: string, revision: string): Promise<{ sha: string; siblings: Listed[] }> {
  const bytes = await download(hub, name, `api/models/${name}/revision/${revision}?blobs=true`);
  try {
    const { sha, siblings } = JSON.parse(new TextDecoder().decode(bytes));
    if (COMMIT.test(sha) && [sha, "main"].includes(revision)) return { sha, siblings: [...siblings] };
  } catch { /* A proxy may answer with a page of its own. */ }
  throw failure(hub, name, `its answer does not list the files of revision ${revision}`);
}

export async function download(
  hub: Server,
  name: string,
  path: string,
  entry?: Partial<Listed>,
  onProgress?: OnProgress,
): Promise<Bytes> {
  if (hub.isOffline) throw failure(hub, name, "it is not in the cache, and HF_HUB_OFFLINE is set");
  const connection = new AbortController();
  /** Only the network's faults are the download's. What `onProgress` throws stops the job. */
  function waitFor<Value>(pending: Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => connection.abort(new Error("the connection went silent")), SILENCE_MS);
    return pending.finally(() => clearTimeout(timer)).catch((error) => {
      throw failure(hub, name, error.cause?.message ?? error.message);
    });
  }
  try {
    const headers = hub.token ? { authorization: `Bearer ${hub.token}` } : undefined;
    const response = await waitFor(fetch(`${hub.url}/${path}`, { headers, signal: connection.signal }));
    if (!response.ok) throw failure(hub, name, `it answered ${response.status} for ${path}`);
    const size = entry?.size ?? Number(response.headers.get("content-length"));
    const reader = response.body!.getReader();
    const pieces: Bytes[] = [];
    for (let length = 0, piece; (piece = (await waitFor(reader.read())).value);) {
      pieces.push(piece);
      length += piece.length;
      await onProgress?.(size ? Math.min(length / size, 1) : 0);
    }
    const bytes = new Uint8Array(await new Blob(pieces).arrayBuffer());
    if (bytes.length < size || (entry?.lfs && await sha256(bytes) !== entry.lfs.sha256)) {
      throw failure(hub, name, `${path} arrived cut off or changed`);
    }
    return bytes;
  } finally {
    connection.abort();
  }
}

function failure({ url, advice }: Server, name: string, reason: string): KedgeError {
  return new KedgeError(
    "encoder-unavailable",
    `Cannot download the encoder ${name} from ${url} (${reason}). ${advice}`,
  );
}
