// Documents drawn from known topics, and how far a fit is from those.
import { range, scaledToOne, total } from "./numbers.ts";

/** Marsaglia and Tsang's method. */
function gamma(random, shape) {
  if (shape < 1) return gamma(random, shape + 1) * random() ** (1 / shape);
  const scale = shape - 1 / 3;
  while (true) {
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random()) < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube))) return scale * cube;
  }
}

export const dirichlet = (random, shapes) => scaledToOne(shapes.map((shape) => gamma(random, shape)));

/** Returns a function that draws a position by its weight. */
function drawer(random, weights) {
  let sum = 0;
  const bounds = weights.map((weight) => sum += weight);
  return () => {
    const target = random() * sum;
    let low = 0;
    for (let high = bounds.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (bounds[middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** Counts in the sparse form of a request. The lower `mixing` is, the fewer topics a document has. */
export function sampleDocuments(random, topicWord, documents, length, mixing) {
  const drawWord = topicWord.map((weights) => drawer(random, weights));
  const rows = [], cols = [];
  for (let document = 0; document < documents; document++) {
    const drawTopic = drawer(random, dirichlet(random, topicWord.map(() => mixing)));
    for (let token = 0; token < length; token++) {
      rows.push(document);
      cols.push(drawWord[drawTopic()]());
    }
  }
  return { shape: [documents, topicWord[0].length], rows, cols, values: rows.map(() => 1) };
}

/** Topics over a vocabulary with a long tail. */
export function longTailedTopics(random, words, topics) {
  const shapes = scaledToOne(range(words, (word) => 1 / (word + 10))).map((share) => 0.1 * words * share);
  return range(topics, () => dirichlet(random, shapes));
}

/** The mean summed error over the topics, with the closest pairs matched first. */
export function topicError(found, planted) {
  const distance = (a, b) => total(a.map((weight, word) => Math.abs(weight - b[word])));
  let pairs = found.flatMap((a, i) => planted.map((b, j) => ({ i, j, error: distance(a, b) })));
  let sum = 0;
  for (pairs.sort((a, b) => a.error - b.error); pairs.length > 0;) {
    const [{ i, j, error }] = pairs;
    sum += error;
    pairs = pairs.filter((pair) => pair.i !== i && pair.j !== j);
  }
  return sum / planted.length;
}

export const sparseTopics = (random, words, topics) => range(topics, () => dirichlet(random, range(words, () => 0.05)));
