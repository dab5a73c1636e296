import assert from "node:assert/strict";
import { exportRows, mine } from "../../mod.ts";
import { postJson } from "../support/commands.ts";
import { readParquet, readSpreadsheetCsv, readWorkbook } from "../support/exported.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";
import { localService, serviceTest } from "../support/service.ts";

serviceTest("with export in its query, each job is answered by the file of its rows", async () => {
  using service = localService();
  const documents = sentences(seeded(1), 60).map((text, at) => ({
    id: `00${at % 59}`,
    text,
    metadata: { team: at % 2 },
  }));
  const request = { documents, topics: 3, backend: "cpu", by: "team" };
  const result = await mine({ ...request, include: ["documents", "model"] }), { model } = result;
  const post = (path, body, headers) => service.request(`/v1/${path}`, postJson(body, headers));

  const workbook = await post("topics?export=xlsx", request);
  assert.match(workbook.headers.get("Content-Type"), /spreadsheetml/);
  assert.equal(workbook.headers.get("Kedge-Warnings"), "repeated-ids");
  assert.deepEqual(
    readWorkbook(await workbook.bytes()),
    readWorkbook((await exportRows(request, result, "xlsx")).bytes),
  );
  const ids = documents.map(({ id }) => id);
  const rows = readSpreadsheetCsv(await (await post("infer?export=csv", { model, documents })).bytes());
  assert.deepEqual(rows.slice(1).map((cells) => cells[6]), ids);
  const records = await readParquet(
    await (await post("update?export=parquet&backend=cpu", { model, documents })).bytes(),
  );
  assert.deepEqual(records.map(({ id }) => id), ids);

  for (const [path, body] of [["topics?export=xls", request], ["topics?export=csv", { cooccurrence: [[1]] }]]) {
    assert.match((await (await post(path, body)).json()).detail, /^`export`/);
  }
  assert.match(
    await (await post("topics?export=csv", request, { Accept: "text/event-stream" })).text(),
    /event: error\n.*`export`/,
  );
});
