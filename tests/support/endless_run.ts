// A run that only a signal can end, at the stage that its argument names. It says "ready" once it is there.
import { Outputs } from "../../cli/io/outputs.ts";

const [stage, signal] = Deno.args;
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const claim = () => Outputs.claim({ out: "kept.txt", docTopics: "new.csv", force: true }, []);

function* endless() {
  console.log("ready");
  // Far too slowly to fill a batch.
  for (;; block(20)) yield "a";
}

if (stage === "trying") {
  // The signal comes while the trial draft exists.
  const remove = Deno.removeSync;
  Deno.removeSync = (path) => {
    Deno.removeSync = remove;
    Deno.kill(Deno.pid, signal);
    block(100);
    remove(path);
  };
  await Outputs.claim({ out: "new.csv" }, []);
  await new Promise((resolve) => setTimeout(resolve, 1e6));
} else if (stage === "writing") {
  await (await claim()).write([{ path: "kept.txt", content: ["new"] }, { path: "new.csv", content: endless() }]);
} else if (stage === "written") {
  await (await claim()).write([{ path: "kept.txt", content: ["new"] }]);
  console.log("ready");
  block(Infinity);
}
