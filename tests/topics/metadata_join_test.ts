// A table that is joined to the documents by id.
import assert from "node:assert/strict";
import { joinMetadata } from "../../topics/ask/metadata_join.ts";
import { documentsOf, runtime } from "../support/runtime.ts";

function join(ids, records, metadata) {
  const warnings = [], given = documentsOf(ids.map((id) => ({ id, text: "cat", metadata })));
  const joined = joinMetadata(given, records, runtime.limits, warnings);
  assert.deepEqual(given.metadata, ids.map(() => metadata), "the caller's documents are left alone");
  return { fields: joined.metadata, messages: warnings.map(({ message }) => message) };
}

Deno.test("a file is matched however people name it, in whichever column", () => {
  const ids = ["2024/Café.txt", "2024/b.txt", "007.md"];
  for (
    const names of [
      ids,
      ["2024\\Cafe\u0301.txt", "./2024/b.txt", " 007.md "],
      ["CAFÉ.TXT", "b.txt", "007.md"],
      ["Café", "b", 7],
      ["C:\\texts\\2024\\Café.txt", "texts/2024/b.txt", "texts/007.md"],
      ["Café.pdf", "b.pdf", "7.0"],
    ]
  ) {
    const records = names.map((name, at) => ({ stars: at, "which one": name })).reverse();
    assert.deepEqual(
      join(ids, records),
      { fields: [{ stars: 0 }, { stars: 1 }, { stars: 2 }], messages: [] },
      String(names),
    );
  }
});

Deno.test("a number is matched as a spreadsheet has rewritten it", () => {
  const records = ["1,000", "1.0", "2 500", 7].map((id, at) => ({ id, at }));
  assert.deepEqual(join(["1", "1000", "007", "2500"], records).fields.map(({ at }) => at), [1, 0, 3, 2]);
});

Deno.test("ids that do not match are named, and a name that two files have matches neither", () => {
  const { fields, messages } = join(["a/x.txt", "b/x.txt", "y.txt", "b/z.txt"], [
    { file: "x.txt", team: 1 },
    { file: "y.txt", team: 2 },
    { file: "c/z.txt", team: 3 },
  ]);
  assert.deepEqual(fields, [undefined, undefined, { team: 2 }, undefined]);
  assert.match(messages[0], /no row for 3 documents: "a\/x.txt", "b\/x.txt", "b\/z.txt"/);
  assert.match(messages[1], /2 rows whose "file" names no document, or more than one: "x.txt", "c\/z.txt"/);
});

Deno.test("a rating is not taken for the id, and what cannot be told is refused", () => {
  const ids = ["1", "2", "3"], rows = (name) => [1, 2, 3].map((at) => ({ stars: 4 - at, [name]: at }));
  assert.deepEqual(join(ids, rows("ticket_id")).fields, [{ stars: 3 }, { stars: 2 }, { stars: 1 }]);
  assert.throws(() => join(ids, rows("case")), { code: "ambiguous-input", message: /"stars" or "case"/ });
  assert.throws(
    () => join(ids, [{ case: 71, stars: 2 }, { case: 72, stars: 2 }]),
    /wanted a column with the documents' ids, which are "1"/,
  );
  assert.throws(() => join(ids, []), /has no rows/);
  assert.throws(() => join(ids, [{ id: 1, stars: 2 }, { id: 1, stars: 3 }]), /different rows for "1"/);
  assert.deepEqual(join(["1"], [{ id: 1, stars: 2 }, { id: 1, stars: 2 }]).fields, [{ stars: 2 }]);
  assert.match(join([undefined], [{ id: 1, stars: 2 }]).messages[0], /taken as their positions/);
});

Deno.test("a column that the documents have already is kept, and the table's gets another name", () => {
  const { fields, messages } = join(["a"], [JSON.parse('{ "id": "a", "team": "new", "__proto__": 1 }')], {
    team: "old",
  });
  assert.deepEqual(Object.entries(fields[0]), [["team", "old"], ["metadata.team", "new"], ["__proto__", 1]]);
  assert.match(messages[0], /"team" already/);
});

Deno.test("documents that share an id share its row, within the limits", () => {
  assert.deepEqual(join(["a", "a"], [{ id: "a", team: 1 }, { id: "a", team: 1 }]).fields, [{ team: 1 }, { team: 1 }]);
  const documents = new Array(100).fill({ id: "a", text: "cat" }), limits = { ...runtime.limits, characters: 5000 };
  assert.throws(() => joinMetadata(documents, [{ id: "a", note: "x".repeat(100) }], limits, []), { code: "too-large" });
});
