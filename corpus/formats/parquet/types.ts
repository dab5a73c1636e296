// Parquet's logical types, as its LogicalTypes.md has them. Each stored value becomes a cell that JSON can hold, from
// which an export gets the very same value back.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import type { SchemaElement, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { isListLike, isMapLike } from "npm:hyparquet@1.35.0/src/schema.js";
import { Bytes, spellCell } from "../../input_rows.ts";
import { DAY_MS } from "../../metadata/calendar.ts";

export type Stored = bigint | number | boolean | string | Uint8Array;

export interface Codec {
  read(value: Stored): unknown;
  write(cell: unknown): Stored;
}

const DECIMALS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
type Unit = keyof typeof DECIMALS;
/** The Julian day of 1970-01-01. An INT96 is the nanoseconds of a day, and then its Julian number. */
const EPOCH_DAY = 2_440_588n;
const DAY_NS = 86_400n * 10n ** 9n;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Whether the library reads and writes such values without loss. It is given all others as they are stored. */
function isLeftToLibrary({ converted_type, logical_type }: SchemaElement): boolean {
  return converted_type === "UTF8" || ["STRING", "UUID", "FLOAT16"].includes(logical_type?.type ?? "");
}

export function asStored<Element extends SchemaElement>(element: Element): Element {
  return isLeftToLibrary(element) ? element : { ...element, converted_type: undefined, logical_type: undefined };
}

export function timestampUnit({ type, converted_type, logical_type }: SchemaElement): Unit | undefined {
  if (logical_type?.type === "TIMESTAMP") return logical_type.unit;
  return type === "INT96" ? "NANOS" : /^TIMESTAMP_(.*)/.exec(converted_type ?? "")?.[1] as Unit | undefined;
}

export function codecFor(element: SchemaElement): Codec {
  const { type, converted_type: converted, logical_type: logical, type_length: length } = element;
  const bits = type === "INT32" ? 32 : 64;
  const store = (value: bigint): Stored =>
    type === "INT32"
      ? Number(BigInt.asIntN(32, value))
      : type === "INT64"
      ? BigInt.asIntN(64, value)
      : toBytes(value, length);
  if (isLeftToLibrary(element)) return { read: (value) => value, write: (cell) => cell as Stored };
  if (type === "BOOLEAN") return { read: (value) => value, write: (cell) => String(cell) === "true" };
  if (type === "DOUBLE" || type === "FLOAT") return { read: type === "FLOAT" ? shortFloat : Number, write: Number };
  if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
    const scale = element.scale ?? (logical?.type === "DECIMAL" ? logical.scale : 0);
    if (!(scale >= 0 && scale <= 1000)) throw new Error("a column has an impossible scale");
    return {
      read: (value) => decimal(value instanceof Uint8Array ? integerOf(value) : BigInt(value), scale),
      write: (cell) => store(BigInt(String(cell).replace(".", ""))),
    };
  }
  if (converted === "DATE" || logical?.type === "DATE") {
    return { read: (value) => new Date(Number(value) * DAY_MS), write: (cell) => +new Date(cell as Date) / DAY_MS };
  }
  const stamped = timestampUnit(element);
  if (stamped) {
    const isInstant = logical?.type === "TIMESTAMP" ? logical.isAdjustedToUTC : type !== "INT96";
    return {
      read(value) {
        const ticks = type === "INT96"
          ? ((value as bigint >> 64n) - EPOCH_DAY) * DAY_NS + BigInt.asUintN(64, value as bigint)
          : BigInt(value as bigint);
        return spellMoment(ticks, stamped, isInstant);
      },
      write(cell) {
        const ticks = ticksOf(String(cell), stamped);
        const [days, rest] = divide(ticks, DAY_NS);
        return type === "INT96" ? toBytes(days + EPOCH_DAY << 64n | rest, 12).reverse() : ticks;
      },
    };
  }
  const timed = logical?.type === "TIME" ? logical.unit : /^TIME_(.*)/.exec(converted ?? "")?.[1] as Unit | undefined;
  if (timed) {
    return {
      read: (value) => spellMoment(BigInt(value as bigint), timed, true).replace(/^1970-01-01T(.*)Z/, "$1"),
      write: (cell) => store(ticksOf(String(cell).replace(/^(?=\d\d:)/, "1970-01-01T"), timed)),
    };
  }
  if (type === "INT32" || type === "INT64") {
    const isUnsigned = converted?.startsWith("UINT") || (logical?.type === "INTEGER" && !logical.isSigned);
    return {
      read: (value) => decimal(BigInt[isUnsigned ? "asUintN" : "asIntN"](bits, BigInt(value as bigint)), 0),
      write: (cell) => store(BigInt(cell as string)),
    };
  }
  if (!isText(element)) return { read: (value) => new Bytes(value as Uint8Array), write: (cell) => cell as Uint8Array };
  return {
    read: (value) => decodeText(value as Uint8Array),
    write: (cell) => new TextEncoder().encode(cell as string),
  };
}

