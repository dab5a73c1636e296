import type { InputFile } from "../../corpus/bytes/file_bytes.ts";

/** Standard input has paused once nothing has come for this long. */
const PAUSE_MS = 250;
const [NEW_LINE, BRACE] = [10, 123];

/** Standard input, with an empty piece wherever it pauses. */
export function liveInput(name: string, isFormatGiven: boolean): InputFile {
  async function* stream(): AsyncGenerator<Uint8Array> {
    // One line that is no JSON could be a document or a table's header, so it waits for a second.
    let linesWanted: number | undefined;
    const buffer = new Uint8Array(2 ** 18);
    while (true) {
      const reading = Deno.stdin.read(buffer);
      const { promise: pause, resolve } = Promise.withResolvers<"pause">();
      const timer = setTimeout(resolve, PAUSE_MS, "pause");
      const first = await Promise.race([reading, pause]).finally(() => clearTimeout(timer));
      if (first === "pause" && linesWanted === 0) yield new Uint8Array();
      const length = await reading;
      if (length === null) return;
      const piece = buffer.slice(0, length);
      linesWanted ??= isFormatGiven || piece[0] === BRACE ? 1 : 2;
      for (let at = -1; linesWanted > 0 && (at = piece.indexOf(NEW_LINE, at + 1)) >= 0;) linesWanted--;
      yield piece;
    }
  }
  return { name, stream, mayPause: true };
}
