// Builds the part of the Python package that is not written by hand: its process, and the options of a fit as a class.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import { fitOptionsSchema, QUESTIONS } from "../topics/request/options.ts";
import { bundlePipe } from "./bundle.ts";
import { flagsOf, ROOT, writeFile } from "./tools.ts";

type Schema = z.core.JSONSchema.JSONSchema;
const SIMPLE: Record<string, string> = { integer: "int", number: "float", boolean: "bool", string: "str" };

function annotation({ type, anyOf, enum: choices, const: only }: Schema): string {
  if (anyOf) return anyOf.map(annotation).join(" | ");
  if (choices ?? only) return `Literal${JSON.stringify(choices ?? [only])}`;
  return SIMPLE[String(type)] ?? "Iterable[Any]";
}

const sources = ["options", "fields"].map((name) => Deno.readTextFileSync(join(ROOT, `topics/request/${name}.ts`)));
const commentOn = (option: string): string =>
  new RegExp(`/\\*\\*((?:[^*]|\\*(?!/))*)\\*/\\n  ${option}:`).exec(sources.join())?.[1].replace(/[\s*]+/g, " ")
    .trim() ?? "";

const { properties } = z.toJSONSchema(fitOptionsSchema, { unrepresentable: "any" });
const options = [
  ...Object.entries(properties!).map(([name, schema]) => [name, annotation(schema as Schema), commentOn(name)]),
  ["threads", "int", "The most threads to use. Default: one for each core."],
].map(([name, ...rest]) => [name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`), ...rest]);
const [first, ...others] = options.map(([name, type]) => `    ${name}: ${type} | None = None\n`);

const folder = join(ROOT, "integrations/python/src/kedge/_built");
rmSync(folder, { recursive: true, force: true });
await bundlePipe(folder);
Deno.copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
writeFile(
  join(folder, "__init__.py"),
  `"""Written by packaging/python.ts, from Kedge's schemas and tasks."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

VERSION = "${manifest.version}"
FLAGS = ${JSON.stringify(flagsOf(config.tasks.mine))}
QUESTIONS = ${JSON.stringify(QUESTIONS)}
PARAMETERS = ${JSON.stringify(options.map(([name, type, comment]) => `${name} : ${type}\n    ${comment}\n`).join(""))}


@dataclass(repr=False, eq=False)
class Options:
${first}    _: KW_ONLY
${others.join("")}`,
);
