import { LRUCache } from "lru-cache";

/** Forgets the values that were used longest ago. The latest stays whatever its size, or it could never be used. */
export function byteCache<Value extends object>(
  maxSize: number,
  bytesOf: (value: Value) => number,
): LRUCache<string, Value> {
  return new LRUCache({ maxSize, sizeCalculation: (value) => Math.min(bytesOf(value), maxSize) });
}
