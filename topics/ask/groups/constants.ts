/** How the groups' shares are judged. */
export const GROUPS = {
  /** How often an interval is meant to hold the truth. */
  level: 0.95,
  /**
   * An interval is stretched against the measured bias, by this many times as much. On planted corpora the whole bias is
   * about twice what is measured: the simulation starts from shares that already lean, and takes the topics as exact.
   */
  biasAllowance: 2,
  /** About this many documents are simulated, which finds a bias to within a tenth of a point or two. */
  simulated: 1500,
  /** Longer documents have little bias, and cost more to simulate. */
  longestSimulated: 500,
  /** One more document's worth of spread keeps the line of the bias level where the shares have none. */
  extraSpread: 0.25,
  /** A group with fewer documents can have almost any share by chance, so it is no topic's peak. */
  fewestForPeak: 10,
};