export function isText({ converted_type, logical_type }: SchemaElement): boolean {
  return /^(?:UTF8|STRING|ENUM|JSON)$/.test(logical_type?.type ?? converted_type ?? "");
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return bytes && UTF8.decode(bytes);
  } catch {
    throw new Error("a text in it is not valid UTF-8");
  }
}

/** Gives the function that turns a column's cell back into what is stored. Undefined for an old form of list, or a variant. */
export function writerFor(node: SchemaTree): ((cell: unknown) => unknown) | undefined {
  const { element, children } = node;
  const inner = isListLike(node) || isMapLike(node) ? children[0].children : children;
  const writers = inner.map((child) => writerFor(child)!);
  const isOdd = element.repetition_type === "REPEATED" || element.logical_type?.type === "VARIANT" ||
    (isListLike(node) && inner.length !== 1);
  if (isOdd || !writers.every(Boolean)) return undefined;
  const write: (cell: never) => unknown = children.length === 0
    ? codecFor(element).write
    : isListLike(node)
    ? (cell: unknown[]) => cell.map(writers[0])
    : isMapLike(node)
    ? (cell: object) => Object.entries(cell).map(([key, value]) => [writers[0](key), writers[1](value)])
    : (cell: Record<string, unknown>) =>
      Object.fromEntries(inner.map(({ element: { name } }, at) => [name, writers[at](cell[name])]));
  return (cell) => cell === null || cell === undefined ? null : write(cell as never);
}

/** A number where a double holds it exactly, and else its digits. */
function decimal(unscaled: bigint, scale: number): number | string {
  if (scale === 0) return Number.isSafeInteger(Number(unscaled)) ? Number(unscaled) : String(unscaled);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** In two's complement, with the highest byte first. */
function integerOf(bytes: Uint8Array): bigint {
  if (bytes.length > 1000) throw new Error("a number in it is impossibly long");
  return BigInt.asIntN(8 * bytes.length, bytes.reduce((value, byte) => value << 8n | BigInt(byte), 0n));
}

function toBytes(value: bigint, length?: number): Uint8Array {
  return new Uint8Array(length || (value.toString(2).length >> 3) + 1)
    .map((_, at, { length }) => Number(BigInt.asUintN(8, value >> BigInt(8 * (length - 1 - at)))));
}

/** The remainder is never negative. */
function divide(value: bigint, by: bigint): [quotient: bigint, remainder: bigint] {
  const rest = (value % by + by) % by;
  return [(value - rest) / by, rest];
}

/** In ISO 8601. A moment beyond any calendar, such as some databases' "infinity", is its number. */
function spellMoment(ticks: bigint, unit: Unit, isInstant: boolean): string {
  const [seconds, rest] = divide(ticks, 10n ** BigInt(DECIMALS[unit]));
  const whole = spellCell(new Date(1000 * Number(seconds))).replace(/\.000$/, "");
  if (!whole || (rest === 0n && !isInstant)) return whole || String(ticks);
  const fraction = rest === 0n ? "" : `.${String(rest).padStart(DECIMALS[unit], "0")}`;
  return `${whole}${whole.includes("T") ? "" : "T00:00:00"}${fraction}${isInstant ? "Z" : ""}`;
}

function ticksOf(moment: string, unit: Unit): bigint {
  if (/^-?\d+$/.test(moment)) return BigInt(moment);
  const [whole, fraction = "0"] = moment.replace("Z", "").split(".");
  const seconds = Date.parse(whole.includes("T") ? `${whole}Z` : whole) / 1000;
  return BigInt(seconds) * 10n ** BigInt(DECIMALS[unit]) + BigInt(fraction);
}

/** 0.1 in single precision is 0.10000000149 in double. */
function shortFloat(value: Stored): Stored {
  const short = Number((value as number).toPrecision(7));
  return Math.fround(short) === value ? short : value;
}
