// What is asked of the library on every runtime. It is plain JavaScript, and imports nothing.

/**
 * A fit gives the same result when its Workers fail to start. So after posting each task, this class holds the caller
 * back for a moment, until a Worker has been seen to claim rows of one.
 */
export function watched(Worker, seen) {
  return class extends Worker {
    postMessage(message) {
      super.postMessage(message);
      const until = Date.now() + 200;
      while (message.counters && !seen.helped && Date.now() < until) {
        seen.helped = Atomics.load(message.counters, 0) > 0;
      }
    }
  };
}

const outline = ({ topics }) => topics.map(({ name, words }) => [name, ...words.slice(0, 10).map(({ word }) => word)]);

export const SAMPLES = ["tickets.xlsx", "codecs.zip", "parts.zip", "pdf.zip", "docx.zip", "html.zip", "tickets.mbox"];

/** `files` has the bytes of each input by its name. */
export async function exercise({ infer, loadModel, mine, readInput, saveModel }, files) {
  const read = async (name) => (await readInput({ name, stream: () => [files[name]] })).request;
  const options = { ...await read("large.csv.gz"), topics: 24, backend: "cpu" };
  const result = await mine({ ...options, by: "month", include: ["model", "matrix"] }, { threads: 2 });
  const alone = await mine({ ...options, include: ["model"] }, { threads: 1 });
  const model = loadModel(saveModel(loadModel(result.model)));
  const { documents } = await infer({ model, ...await read("new.zip") });

  const samples = [];
  for (const name of [...SAMPLES, "mixed.zip"]) {
    const { excerpts, metadata } = (await readInput(new File([files[name]], name))).request.documents;
    samples.push(excerpts.map((text, at) => [text, metadata[at] ?? {}]));
  }
  const damaged = await readInput(new File([files["damaged.pdf"]], "a.pdf"))
    .then(({ warnings }) => warnings[0]?.message, ({ message }) => message);

  const controller = new AbortController();
  const stopped = await mine({ ...options, topics: 100 }, {
    signal: controller.signal,
    onProgress: ({ phase }) => phase === "subspace" && setTimeout(() => controller.abort("stopped")),
  }).then(() => "finished", (reason) => reason);
  return {
    exact: {
      topics: outline(result),
      classic: outline(await mine({ ...options, method: "classic" })),
      chinese: outline(await mine({ documents: ["猫和狗是宠物", "银行的贷款和利率"], topics: 2 })),
      chosen: (await mine({ ...options, topics: "auto", seeds: [{ words: [result.topics[0].anchor] }] })).topics.length,
      months: result.groupings[0].values.map(({ value }) => value),
      ids: documents.map(({ id }) => id),
      isSameOnOneThread: alone.model === result.model,
      stopped,
      samples,
      damaged,
      refusal: await mine({ documents: [] }).catch(({ code }) => code),
    },
    close: [
      result.topicWord,
      documents.map(({ topics }) => topics),
      result.groupings[0].values.map(({ high }) => high),
    ],
  };
}
