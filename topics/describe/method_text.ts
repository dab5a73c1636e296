// A paragraph of method, for a researcher to paste.
import { plural } from "../../core/errors.ts";
import type { Accuracy, Analyses, Diagnostics, NoTopic, Selection } from "../result.ts";
import { setAsidePhrase } from "./set_aside_text.ts";

/** Any result. That of `infer` has no method of its own, and an old one has no version. */
export interface Accounted extends Analyses {
  topics: { documents?: number; stability?: number }[];
  diagnostics?: Partial<Diagnostics>;
  selection?: Selection;
  noTopic?: NoTopic;
  accuracy?: Accuracy;
  changes?: object;
  lessons?: { rows: number };
}

const WORKS = {
  "Arora et al., 2013":
    "Arora, S., Ge, R., Halpern, Y., Mimno, D., Moitra, A., Sontag, D., Wu, Y., & Zhu, M. (2013). A practical algorithm " +
    "for topic modeling with provable guarantees. Proceedings of the 30th International Conference on Machine Learning, 280–288.",
  "Korn & Graubard, 1998":
    "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for proportions with small expected number of positive " +
    "counts estimated from survey data. Survey Methodology, 24(2), 193–201.",
  "Kulldorff, 1997":
    "Kulldorff, M. (1997). A spatial scan statistic. Communications in Statistics: Theory and Methods, 26(6), 1481–1496.",
  "Liang & Zeger, 1986":
    "Liang, K.-Y., & Zeger, S. L. (1986). Longitudinal data analysis using generalized linear models. Biometrika, 73(1), 13–22.",
  "Rubin, 1981": "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics, 9(1), 130–134.",
};

const inWords = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** How a result came about, and the works that the paragraph cites. It quotes no document. */
export function describeMethod(result: Accounted): { paragraph: string; references: string[] } {
  const { topics, diagnostics = {}, selection, noTopic, accuracy, changes, lessons, groupings = [], effects } = result;
  const { version, settings: { where, unit, ...settings } = {}, method, documents, words, text, meaning, input } =
    diagnostics;
  const cited = new Set<keyof typeof WORKS>();
  const cite = (work: keyof typeof WORKS): string => (cited.add(work), `(${work})`);
  const [kedge, count] = [`Kedge${version ? ` ${version}` : ""}`, plural(topics.length, "topic")];
  const anchors = `the anchor-word method ${cite("Arora et al., 2013")}`;
  const size = `${
    typeof documents === "number"
      ? plural(documents, text?.cutDocuments ? "passage" : "document")
      : "a co-occurrence matrix"
  } and ${plural(words ?? 0, "word")}`;
  const tagged = topics.reduce((total, { documents = 0 }) => total + documents, 0);
  const given = Object.entries(settings).map(([name, value]) =>
    `${name} = ${value}${["seeds", "stopwords", "keep"].includes(name) ? " of our own" : ""}`
  );
  const stopLists = {
    language: `Stop words (${text?.language}) were left out`,
    own: "Our own stop words were left out",
    both: `Stop words (${text?.language}, and our own) were left out`,
    none: "No stop words were left out",
  };
  const sentences = [
    !method
      ? `We tagged the documents with ${kedge}, by a saved model of ${count} from ${anchors}`
      : changes || lessons
      ? `We ${
        lessons ? `taught ${plural(lessons.rows, "label")} to` : `added ${plural(documents ?? 0, "document")} to`
      } a saved model from ${anchors} with ${kedge}, which left it with ${count}`
      : `We found ${count} in ${size} with ${kedge}, by ${anchors}${
        method === "refined" ? ", after which the topics were refined against the word counts" : ""
      }`,
    selection && "The number of topics was chosen from the spectrum of the words' co-occurrence",
    meaning &&
    `Topics also followed the texts' meaning, by vectors ${
      meaning.encoder ? `from the encoder ${meaning.encoder}` : "of our own"
    }`,
    input?.textColumn && `The text came from the column "${input.textColumn}"`,
    where && `Only the rows with ${inWords([where].flat().map(String))} were used`,
    method &&
    (given.length > 0
      ? `The settings were the defaults, except for ${inWords(given)}`
      : "All settings were the defaults"),
    text && `${stopLists[text.stopwords]}, and ${plural(text.phrases, "frequent phrase")} counted as single words`,
    text?.setAside.length && `Cleaning set aside ${inWords(text.setAside.map(setAsidePhrase))}`,
    noTopic &&
    `Of the documents with text, ${tagged} were given a main topic and ${noTopic.documents} (${
      percent(noTopic.share)
    }) fitted none`,
    accuracy &&
    `In ${plural(accuracy.rows, "checked row")}, ${percent(accuracy.value)} of the tags were right (95% interval ${
      percent(accuracy.low)
    } to ${percent(accuracy.high)})`,
    groupings.length > 0 &&
    `We counted main topics by ${
      inWords(groupings.map(({ column, period }) => period ? `${column} (for each ${period})` : column))
    }, and gave mean shares 95% intervals by the Bayesian bootstrap ${cite("Rubin, 1981")}, with ${
      unit ? `the rows of each ${unit}` : "the copies of a text"
    } as one cluster ${cite("Korn & Graubard, 1998")}`,
    (effects?.length || groupings.some(({ trends }) => trends?.length)) &&
    `Trends and effects are least-squares coefficients of the shares, with clustered standard errors ${
      cite("Liang & Zeger, 1986")
    }`,
    groupings.some(({ spikes }) => spikes) &&
    `Spikes and steps were found by a likelihood-ratio scan ${
      cite("Kulldorff, 1997")
    } of a binomial model of the counts, which allows for a weekly rhythm and for overdispersion`,
    groupings.length > 0 &&
    "Findings were corrected for their number by Bonferroni's rule, at 5% in all, and take the topics as given",
  ];
  return {
    paragraph: `${sentences.filter(Boolean).join(". ")}.`,
    references: [...cited].sort().map((work) => WORKS[work]),
  };
}
