import { nodePlatform } from "./node.ts";
import type { Platform } from "./platform.ts";
import { webPlatform } from "./web.ts";

/** The platform that this code runs on. Each but the last gives nothing where it does not apply. */
export function detectPlatform(): Platform {
  return nodePlatform() ?? webPlatform();
}
