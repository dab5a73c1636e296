// Topics on real corpora, judged by a scorer written apart from Kedge, against MALLET's published scores.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { asInput, readCorpus, trainingPart } from "../../bench/corpora.ts";
import { fitAndScore } from "../../bench/in_process.ts";
import { score } from "../../bench/scores.ts";
import { cutVocabulary, rowsOf } from "../../bench/sections/matrix.ts";
import { mine, steps } from "../../mod.ts";
import { gpuTest } from "../support/backends.ts";
import { assertClose, dense } from "../support/numbers.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const MALLET = {
  kos: { topics: 30, npmi: 0.204, diversity: 0.6, perplexity: 1554 },
  ap: { topics: 50, npmi: 0.246, diversity: 0.68, perplexity: 2440 },
  bbc: { topics: 20, npmi: 0.263, diversity: 0.76, perplexity: 1901, agreement: 0.57 },
  snippets: { topics: 20, npmi: -0.038, diversity: 0.84, perplexity: 670, agreement: 0.436 },
  gnews: { topics: 100, npmi: 0.06, diversity: 0.66, perplexity: 390, agreement: 0.853 },
};

const corpusOf = (name) => readCorpus({ name, path: join(SHARED, "corpora/uci", `docword.${name}.txt.gz`) });

async function fitAndJudge(name, backend) {
  const judge = await import(pathToFileURL(join(SHARED, "score.mjs")).href), corpus = corpusOf(name);
  const input = { counts: asInput(trainingPart(corpus.counts)), vocabulary: judge.load(name).words };
  const result = await mine({ ...input, topics: MALLET[name].topics, backend, include: ["matrix"] });
  return { corpus, result, scores: judge.score(name, result) };
}

for (const [name, peer] of Object.entries(MALLET)) {
  Deno.test(`on ${name}, the default scores as well as MALLET${note}`, { ignore }, async () => {
    const { corpus, result, scores } = await fitAndJudge(name, "cpu"), found = JSON.stringify(scores);
    assert.ok(scores.npmi >= peer.npmi && scores.diversity >= 0.95 * peer.diversity, found);
    assert.ok(scores.perplexity <= peer.perplexity && (scores.agreement ?? 0) >= (peer.agreement ?? 0), found);
    for (const [kind, value] of Object.entries(score(corpus, dense(result.topicWord)))) {
      assertClose(value ?? 0, scores[kind] ?? 0, 1e-8, `the benchmark's ${kind}`);
    }
  });
}

Deno.test(
  `from a matrix of ap alone, refined has twice classic's coherence and diversity${note}`,
  { ignore },
  async () => {
    const corpus = cutVocabulary(corpusOf("ap"));
    const request = { cooccurrence: rowsOf(steps.cooccurrence(trainingPart(corpus.counts))), topics: 30 };
    const [refined, classic] = [
      await fitAndScore(corpus, request),
      await fitAndScore(corpus, { ...request, method: "classic" }),
    ];
    assert.ok(
      refined.npmi >= 2 * classic.npmi && refined.diversity >= 2 * classic.diversity,
      JSON.stringify([refined, classic]),
    );
  },
);

gpuTest(`on snippets, gpu scores as cpu does${note}`, async () => {
  const [{ scores: gpu }, { scores: cpu }] = [
    await fitAndJudge("snippets", "gpu"),
    await fitAndJudge("snippets", "cpu"),
  ];
  assertClose(gpu.npmi, cpu.npmi, 0.01, "NPMI");
  assertClose(gpu.perplexity / cpu.perplexity, 1, 0.01, "perplexity");
}, ignore);
