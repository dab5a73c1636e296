/** How groups are judged. */
export const GROUPS = {
  /** How often an interval is meant to hold the truth. */
  level: 0.95,
  /** Fewer documents can be about anything by chance, so they make no peak, spike or effect. */
  fewestForPeak: 10,
  /** The chances that a result has a false finding of each kind. They add up to the 5% that is promised. */
  falseFindings: { estimates: 0.02, spikes: 0.025, steps: 0.005 },
};
