import { closest } from "fastest-levenshtein";
import { parseArgs } from "node:util";
import { describe } from "../../core/errors.ts";
import { UsageError } from "../errors.ts";

/**
 * For each flag, by its name in camel case: what its value is called (null for a switch), its line of help, and whether
 * it may be given several times.
 */
export type FlagTable = Record<string, readonly [value: string | null, help: string, repeats?: "repeats"]>;

export type FlagValues<Table extends FlagTable> = {
  [Name in keyof Table]?: Table[Name][0] extends null ? true : Table[Name][2] extends "repeats" ? string[] : string;
};

export function flagName(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function parseFlags<Table extends FlagTable>(
  args: string[],
  table: Table,
): { flags: FlagValues<Table>; positionals: string[] } {
  const names = new Map(Object.keys(table).map((name) => [flagName(name), name]));
  const options = Object.fromEntries(
    [...names].map((
      [flag, name],
    ) => [flag.slice(2), { type: table[name][0] === null ? "boolean" : "string" } as const]),
  );
  // Not strict, since its own messages do not say what was wanted.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: Record<string, string | string[] | true> = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    const name = names.get(rawName === "-h" ? "--help" : rawName);
    if (name === undefined) {
      throw new UsageError(`Unknown flag ${describe(rawName)}; the nearest is ${closest(rawName, [...names.keys()])}`);
    }
    const [wanted, , repeats] = table[name];
    if (wanted === null && value !== undefined) throw new UsageError(`${rawName} takes no value`);
    if (wanted !== null && (!value || (!inlineValue && value.startsWith("--")))) {
      throw new UsageError(`${rawName} needs a value: ${wanted}`);
    }
    flags[name] = repeats ? [...flags[name] as string[] ?? [], value!] : value ?? true;
  }
  return { flags: flags as FlagValues<Table>, positionals };
}

export function formatHelp(usage: string, table: FlagTable): string {
  const lines = Object.entries(table).map(([name, [value, help]]) =>
    `  ${`${flagName(name)} ${value ?? ""}`.padEnd(30)}${help}`
  );
  return `${usage}\n\n${lines.join("\n")}\n`;
}

export function parseWhole(text: string, source: string, low: number, high: number): number {
  if (/^\d+$/.test(text) && Number(text) >= low && Number(text) <= high) return Number(text);
  throw new UsageError(`${source} is ${describe(text)}, wanted a whole number from ${low} to ${high}`);
}
