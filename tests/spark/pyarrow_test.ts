// Parquet in and out, as pyarrow and pandas see it. Spark's environment has both.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, runMine, runProgram, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";

const setup = await runProgram(join(ROOT, "integrations/spark/setup"), [], { env: { KEDGE_IS_BUILT: "1" } });
const PYTHON = join(setup.stdout.trim(), "bin/python");
const TABLE = `
from datetime import date, time
from decimal import Decimal
texts = ${JSON.stringify(sentences(seeded(1), 60))}
def column(values, kind=None):
    return pa.array([values[row % len(values)] for row in range(len(texts))], kind)
table = pa.table({
    "id": [2**60 + row for row in range(len(texts))],
    "text": texts,
    "long": column([2**63 - 1, -2**63, None, 5]),
    "unsigned": column([2**64 - 1, 0], pa.uint64()),
    "byte": column([-128, None], pa.int8()),
    "price": column([Decimal("12.50"), Decimal("-0.05"), None], pa.decimal128(10, 2)),
    "exact": column([Decimal("1234567890123456789012345678.0123456789")], pa.decimal128(38, 10)),
    "zoned": column([1700000000123456, -1, 0, None], pa.timestamp("us", "Europe/Berlin")),
    "fine": column([1700000000123456789, 0], pa.timestamp("ns")),
    "time": column([time(1, 2, 3, 456), time(0, 0), None]),
    "date": column([date(2024, 2, 29), date(1, 1, 1), date(9999, 12, 31)]),
    "binary": column([b"\\xff\\xd8\\x00", b"plain", b"", None]),
    "wait": column([5, None], pa.duration("ms")),
    "single": column([0.1, None], pa.float32()),
    "double": column([float("inf"), 1e300, None]),
    "kind": column(["a", " b ", "", None]).dictionary_encode(),
    "list": column([[1, 2**62], [], None, [None]]),
    "struct": column([{"sum": Decimal("1.10"), "photo": b"\\xff", "days": [date(2020, 1, 1)]}, None]),
    "map": column([[(1, "a"), (2, None)], [], None], pa.map_(pa.int32(), pa.string())),
})`;

for (
  const [name, program] of Object.entries({
    pyarrow: 'pq.write_table(table, "in.parquet")',
    "an older writer":
      'pq.write_table(table, "in.parquet", store_schema=False, use_deprecated_int96_timestamps=True, store_decimal_as_integer=True)',
    pandas: 'pd.DataFrame({"text": texts, "n": pd.array([2**60 + 1, None] * 30, "Int64")}).to_parquet("in.parquet")',
  })
) {
  Deno.test(`every column that ${name} wrote comes back with its type and its values`, async () => {
    using folder = tempFolder();
    const python = async (program) => {
      const imports = "import pandas as pd, pyarrow as pa, pyarrow.parquet as pq";
      const { code, stderr } = await runProgram(PYTHON, ["-c", `${imports}\n${program}`], { cwd: folder.path });
      assert.equal(code, 0, stderr);
    };
    await python(`${TABLE}\n${program}`);
    const { code, stderr } = await runMine("in.parquet --topics 3 --export out.parquet".split(" "), {
      cwd: folder.path,
    });
    assert.equal(code, 0, stderr);
    await python(`
given, back = pq.read_table("in.parquet"), pq.read_table("out.parquet")
for name in given.column_names:
    assert back[name].equals(given[name]), (name, back[name])
assert pd.read_parquet("out.parquet").dtypes[given.column_names].equals(pd.read_parquet("in.parquet").dtypes)`);
  });
}
