import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { KedgeError, readUci } from "../../../mod.ts";
import { entriesOf } from "../../support/numbers.ts";
import { randomCounts, toUci } from "../../support/planted.ts";
import { fc, forAllOrRefused, randoms, seeded } from "../../support/random.ts";

const bytes = (content) => typeof content === "string" ? new TextEncoder().encode(content) : content;

function read(docword, vocab) {
  const { counts: { shape, rows, cols, values }, vocabulary } = readUci(bytes(docword), bytes(vocab));
  return { counts: { shape, rows: [...rows], cols: [...cols], values: [...values] }, vocabulary };
}

const CLEAN = "2\n3\n3\n1 1 2\n1 3 10\n2 2 1\n";
const WANTED = {
  counts: { shape: [2, 3], rows: [0, 0, 1], cols: [0, 2, 1], values: [2, 10, 1] },
  vocabulary: ["cat", "new york", "été"],
};
const WORDS = "cat\nnew york\nété\n";

Deno.test("a UCI file reads the same however it was saved", () => {
  const savings = {
    clean: (text) => text,
    windows: (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    oldMac: (text) => text.replaceAll("\n", "\r"),
    noLastNewline: (text) => text.trimEnd(),
    blankLines: (text) => `\n${text.replaceAll("\n", "\n \n")}`,
    padded: (text) => text.replaceAll("\n", "  \n "),
    gzip: (text) => gzipSync(text),
    joinedGzips: (text) => Buffer.concat([gzipSync(text.slice(0, 9)), gzipSync(text.slice(9))]),
  };
  for (const [name, save] of Object.entries(savings)) assert.deepEqual(read(save(CLEAN), save(WORDS)), WANTED, name);
  for (
    const docword of [
      ...["\t", ",", ";", ", ", " \t "].map((separator) => CLEAN.replaceAll(" ", separator)),
      "2,,\n3,,\n3,,\n1,1,2\n,,\n1,3,10\n2,2,1\n",
      CLEAN.replace("1 1 2", "1 1 2.0").replace("10", "1e1"),
      CLEAN.replace(/\d+/g, '"$&"'),
      `# exported today\n${CLEAN}`,
    ]
  ) assert.deepEqual(read(docword, WORDS), WANTED, docword);
});

Deno.test("without a vocabulary, a word is its id", () => assert.deepEqual(read(CLEAN).vocabulary, ["1", "2", "3"]));

Deno.test("lines that straddle the pieces of a large gzip are read whole", () => {
  const counts = randomCounts(seeded(1), 1500, 300), text = toUci(counts).replaceAll("\n", "\r\n");
  assert.ok(gzipSync(text).length > 4 * 16384);
  assert.deepEqual(read(gzipSync(text)).counts, entriesOf(counts));
  const lines = text.split("\n").length;
  assert.throws(() => read(gzipSync(`${text}oops\r\n`)), new RegExp(`line ${lines}: found "oops"`));
});

Deno.test("a bad UCI file is refused, naming the line", () => {
  for (
    const [from, to, message] of [
      ["1 3 10", "1 0 10", /line 5: found the word id 0; ids start at 1/],
      ["1 3 10", "1 4 10", /line 5: found the word id 4; ids start at 1, and the header has 3 words/],
      ["2 2 1", "3 2 1", /line 6: found the document id 3/],
      ["1 3 10", "1 1.5 10", /line 5: found the word id 1.5/],
      ["10", "0.37", /line 5: found the count 0.37, wanted a whole number/],
      ["10", "-1", /line 5: found the count -1/],
      ["10", "NaN", /line 5: found "NaN", wanted a number/],
      ["10", "1,000", /line 5: found "1,000"/],
      ["1 3 10", "1 3,0", /line 5: found "3,0"/],
      ["1 3 10", "1 3", /line 5: found 2 numbers, wanted 3/],
      ["1 3 10", "1 3 10 1 1 1", /line 5: found 6 numbers/],
      ["3\n3\n", "3\n4\n", /line 3: the header gives 4 entries, but the file ends after 3/],
      ["3\n3\n", "3\n2\n", /line 6: found more entries than the 2 that the header gives on line 3/],
      ["2\n3\n3\n", "", /line 1: found 3 numbers, wanted the header's number of documents/],
      ["2\n3\n", "2\n99999999999\n", /line 2: found 99999999999 words, and the limit is/],
      ["10", "1".repeat(5000), /line 5: found over 4096 characters/],
      [CLEAN, "", /ends before its header's number of documents/],
    ]
  ) assert.throws(() => read(CLEAN.replace(from, to)), { name: "KedgeError", message });
  assert.throws(() => read(Buffer.from(CLEAN, "utf16le")), /zero byte.*`encoding`/);
});

Deno.test("a bad vocabulary is refused, naming the lines or both lengths", () => {
  assert.throws(() => read(CLEAN, "cat\n\ndog\ncat\n"), /"cat" twice, on lines 1 and 4/);
  assert.throws(() => read(CLEAN, "cat\ndog\n"), /has 2 words, but the matrix has 3/);
  assert.throws(() => read(CLEAN, Buffer.from(WORDS, "latin1")), /not valid UTF-8/);
});

Deno.test("a gzip that is cut anywhere is refused", () => {
  const whole = gzipSync(toUci(randomCounts(seeded(2), 10, 20)));
  for (let length = 2; length < whole.length; length++) {
    assert.throws(
      () => read(whole.subarray(0, length)),
      { code: "invalid-gzip", message: /cut off.*line \d+/ },
      `${length} bytes`,
    );
  }
});

Deno.test("a gzip with a flipped bit gives the right counts or an error, never other counts", () =>
  forAllOrRefused(
    [randoms, fc.constantFrom(0, 6)],
    (random, level) => {
      const counts = randomCounts(random, 10, 20), damaged = gzipSync(toUci(counts), { level });
      damaged[Math.floor(damaged.length * random())] ^= 1 << Math.floor(8 * random());
      try {
        assert.deepEqual(read(damaged).counts, entriesOf(counts));
        return true;
      } catch (error) {
        if (!(error instanceof KedgeError)) throw error;
      }
    },
    1000,
    10,
  ));
