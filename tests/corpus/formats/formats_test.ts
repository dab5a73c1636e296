import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { HIGHEST_LIMITS, ValueTally } from "../../../core/limits.ts";
import { parseJson } from "../../../corpus/formats/json_text.ts";
import { KedgeError, mine, readInput } from "../../../mod.ts";
import { assertRefused, bytesOf, documentsIn, fileOf, listed, matrixIn } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { fc, forAllOrRefused, randoms } from "../../support/random.ts";
import { folderOf, zipOf } from "./saving.ts";

const BANNER = "%%MatrixMarket matrix";

const TEXTS = {
  "a.csv": 'id,text,year\na,"cat, dog",2020\nb,tax café,2021\n',
  "a.jsonl": '{"id":"a","text":"cat, dog","year":"2020"}\n\n{"id":"b","text":"tax café","metadata":{"year":"2021"}}\n',
  "a.json": '[\n{"id":"a","body":"cat, dog","year":"2020"},\n{"id":"b","body":"tax café","year":"2021"}\n]',
  "a.mallet": "a 2020 cat, dog\nb\t2021\ttax café\n",
  "a.txt": "cat, dog\ntax café\n",
};
const COUNTS = {
  "a.uci": "3\n2\n3\n1 1 2\n1 2 1\n3 2 4\n",
  "a.ldac": "2 0:2 1:1.0\n0 \n1 1:4\n",
  "a.mm": `${BANNER} coordinate real general\n%\n3 2 3   \n1 1 2.0\n1 2 1E0\n3 2 4.0\n`,
  "a.mtx": `${BANNER} array integer general\n3 2\n2\n0\n0\n1\n0\n4\n`,
  "c.csv": "cat,tax\n2,1\n0,0\n0,4\n",
};

/** A file as it is, a byte at a time, packed in each way, from Windows, and with no name to go by. */
function savings(name, content) {
  const [first, second] = [content.slice(0, 9), content.slice(9)].map((part) => gzipSync(part));
  return [
    fileOf(name, content),
    fileOf(name, `\uFEFF${content.replaceAll("\n", "\r\n")}`, 1),
    fileOf(`${name}.gz`, Buffer.concat([first, second]), 1),
    fileOf("a.zip", zipOf({ [`data/${name}`]: content, "__MACOSX/data/._a": "\0" }), 3),
    fileOf("a.zip", zipOf({ [`${name}.gz`]: gzipSync(content) }, 0)),
    ...name.endsWith(".mallet") ? [] : [fileOf("Standard input", content)],
  ];
}

Deno.test("each format of text reads the same plain, packed and in pieces", async () => {
  for (const [name, content] of Object.entries(TEXTS)) {
    const key = name === "a.mallet" ? "label" : "year";
    const wanted = name === "a.txt"
      ? [["1", "cat, dog"], ["2", "tax café"]]
      : [["a", "cat, dog", { [key]: "2020" }], ["b", "tax café", { [key]: "2021" }]];
    for (const [at, file] of savings(name, content).entries()) {
      assert.deepEqual(listed((await readInput(file)).request.documents), wanted, `${name}, saving ${at}`);
    }
  }
});

Deno.test("each format of counts gives the same topics plain, packed and in pieces", async () => {
  const options = { topics: 2, backend: "cpu", include: ["matrix", "documents"] };
  const fitted = async (request) => {
    const { vocabulary, topicWord, documents } = await mine({ ...request, ...options });
    return { vocabulary, topicWord, documents };
  };
  const wanted = await fitted({ counts: [[2, 1], [0, 0], [0, 4]], vocabulary: ["cat", "tax"] });
  for (const [name, content] of Object.entries(COUNTS)) {
    const vocab = name === "c.csv" ? undefined : fileOf("words", "cat\ntax\n");
    for (const [at, file] of savings(name, content).entries()) {
      assert.deepEqual(await fitted((await readInput(file, { vocab })).request), wanted, `${name}, saving ${at}`);
    }
  }
});

Deno.test("a matrix finds its words beside it, also as gensim's dictionary", async () => {
  for (
    const files of [
      { "docword.a.txt": COUNTS["a.uci"], "vocab.a.txt": "cat\ntax", "readme.txt": "About these" },
      { "x/a.dat": COUNTS["a.ldac"], "x/vocab.txt": "cat\ntax" },
      { "a.mm": COUNTS["a.mm"], "a.mm.vocab": "3\n1\ttax\t2\n0\tcat\t1\n" },
    ]
  ) {
    for (const input of [fileOf("a.zip", zipOf(files)), folderOf("a", files), folderOf("a", files).files.slice(0, 2)]) {
      assert.deepEqual((await readInput(input)).request.vocabulary, ["cat", "tax"]);
    }
  }
  const { request, warnings } = await readInput(fileOf("a.ldac", COUNTS["a.ldac"]));
  assert.deepEqual([request.vocabulary, warnings[0].code], [["0", "1"], "no-vocabulary"]);
});

