import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Tagger, tagger, takeTurns } from "../contenders.ts";
import { mean } from "../scores.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";
import { prepareText, takeMainTopics, type TextCorpus } from "../texts.ts";

interface Trial {
  agreement: number;
  /** The share of the scored documents that got no topic. */
  untagged: number;
  seconds: number;
}

/** From a file of raw text to each row's main topic, with each tool's own reading of the text. */
export async function compareOnText(setting: Setting): Promise<void> {
  const contenders = [
    ...setting.peers?.taggers ?? [],
    tagger("Kedge", []),
    tagger("Kedge, no cleaning or stemming", ["--no-clean", "--no-stem"]),
  ];
  if (setting.texts.length === 0) console.log("\nSkipping the section text: no corpus of raw text is chosen.");
  for (const corpus of setting.texts) {
    const absent = corpus.paths.find((path) => !existsSync(path));
    if (absent) console.log("%s", `\nSkipping the text of ${corpus.name}: found no ${absent}`);
    else await compareOn(corpus, contenders, setting);
  }
}

async function compareOn(corpus: TextCorpus, contenders: Tagger[], setting: Setting): Promise<void> {
  const [{ name }, { rounds, peers, scratch }] = [corpus, setting];
  const { csv, language, topics, texts, scored, agreement } = await prepareText(corpus, scratch, setting.topics);
  const out = join(scratch, "tagged.csv");
  const runs = await takeTurns(contenders, rounds, async (contender, seed): Promise<Trial> => {
    const { processMs } = await contender.run({ csv, language, topics, seed, out });
    const tags = await takeMainTopics(out);
    // The documents without a topic share the empty tag, and so form one more class.
    const classes = scored.map((document) => tags[document]);
    return {
      agreement: agreement(tags),
      untagged: classes.filter((tag) => tag === "").length / classes.length,
      seconds: processMs / 1000,
    };
  });

  const seconds = runs.map((own) => median(own.map((trial) => trial.seconds)));
  const note = language === "zh" && peers ? "; the other tools cannot split Chinese, and get character bigrams" : "";
  printTable(
    `${name} from text, ${topics} topics, ${scored.length} of ${texts.length} documents scored${note}`,
    ["", "agreement", "no topic", "seconds", "speed"],
    runs.map((own, row) => [
      contenders[row].name,
      mean(own.map(({ agreement }) => agreement)).toFixed(3),
      `${(100 * mean(own.map(({ untagged }) => untagged))).toFixed(1)}%`,
      seconds[row].toFixed(2),
      `${(seconds[0] / seconds[row]).toFixed(1)}×`,
    ]),
  );
}
