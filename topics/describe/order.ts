/** As every table for people lists topics: those with the most documents first. Uncounted ones keep their order. */
export function byDocuments<Topic extends { documents?: number }>(topics: readonly Topic[]): Topic[] {
  return topics.toSorted((a, b) => (b.documents ?? 0) - (a.documents ?? 0));
}
