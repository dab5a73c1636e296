const MAX_STEPS = 60;

/**
 * The point below which Beta(a, b) has `tail`, for a tail under a half. It takes Newton's steps on ln F against the log
 * odds. That is concave, so they close in from below after the first.
 */
export function betaLowQuantile(a: number, b: number, tail: number): number {
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  let logOdds = Math.log(a / b) - 2 * Math.sqrt(1 / a + 1 / b);
  for (let step = 0; step < MAX_STEPS; step++) {
    const [x, rest] = [1 / (1 + Math.exp(-logOdds)), 1 / (1 + Math.exp(logOdds))];
    if (x === 0) return 0;
    const logDensity = a * Math.log(x) + b * Math.log(rest) - logBeta;
    // F over the density of the log odds. The fraction converges quickly only on the near side of the mean.
    const ratio = x < (a + 1) / (a + b + 2)
      ? continuedFraction(a, b, x) / a
      : Math.exp(-logDensity) - continuedFraction(b, a, rest) / b;
    const change = (Math.log(tail) - logDensity - Math.log(ratio)) * ratio;
    logOdds += change;
    if (Math.abs(change) < 1e-6) break;
  }
  return 1 / (1 + Math.exp(-logOdds));
}

/** That of the incomplete beta function, by Lentz's method. */
function continuedFraction(a: number, b: number, x: number): number {
  let [value, numerators, denominators] = [1, 1, 0];
  for (let term = 1; term < 10_000; term++) {
    const m = term >> 1;
    const part = x * (term % 2 === 1 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + term - 1) * (a + term));
    denominators = 1 / (1 + part * denominators);
    numerators = 1 + part / numerators;
    value *= numerators * denominators;
    if (term % 2 === 1 && Math.abs(numerators * denominators - 1) < 1e-10) break;
  }
  return 1 / value;
}

/** Stirling's series, after stepping up to where it is good to nine digits. */
function logGamma(x: number): number {
  if (x < 8) return logGamma(x + 1) - Math.log(x);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 +
    (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
}
