import assert from "node:assert/strict";
import { getPriority } from "node:os";
import { postJson, startService } from "../support/commands.ts";

const documents = ["cat dog pet", "dog pet cat", "tax bank loan", "bank loan tax"];
/** Many copies make the body that of a large job. */
const large = postJson({ documents: Array(2000).fill(documents).flat(), topics: 2 });

/** The priority of the service's own thread, and those of all its threads, once a large job is done. */
async function prioritiesWith(flags) {
  await using service = await startService({}, [...flags, "cli/main.ts", "serve", "--port", "0"]);
  const { topics } = await (await fetch(service.url + "v1/topics", large)).json();
  assert.equal(topics.length, 2);
  const { pid } = service.child;
  const threads = [...Deno.readDirSync(`/proc/${pid}/task`)].filter(({ name }) => Number(name) !== pid);
  const ofThreads = threads.flatMap(({ name }) => {
    try {
      return getPriority(Number(name));
    } catch {
      // It has ended since it was listed.
      return [];
    }
  });
  return { own: getPriority(pid), others: new Set(ofThreads) };
}

Deno.test("the Workers for large jobs give way to the other threads, where that is allowed", {
  ignore: Deno.build.os !== "linux" || getPriority() >= 10,
}, async () => {
  const own = getPriority();
  assert.deepEqual(await prioritiesWith(["--allow-sys=setPriority"]), { own, others: new Set([own, 10]) });
  assert.deepEqual(await prioritiesWith([]), { own, others: new Set([own]) });
});
