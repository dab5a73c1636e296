// AssemblyScript: for the benchmark, the most arithmetic that a kernel could hope for.

/** Does 48 multiply-adds a round, all in registers, and in enough chains to hide their latency. */
export function spin(rounds: usize, seed: f32): f32 {
  const factor = f32x4.splat(seed);
  let a = factor,
    b = f32x4.add(a, a),
    c = f32x4.add(b, a),
    d = f32x4.add(c, a),
    e = f32x4.add(d, a),
    f = f32x4.add(e, a);
  let g = f32x4.add(f, a),
    h = f32x4.add(g, a),
    i = f32x4.add(h, a),
    j = f32x4.add(i, a),
    k = f32x4.add(j, a),
    l = f32x4.add(k, a);
  for (; rounds > 0; rounds--) {
    a = f32x4.relaxed_madd(a, factor, factor);
    b = f32x4.relaxed_madd(b, factor, factor);
    c = f32x4.relaxed_madd(c, factor, factor);
    d = f32x4.relaxed_madd(d, factor, factor);
    e = f32x4.relaxed_madd(e, factor, factor);
    f = f32x4.relaxed_madd(f, factor, factor);
    g = f32x4.relaxed_madd(g, factor, factor);
    h = f32x4.relaxed_madd(h, factor, factor);
    i = f32x4.relaxed_madd(i, factor, factor);
    j = f32x4.relaxed_madd(j, factor, factor);
    k = f32x4.relaxed_madd(k, factor, factor);
    l = f32x4.relaxed_madd(l, factor, factor);
  }
  const front = f32x4.add(f32x4.add(f32x4.add(a, b), f32x4.add(c, d)), f32x4.add(e, f));
  const back = f32x4.add(f32x4.add(f32x4.add(g, h), f32x4.add(i, j)), f32x4.add(k, l));
  return f32x4.extract_lane(f32x4.add(front, back), 0);
}
