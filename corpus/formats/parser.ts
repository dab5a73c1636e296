// What callers give to reading, and get from it.
import type { Warning } from "../../core/errors.ts";
import type { Format } from "./catalog.ts";
import type { FormatOptions } from "./options.ts";
import type { Content } from "./reading.ts";

/** How to read files, where Kedge's own guess is wrong or it cannot tell. */
export interface ReadOptions extends FormatOptions {
  /** Default: by the name and the first lines. */
  inputFormat?: Format;
}

/** How the input was read. */
export interface Source extends Omit<Content, "request"> {
  /** That of the first file. */
  format: Format;
  /** All of them, where the files are of several. */
  formats?: Format[];
  files: number;
  /** The file that a matrix's words came from. */
  vocabulary?: string;
}

/** What files hold, as one request. */
export interface Input<Request = object> {
  request: Request;
  source: Source;
  warnings: Warning[];
}
