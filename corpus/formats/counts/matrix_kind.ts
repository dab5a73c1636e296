import { KedgeError } from "../../../core/errors.ts";
import { COOCCURRENCE, COUNTS, type Kind } from "../../matrix_input.ts";

/** What a matrix holds, by what the user or the file has `said`, or else by its shape. */
export function chooseKind(name: string, [rows, cols]: readonly number[], said?: string): Kind {
  if (said === undefined && rows === cols && rows > 0) {
    const message = `${name} is ${rows} by ${cols}, so it could be documents by words or words by words; ` +
      "set `matrix` to counts or cooccurrence";
    throw new KedgeError("ambiguous-input", message);
  }
  if (said !== COOCCURRENCE.name) return COUNTS;
  if (rows === cols) return COOCCURRENCE;
  throw new KedgeError("invalid-matrix", `${name} is ${rows} by ${cols}, wanted a square matrix for co-occurrence`);
}
