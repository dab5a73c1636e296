// What programs were able to use at the release b182be2. Each list may grow with a later release, and never shrink.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as kedge from "../../mod.ts";
import { STATUSES } from "../../routes/problem.ts";
import { readSettings } from "../../routes/settings.ts";
import { gpuTest } from "../support/backends.ts";
import { postJson, ROOT, runDeno, runInfer, runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { PETS_AND_MONEY, toUci, TWO_BLOCKS } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { localService, serviceTest } from "../support/service.ts";

const listed = (text) => text.trim().split(/\s+/);
const assertKept = (found, released) => assert.deepEqual(listed(released).filter((name) => !found.includes(name)), []);

/** Each path to a value, with the value's type. The items of an array share their paths. */
function fieldsOf(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (value === null || typeof value !== "object") return [`${path}:${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, own]) => fieldsOf(own, path ? `${path}.${key}` : key));
}

/** Spells out `a.{b:x c:y}` as `a.b:x a.c:y`. */
function expanded(text) {
  const shorter = text.replace(
    /([^\s{]+)\{([^{}]*)\}/g,
    (_, start, ends) => listed(ends).map((end) => start + end).join(" "),
  );
  return shorter === text ? text : expanded(shorter);
}

const TABLE = `id,text,date\n${
  sentences(seeded(1), 90).map((text, at) => `${at},${at ? text : ""},2024-0${at % 3 + 1}-15\n`).join("")
}`;

Deno.test("the library keeps its exports, and its types", () => {
  assertKept(Object.keys(kedge), "KedgeError formatSummary infer loadModel mine readInput readUci saveModel steps");
  assertKept(
    Object.keys(kedge.steps),
    `compact cooccurrence fullQr normalizeRows partialQr projectOntoSimplex recoverTopics solveByActiveSet solveByEg
    statistics toCorpus trim weighByIdf`,
  );
  const exportsOf = (path) =>
    Deno.readTextFileSync(join(ROOT, path)).match(/^export (?:type )?\{[^}]*/gm).join().match(/\w+/g);
  assertKept(
    exportsOf("mod.ts"),
    `Diagnostics DocumentInput DocumentTopics FitOptions Group Groups InferRequest InferResult InputFile InputFolder
    MatrixInput MineRequest MineResult MineSettings ReadOptions Scratch ScratchFile Seed Selection Source Topic TopicModel
    TypicalDocument Warning WeightedWord`,
  );
  assertKept(exportsOf("topics/steps.ts"), "Corpus DenseMatrix SparseMatrix");
});

Deno.test("the commands keep their flags", async () => {
  const reading = "input-format text-column id-column delimiter quote no-header encoding matrix vocab";
  const released = {
    mine: `${reading} example uci dir topics seeds by words method backend solver max-iterations anchor-qr tfidf min-tf
      min-tfidf min-df max-df max-vocab stopwords language no-phrases include threads json out doc-topics report save help`,
    infer: `${reading} model json out doc-topics help`,
    serve: "port host help",
  };
  for (const [command, flags] of Object.entries(released)) {
    // The help is printed from the table that the flags are parsed by.
    const { stdout } = await runDeno(["task", "-q", command, "--help"]);
    assertKept(stdout.match(/(?<=^ {2}--)\S+/gm), flags);
  }
});

serviceTest("the service keeps its routes, the fields and choices of its requests, and its codes", async () => {
  using service = localService({ KEDGE_WORKERS: 1 });
  for (const path of ["/", "/health", "/metrics", "/openapi.json"]) {
    assert.equal((await service.request(path)).status, 200, path);
  }
  const post = async (path, body) => await (await service.request(path, postJson(body))).json();
  const { model } = await post("/v1/topics", { documents: PETS_AND_MONEY, include: ["model"], backend: "cpu" });
  assert.equal((await post("/v1/infer", { model, documents: ["cat"] })).documents.length, 1);

  const { paths, components: { schemas } } = await (await service.request("/openapi.json")).json();
  const options = `topics seeds by words method backend solver maxIterations anchorQr tfidf minTf minTfidf minDf maxDf
    maxVocab stopwords language noPhrases include`;
  const reading = "inputFormat matrix textColumn idColumn delimiter quote noHeader encoding";
  assertKept(Object.keys(schemas.TopicsRequest.properties), `cooccurrence counts documents vocabulary ids ${options}`);
  assertKept(Object.keys(schemas.InferRequest.properties), "model counts documents vocabulary ids");
  const { parameters } = paths["/v1/topics"].post;
  assertKept(parameters.map(({ name }) => name), `${options} ${reading}`);
  assertKept(paths["/v1/infer"].post.parameters.map(({ name }) => name), reading);
  assertKept(
    parameters.flatMap(({ name, schema }) => (schema.items ?? schema).enum?.map((choice) => `${name}=${choice}`) ?? []),
    expanded(`method={refined classic} backend={auto gpu cpu} solver={auto eg active-set} anchorQr={partial full}
      include={matrix documents model} inputFormat={csv json jsonl lines mallet text uci ldac mm}
      matrix={counts cooccurrence}`),
  );
  assertKept(
    Object.entries(STATUSES).map(([code, status]) => `${status}:${code}`),
    expanded(`400:invalid-{gzip zip encoding json uci ldac mm csv mallet model request option} 401:unauthorized
      404:not-found 405:wrong-method 408:slow-body 413:too-large 415:{unknown-format unsupported-type unsupported-encoding}
      422:{ambiguous-input newer-model invalid-matrix invalid-counts invalid-vocabulary not-enough-data too-many-topics
      gpu-unavailable} 499:client-left 500:internal-error 503:{backend-failed busy deadline-passed worker-failed shutting-down}`),
  );
  assertKept(
    fieldsOf(await post("/v1/topics", {})),
    "type:string title:string status:number code:string detail:string",
  );
  assertKept(
    fieldsOf(await (await service.request("/health")).json()).map((field) => field.split(":")[0]),
    expanded(
      `status backend limits.{words wordsBeforeTrimming tokens documents nonZeros streamedNonZeros topics seedLength
      wordsTimesTopics fullQrWords documentShares lineLength wholeFileLength columns nesting inflatedBytes inflationRatio
      inflatedFreely zipBytes values memoryBytes work instanceBytes bodyBytes modelBytes heldBytes workers queue deadlineMs}`,
    ),
  );
  assertKept(
    (await (await service.request("/metrics")).text()).match(/(?<=^# TYPE )\S+/gm),
    expanded(`kedge_{requests_total request_duration_seconds jobs_running jobs_queued held_bytes workers_replaced_total}
      process_resident_memory_bytes`),
  );
});

Deno.test("the service keeps its settings", () => {
  const read = [];
  readSettings((name) => void read.push(name), 2);
  assertKept(
    read,
    expanded(
      `KEDGE_{MEMORY_MB WORKERS TOKEN CORS_ORIGINS QUEUE DEADLINE_MS MAX_{BODY_BYTES INFLATED_BYTES NESTING VALUES
      DOCUMENTS WORDS WORDS_BEFORE_TRIMMING COLUMNS NON_ZEROS TOPICS WORK FIT_BYTES}}`,
    ),
  );
});

Deno.test("results, models and the CSV of documents keep their fields", async () => {
  using folder = tempFolder({ "a.csv": TABLE, "seeds.txt": "pets: cat" });
  const run = async (command, line) => JSON.parse((await command(line.split(" "), { cwd: folder.path })).stdout);
  const result = await run(
    runMine,
    "a.csv --topics auto --seeds seeds.txt --by date --include matrix,documents,model --json --save m --doc-topics d.csv",
  );
  const common = `documents[].{id:string topics[]:number topics:null skipped:string metadata.date:string}`;
  const size = "documents:number words:number nonZeros:number";
  assertKept(
    fieldsOf(result),
    expanded(`${common} vocabulary[]:string topicWord[][]:number model:string warnings[].{code:string message:string}
      topics[].{id:number label:string seeds[]:string anchor:string anchorScore:number prevalence:number coherence:number
        words[].{word:string weight:number} distinctiveWords[].{word:string weight:number}
        typicalDocuments[].{id:string share:number excerpt:string metadata.date:string}}
      selection.{topics:number reason:string curve[].{topics:number eigenvalue:number heldOut:number}}
      groups.{column:string period:string level:number leftOut:number
        values[].{value:string start:string end:string documents:number shares[]:number low[]:number high[]:number}}
      diagnostics.{method:string backend:string solver:string converged:boolean iterations:number passes:number
        finishedByActiveSet:number maxSimplexError:number maxGap:number ${size} beforeTrimming.{${size}}
        input.{format:string files:number textColumn:string idColumn:string delimiter:string}
        text.{language:string stopwords:string phrases:number cutDocuments:number}
        timingsMs.{read:number trim:number selection:number backend:number cooccurrence:number embedding:number
          anchors:number weights:number refinement:number topics:number documents:number fit:number total:number}}`),
  );
  assertKept(fieldsOf(await run(runInfer, "--model m a.csv --json")), expanded(common));
  assertKept(
    fieldsOf(kedge.loadModel(result.model)),
    expanded(`method:string labels[]:string prevalence[]:number prior[]:number vocabulary[]:string weights.0:number
      text.{languages[]:string stopwords[]:string phrases[][][]:string}`),
  );
  // A new column goes after these, since a program may read them by position.
  assert.match(folder.read("d.csv"), /^id,topic_0,topic_1,topic_2,main_topic,main_label,skipped,date[,\n]/);

  const matrix = [new File([toUci(TWO_BLOCKS)], "a.uci"), new File(["a\nb\nc\nd"], "a.uci.vocab")];
  assertKept(fieldsOf(await kedge.readInput(matrix)), "source.vocabulary:string request.counts.shape[]:number");
});

gpuTest("a result on gpu keeps the name of its adapter", async () => {
  assertKept(fieldsOf(await kedge.mine({ documents: PETS_AND_MONEY, backend: "gpu" })), "diagnostics.adapter:string");
});