Deno.test("Matrix Market's symmetric storage is a co-occurrence matrix, and a square one must say what it is", async () => {
  const wanted = [[4, 1, 0], [1, 3, 2], [0, 2, 5]];
  for (
    const content of [
      `${BANNER} coordinate real symmetric\n3 3 5\n1 1 4\n2 1 1\n2 2 3\n3 2 2\n3 3 5\n`,
      `${BANNER} array real symmetric\n3 3\n4\n1\n0\n3\n2\n5\n`.toUpperCase(),
    ]
  ) assert.deepEqual((await matrixIn("q.mtx", content)).cooccurrence, wanted);
  const square = `${BANNER} coordinate pattern general\n2 2 2\n1 2\n2 2\n`;
  await assertRefused("q.mtx", square, /is 2 by 2.*`matrix`/);
  assert.deepEqual((await matrixIn("q.mtx", square, { matrix: "counts" })).counts, [[0, 1], [0, 1]]);
});

Deno.test("a bad file is refused, naming the line", async () => {
  const vocab = fileOf("words", "cat\ntax\n");
  for (
    const [name, from, to, message] of [
      ...["0.37", "-1", "NaN"].flatMap((count) => [
        ["a.ldac", "1:4", `1:${count}`, new RegExp(`line 3: found the count "${count}"`)],
        ["a.mm", "4.0", count, new RegExp(`line 6: found (the count |")${count}`)],
      ]),
      ["a.ldac", "1 1:4", "1 2:4", /line 3: found the word id 2; ids start at 0, and words has 2 words/],
      ["a.ldac", "1 1:4", "2 1:4", /line 3: found 1 word, but the line starts with 2/],
      ["a.ldac", "1 1:4", "1:4", /line 3: found "1:4", wanted the document's number of words/],
      ["a.mm", "1 1 2.0", "1 0 2", /line 4: found the column id 0; ids start at 1/],
      ["a.mm", "3 2 3", "3 2 4", /line 3: the header gives 4 entries, but the file ends after 3/],
      ["a.mm", "3 2 3", "3 2 2", /line 6: found more entries than the 2/],
      ["a.mm", "3 2 3", "3 9999999999 3", /line 3: found 9999999999 words, and the limit is/],
      ["a.mm", "real", "complex", /line 1: found .* wanted .*real, integer or pattern/],
      ["a.mm", "general\n%\n3 2 3", "symmetric\n3 3 3", /line 5: found entries on both sides of the diagonal/],
      ["a.mtx", "3 2", "2 3", /words has 2 words, but the matrix has 3.*transpose/],
    ]
  ) await assertRefused(name, COUNTS[name].replace(from, to), message, { vocab });
  await assertRefused("a.jsonl", `${TEXTS["a.jsonl"]}{"text":`, /line 4 is not valid JSON/);
  await assertRefused("a.jsonl", `${TEXTS["a.jsonl"]}{"text":{"a":1}}`, /line 4: found an object as the text/);
  await assertRefused("a.mallet", "a b cat\nlonely\n", /line 2: found "lonely", wanted an id, a label and text/);
  await assertRefused("a.uci", COUNTS["a.uci"], /`delimiter` does not apply .* uci/, { delimiter: ";" });
  await assertRefused("a.txt", "cat dog", /`vocab` does not apply/, { vocab });
  await assertRefused("a.rtf", "{\\rtf1 cat}", /save it as .docx, PDF or plain text/);
  await assertRefused(
    "The body",
    zipOf({ "[Content_Types].xml": "<x/>" }),
    /office file that Kedge does not read; save it as .xlsx/,
  );
});

Deno.test("records may be strings, tokens or objects, and keep a long id's digits", async () => {
  const lines = ['"cat dog"', '["New York","mayor"]', '{"id":1234567890123456789,"text":null}', '{"tokens":["a","b"]}'];
  const wanted = [["1", "cat dog"], ["2", "New York mayor"], ["1234567890123456789", ""], ["4", "a b"]];
  assert.deepEqual(await documentsIn("a.jsonl", lines.join("\n")), wanted);
  assert.deepEqual(await documentsIn("a.jsonl", `[\n${lines.join(",\n")}\n]`), wanted);
  assert.deepEqual(await documentsIn("a.json", TEXTS["a.jsonl"]), await documentsIn("a.jsonl", TEXTS["a.jsonl"]));
  assert.deepEqual(await documentsIn("a.jsonl", '{"content":"cat dog","tokens":2}'), [["1", "cat dog", { tokens: 2 }]]);
  const { warnings } = await readInput(fileOf("a.jsonl", '{"text":"cat dog"}\n{"txt":"tax bank"}\n'));
  assert.match(warnings[0].message, /lacks the field "text" in 1 of its records, first on line 2/);
});

Deno.test("only a field's whole number that a double cannot hold becomes its digits", () => {
  const long = "1234567890123456789";
  const text = `{"a" :\n-${long} ,"b":[${long},{"c":${long}}],"d":"\\":${long},","e":${long}.5,"f":9007199254740991}`;
  assert.deepEqual(parseJson(text, "it", new ValueTally(HIGHEST_LIMITS)), {
    a: `-${long}`,
    b: [Number(long), { c: long }],
    d: `":${long},`,
    e: Number(long),
    f: Number.MAX_SAFE_INTEGER,
  });
});

Deno.test("a line's position is its number, and prose is not taken for another format", async () => {
  assert.deepEqual(await documentsIn("a.txt", "cat\n\ndog\n\n\n"), [["1", "cat"], ["2", ""], ["3", "dog"]]);
  for (
    const start of ["[urgent] printer jam", "3 cats, 2 dogs", "10 12:30 lunch", '"Yes," she said', "{name} wrote in"]
  ) {
    const { source } = await readInput(fileOf("Standard input", `${start}\nwell, no comment\nred, green\n`));
    assert.equal(source.format, "lines", start);
  }
  const book = range(200, (at) => at % 9 ? "word ".repeat(14) : "").join("\n");
  assert.equal((await readInput(fileOf("book.txt", book))).warnings[0].code, "wrapped-text");
});

Deno.test("a folder or a zip is a document a file, in the order of the paths", async () => {
  const files = {
    "z.TXT": "tax\nbank",
    "pets/b.md": "--- \ntitle: Hidden\n--- \n# Dog",
    "pets/a.txt.gz": gzipSync("cat"),
    "empty.txt": "",
    "logo.png": Uint8Array.of(0x89, 0),
    ".git/HEAD": "ref",
  };
  const wanted = [["empty.txt", ""], ["pets/a.txt.gz", "cat", { folder: "pets" }], ["pets/b.md", "# Dog", {
    folder: "pets",
  }], ["z.TXT", "tax\nbank"]];
  for (const input of [folderOf("notes", files), fileOf("notes.zip", zipOf(files))]) {
    const { request, warnings } = await readInput(input);
    assert.deepEqual(listed(request.documents), wanted);
    assert.match(warnings[0].message, /Passed over 1 file in notes.*"logo.png"/);
  }
  await assert.rejects(readInput(folderOf("x", { "a.png": "", "b.png": "" })), /x holds only "a.png", "b.png"/);
});

Deno.test("several files make one list of documents, but a matrix must be alone", async () => {
  const files = [
    fileOf("a.txt", "one\ntwo"),
    fileOf("a.csv", TEXTS["a.csv"]),
    fileOf("r.json", '{"documents":["last"]}'),
  ];
  assert.deepEqual(listed((await readInput(files)).request.documents).map(([id]) => id), ["a.txt", "a", "b", "4"]);
  await assert.rejects(
    readInput([...files, fileOf("a.uci", COUNTS["a.uci"])]),
    /a.uci holds a matrix, and is one of several/,
  );
});

Deno.test("a zip in the 64-bit format, as Python writes one to a pipe, reads", async () => {
  const zip = Deno.readFileSync(new URL("../../../fixtures/zip64.zip", import.meta.url));
  assert.deepEqual(await documentsIn("a.zip", zip), [["a.txt", "cat dog"], ["b.txt", "tax bank"]]);
});

Deno.test("a zip's names are read in the encoding that it gives", async () => {
  const zip = Buffer.from(zipOf({ "M?ller.txt": "cat", "Möller.txt": "dog" }));
  // In code page 437, which a name with no flag is in.
  for (let at; (at = zip.indexOf("M?ller")) >= 0;) zip[at + 1] = 0x81;
  assert.deepEqual(await documentsIn("a.zip", zip), [["Möller.txt", "dog"], ["Müller.txt", "cat"]]);
});

Deno.test("input past a limit is refused without being read to its end", async () => {
  const endless = (name, start, piece) => ({
    name,
    *stream() {
      yield bytesOf(start);
      for (const bytes = bytesOf(piece);;) yield bytes;
    },
  });
  const refused = (file, message, options) => assert.rejects(readInput(file, options), { code: "too-large", message });
  const letters = "a".repeat(2 ** 20);
  await refused(endless("a.txt", "cat\n", letters), /line 2: found more than the limit of 67108864 characters/);
  await refused(
    endless("a.csv", 'id,text\n1,"', letters),
    /line 2: found a row of more than the limit.*quote left open/,
  );
  await refused(endless("a.md", "", letters), /a.md holds more than the limit/);
  await refused(
    endless("a.jsonl.gz", "", gzipSync(`${" ".repeat(2 ** 22)}\n`)),
    /inflates to more than the limit of 250 times/,
  );
  await refused(
    fileOf("a.jsonl", `{"text":"[[[","a":${"[".repeat(100)}`),
    /line 1 is nested deeper than the limit of 100/,
  );
  const namedForever = endless("a.gz", Uint8Array.of(0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3), letters);
  await assert.rejects(readInput(namedForever), { code: "invalid-gzip" });
});

/** Cuts a file off, or changes, drops, repeats or inserts something in it. */
function mutate(random, bytes) {
  const pick = (count) => Math.floor(count * random());
  const [at, length] = [pick(bytes.length), 1 + pick(12)];
  const marks = [..."\n\r\t\"',;:.-%[]{}\\ 0", "99999999999", "1e999", "null", "id", "text", "\uFEFF"];
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
  return Buffer.concat(
    [
      [before],
      [before, Uint8Array.of(pick(256)), after.subarray(1)],
      [before, after.subarray(length)],
      [before, after.subarray(0, length), after],
      [before, bytesOf(marks[pick(marks.length)]), after],
    ][pick(5)],
  );
}

const clearError = (error) =>
  assert.ok(error instanceof KedgeError && !/undefined|\[object/.test(error.message), error);

const SAMPLES = {
  ...TEXTS,
  ...COUNTS,
  "b.csv": "Title\nname;note\nx;'cat; dog'\ny;tax bank\nz;'it''s a cat'\n",
  "q.csv": ",cat,tax,All\ncat,4,1.5,5.5\ntax,1.5,3,4.5\nAll,5.5,4.5,10\n",
  "q.mtx": `${BANNER} coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n`,
  "r.json": '{"documents":["cat dog",{"id":1,"text":"tax bank","metadata":{"a":[1]}},{"tokens":["a","b"]}],"topics":2}',
  "a.md": "---\na: b\n---\n<b>cat</b> [dog](x) 猫和狗",
  "a.zip": zipOf({ "a.mm": COUNTS["a.mm"], "a.mm.vocab": "3\n1\ttax\t2\n0\tcat\t1\n" }),
  "a.csv.gz": gzipSync(TEXTS["a.csv"]),
};

for (const [name, content] of Object.entries(SAMPLES)) {
  Deno.test(`${name}, cut off or changed, gives a result or a clear error`, () =>
    forAllOrRefused(
      [
        randoms,
        fc.constantFrom(name, name, "Standard input"),
        fc.constantFrom({}, {}, {}, { noHeader: true }, { matrix: "counts" }, { textColumn: "2" }),
      ],
      async (random, called, options) => {
        const bytes = range(1 + Math.floor(3 * random())).reduce((bytes) => mutate(random, bytes), bytesOf(content));
        try {
          const { request } = await readInput(fileOf(called, bytes, 7), options);
          const { topics } = await mine({ ...request, backend: "cpu" });
          assert.ok(topics.length > 0 && topics.every(({ prevalence }) => prevalence >= 0));
          return true;
        } catch (error) {
          clearError(error);
        }
      },
      400,
      4,
    ));
}

Deno.test("a vocabulary, cut off or changed, gives a result or a clear error", () =>
  forAllOrRefused(
    [randoms, fc.constantFrom("cat\ntax\n", "3\n1\ttax\t2\n0\tcat\t1\n")],
    (random, words) => {
      const vocab = fileOf("words", mutate(random, bytesOf(words)));
      return matrixIn("a.uci", COUNTS["a.uci"], { vocab }).then(
        ({ vocabulary }) => (assert.equal(new Set(vocabulary).size, 2), true),
        clearError,
      );
    },
    400,
    120,
  ));

Deno.test("a zip with a flipped bit gives the right texts or an error, never other texts", () =>
  forAllOrRefused(
    [randoms, fc.constantFrom(0, 6)],
    async (random, level) => {
      const texts = ["cat dog pet ".repeat(5), "tax bank loan"];
      const zip = zipOf({ "a.txt": texts[0], "b.txt": texts[1] }, level);
      zip[Math.floor(zip.length * random())] ^= 1 << Math.floor(8 * random());
      const input = await readInput(fileOf("a.zip", zip)).catch(clearError);
      // A name has no checksum, and a changed one may be passed over with a warning.
      if (input?.warnings.length === 0) {
        assert.deepEqual(
          input.request.documents.excerpts.toSorted(),
          texts.map((text) => text.trim()),
        );
      }
      return input?.warnings.length === 0;
    },
    1500,
    600,
  ));
