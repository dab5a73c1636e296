import type { Group } from "../../../topics/result.ts";
import { figure, html, styled } from "../dom.ts";

/** With one decimal, so that a column of them lines up. */
export function shareText({ shares }: Group, topic: number): string {
  return `${(100 * shares[topic]).toFixed(1)}%`;
}

/** Results of the first release have no counts. */
export function countText({ counts }: Partial<Group>, topic: number): string | undefined {
  return counts && figure(counts[topic]);
}

/** "12.0–18.5%". */
export function intervalText({ low, high }: Group, topic: number): string {
  return `${(100 * low[topic]).toFixed(1)}–${(100 * high[topic]).toFixed(1)}%`;
}

/** A dot on a bar that spans its interval, on a scale from 0 to `top`. */
export function intervalMark({ shares, low, high }: Group, topic: number, top: number): HTMLElement {
  const mark = html("i", { class: "interval" });
  return styled(mark, { share: shares[topic] / top, low: low[topic] / top, high: Math.min(high[topic] / top, 1) });
}
