import type { ScratchFile } from "../../core/scratch.ts";
import { ResourceError } from "../errors.ts";
import { writeAll } from "./files.ts";

/** A temporary file that has no name, so that nothing is left of it however the process ends. */
export function openScratchFile(): ScratchFile {
  const guarded = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (cause) {
      throw new ResourceError("keep the counts in a temporary file (TMPDIR sets its folder)", cause);
    }
  };
  const file = guarded(() => {
    const path = Deno.makeTempFileSync({ prefix: "kedge-" });
    try {
      return Deno.openSync(path, { read: true, write: true });
    } finally {
      Deno.removeSync(path);
    }
  });
  return {
    write: (bytes, position) =>
      guarded(() => {
        file.seekSync(position, Deno.SeekMode.Start);
        writeAll(file, bytes);
      }),
    read: (bytes, position) =>
      guarded(() => {
        file.seekSync(position, Deno.SeekMode.Start);
        for (let filled = 0; filled < bytes.length;) {
          const length = file.readSync(bytes.subarray(filled));
          if (length === null) throw new Error("it was cut short");
          filled += length;
        }
      }),
    [Symbol.dispose]: () => file[Symbol.dispose](),
  };
}
