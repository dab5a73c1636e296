// Answers computed apart from Kedge, with NumPy and SciPy, on UCI's KOS corpus. Neither is part of this repository.
import assert from "node:assert/strict";
import { join } from "node:path";
import { formatSummary, mine, readUci } from "../../mod.ts";
import { gpuTest } from "../support/backends.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { assertClose } from "../support/numbers.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const CASES = {
  "kos-100": [],
  "kos-trimmed-20": ["--topics", "20", "--min-tf", "100", "--min-tfidf", "300"],
};

async function assertAgrees(name, flags, { scoreBound, weightBound }) {
  const oracle = JSON.parse(Deno.readTextFileSync(join(SHARED, "oracle", `${name}.json`)));
  using folder = tempFolder();
  const args = [
    "--uci",
    "kos",
    "--dir",
    join(SHARED, "corpora"),
    "--json",
    "--include",
    "matrix",
    ...CASES[name],
    ...flags,
  ];
  const { code, stdout, stderr } = await runMine(args, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  const { topics, vocabulary, topicWord, diagnostics } = JSON.parse(stdout);
  assert.equal(folder.read("topics_kos.txt"), formatSummary(topics));
  assert.deepEqual([diagnostics.words, diagnostics.nonZeros], [oracle.words, oracle.nonZeros]);
  assert.deepEqual([diagnostics.converged, diagnostics.finishedByActiveSet], [true, 0]);
  assert.deepEqual(topics.map(({ anchor }) => anchor), oracle.topics.map(({ anchor }) => anchor));
  oracle.topics.forEach(({ anchor, anchorScore, prevalence, words }, id) => {
    assertClose(topics[id].anchorScore, anchorScore, scoreBound * anchorScore, `score of ${anchor}`);
    assertClose(topics[id].prevalence, prevalence, weightBound(prevalence), `prevalence of ${anchor}`);
    words.forEach(({ word, weight }, rank) => {
      assertClose(topicWord[id][vocabulary.indexOf(word)], weight, weightBound(weight), `${word} in ${anchor}`);
      assertClose(topics[id].words[rank].weight, weight, weightBound(weight), `rank ${rank} in ${anchor}`);
    });
  });
  return diagnostics;
}

const DOUBLE = { scoreBound: 1e-6, weightBound: (weight) => 1e-6 * weight };
const SINGLE = { scoreBound: 1e-3, weightBound: (weight) => 1e-4 + 0.01 * weight };

for (const name of Object.keys(CASES)) {
  for (const solver of ["active-set", "eg"]) {
    const check = (backend, bounds) => async () => {
      const diagnostics = await assertAgrees(name, ["--backend", backend, "--solver", solver], bounds);
      assert.deepEqual([diagnostics.backend, diagnostics.solver], [backend, solver]);
    };
    Deno.test(`${name} agrees with the oracle on cpu with ${solver}${note}`, { ignore }, check("cpu", DOUBLE));
    gpuTest(`${name} agrees with the oracle on gpu with ${solver}${note}`, check("gpu", SINGLE), ignore);
  }
}

Deno.test(`kos-trimmed-20 agrees with the oracle through the full QR${note}`, { ignore }, async () => {
  await assertAgrees("kos-trimmed-20", ["--anchor-qr", "full", "--backend", "cpu"], DOUBLE);
});

Deno.test(`tf-idf comes ahead of trimming, which then keeps 4,190 words of KOS${note}`, { ignore }, async () => {
  const [docword, vocab] = ["docword.kos.txt.gz", "vocab.kos.txt"].map((name) =>
    Deno.readFileSync(join(SHARED, "corpora/uci", name))
  );
  const { diagnostics } = await mine({
    ...readUci(docword, vocab),
    method: "classic",
    tfidf: true,
    minTf: 100,
    minTfidf: 300,
    backend: "cpu",
  });
  assert.deepEqual([diagnostics.beforeTrimming.words, diagnostics.words, diagnostics.converged], [6906, 4190, true]);
});
