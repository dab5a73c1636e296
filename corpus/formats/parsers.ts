import type { Format } from "./catalog.ts";
import { ldacParser } from "./counts/ldac.ts";
import { matrixMarketParser } from "./counts/matrix_market.ts";
import { uciParser } from "./counts/uci.ts";
import { csvParser } from "./csv/csv.ts";
import { jsonLinesParser, jsonParser } from "./json.ts";
import { malletParser, plainLinesParser } from "./lines.ts";
import type { Parser, Reading } from "./parser.ts";
import { textFileParser } from "./text_file.ts";

export const PARSERS: Record<Format, (reading: Reading) => Parser> = {
  csv: csvParser,
  json: jsonParser,
  jsonl: jsonLinesParser,
  lines: plainLinesParser,
  mallet: malletParser,
  text: textFileParser,
  uci: uciParser,
  ldac: ldacParser,
  mm: matrixMarketParser,
};
