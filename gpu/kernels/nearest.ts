import { defineKernel } from "../device/kernel.ts";
import { INDICES_OUT } from "./common.ts";

/** Eight whole numbers of 16 bits to an element. */
const OCTETS = ["read", "array<vec4i>"] as const;

/**
 * Offers the targets from `first` up to `end` to each point's falling list of `count`. A thread has one point, and takes
 * four targets at a time. The lists are interleaved, so that neighbouring threads touch neighbouring memory.
 */
export const offerTargets = defineKernel({
  name: "offerTargets",
  params: { rows: "u32", octets: "u32", first: "u32", end: "u32", count: "u32" },
  buffers: { points: OCTETS, targets: OCTETS, products: ["read_write", "array<i32>"], numbers: INDICES_OUT },
  lanes: 64,
  declarations: `
    fn times(point: vec4i, row: u32, octet: u32) -> i32 {
      let other = targets[min(row, params.end - 1u) * params.octets + octet];
      let half = vec4u(16u);
      return dot((point << half) >> half, (other << half) >> half) + dot(point >> half, other >> half);
    }
    fn offer(point: u32, product: i32, row: u32) {
      var place = (params.count - 1u) * params.rows + point;
      if (row >= params.end || product <= products[place]) { return; }
      for (; place > point && products[place - params.rows] < product; place -= params.rows) {
        products[place] = products[place - params.rows];
        numbers[place] = numbers[place - params.rows];
      }
      products[place] = product;
      numbers[place] = row;
    }`,
  body: `
    if (thread >= params.rows) { return; }
    for (var row = params.first; row < params.end; row += 4u) {
      var four = vec4i();
      for (var at = 0u; at < params.octets; at++) {
        let own = points[thread * params.octets + at];
        four += vec4i(times(own, row, at), times(own, row + 1u, at), times(own, row + 2u, at), times(own, row + 3u, at));
      }
      for (var i = 0u; i < 4u; i++) { offer(thread, four[i], row + i); }
    }`,
});
