/** The largest of the values that are offered, by their positions. Among equals, the earlier position comes first. */
export class Leaders {
  readonly #count: number;
  #kept: { position: number; value: number }[] = [];
  #bar = -Infinity;

  constructor(count: number) {
    this.#count = count;
  }

  /** Positions must rise. Returns the bar that a later value must pass to be worth offering. */
  offer(position: number, value: number): number {
    if (this.#kept.push({ position, value }) === 2 * this.#count) {
      this.#prune();
      this.#bar = this.#kept[this.#count - 1].value;
    }
    return this.#bar;
  }

  /** By falling value. */
  positions(): number[] {
    this.#prune();
    return this.#kept.map(({ position }) => position);
  }

  #prune(): void {
    this.#kept = this.#kept.sort((a, b) => b.value - a.value || a.position - b.position).slice(0, this.#count);
  }
}

/** The positions of the `count` largest values, falling, and the earlier first among equals. */
export function positionsOfLargest(values: Float64Array, count: number): number[] {
  const leaders = new Leaders(count);
  for (let position = 0, bar = -Infinity; position < values.length; position++) {
    if (!(values[position] <= bar)) bar = leaders.offer(position, values[position]);
  }
  return leaders.positions();
}
