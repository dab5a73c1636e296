import type { Handler } from "hono";
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { pageHeaders } from "../web/html.ts";
import { Problem } from "./problem.ts";

const NOT_BUILT =
  "The page has not been built, and the service may not build it; run `deno task build`. The API needs no build";

/** Serves the page, which it loads when first asked, and keeps packed. */
export function pageHandler(load?: () => Promise<string | undefined>): Handler {
  let page: Promise<{ packed: Uint8Array<ArrayBuffer>; headers: Record<string, string> }> | undefined;
  const prepare = async (): NonNullable<typeof page> => {
    const html = await load?.();
    if (!html) throw new Problem("page-not-built", NOT_BUILT);
    const tag = `W/"${createHash("sha256").update(html).digest("base64url")}"`;
    const headers = {
      ...pageHeaders(html),
      "Content-Type": "text/html; charset=utf-8",
      ETag: tag,
      Vary: "Accept-Encoding",
    };
    return { packed: new Uint8Array(gzipSync(html)), headers };
  };
  return async ({ req, body }) => {
    const { packed, headers } = await (page ??= prepare()).catch((error) => {
      page = undefined;
      throw error;
    });
    if (req.header("If-None-Match") === headers.ETag) return body(null, 304, headers);
    return /\bgzip\b/.test(req.header("Accept-Encoding") ?? "")
      ? body(packed, 200, { ...headers, "Content-Encoding": "gzip" })
      : body(new Uint8Array(gunzipSync(packed)), 200, headers);
  };
}
