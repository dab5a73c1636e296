import type { Group } from "../../topics/groups.ts";
import { html, styled } from "./dom.ts";

/** "12–18%". */
export function intervalText({ low, high }: Group, topic: number): string {
  const digits = high[topic] < 0.095 || high[topic] - low[topic] < 0.02 ? 1 : 0;
  return `${(100 * low[topic]).toFixed(digits)}–${(100 * high[topic]).toFixed(digits)}%`;
}

/** A dot on a bar that spans its interval, on a scale from 0 to `top`. */
export function intervalMark({ shares, low, high }: Group, topic: number, top: number): HTMLElement {
  const mark = html("i", { class: "interval" });
  return styled(mark, { share: shares[topic] / top, low: low[topic] / top, high: Math.min(high[topic] / top, 1) });
}
