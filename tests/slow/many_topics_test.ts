import assert from "node:assert/strict";
import { backendTest } from "../support/backends.ts";
import { plantedModel } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { assertRecovers } from "../support/recovery.ts";
import { fitOn } from "../support/runtime.ts";

backendTest("520 topics come back", async (open, isSingle) => {
  const planted = plantedModel(seeded(3), 560, 520);
  using backend = await open();
  const model = await fitOn(backend, { cooccurrence: planted.cooccurrence, topics: 520, method: "classic" });
  assertRecovers(model, planted, isSingle ? 1e-3 : 1e-8);
  assert.equal(model.report.finishedByActiveSet, 0);
});
