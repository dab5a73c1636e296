import type { Handler } from "hono";
import { PAGE_POLICY, pageHtml } from "../web/html.ts";

/** Serves the page. */
export function pageHandler(): Handler {
  return (context) =>
    context.html(pageHtml(), 200, { "Content-Security-Policy": PAGE_POLICY, "Cache-Control": "no-cache" });
}
