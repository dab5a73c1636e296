// One topic: its name, its words and its documents.
import { formatStability, isShaky, SHAKY_MEANING } from "../../topics/ask/shaky.ts";
import { documentCard } from "./document_card.ts";
import { button, counted, html, percent, styled, tinted } from "./dom.ts";
import { pictureButtons } from "./pictures.ts";
import { type Read, topicGroups } from "./plots/groups.ts";
import type { State } from "./state.ts";
import { term } from "./terms.ts";

const BARS = 20;
const SHOWN_FORMS = 6;

export interface DetailActions {
  /** By label, what can be done to the chosen topic. */
  changes?: Record<string, (() => void) | false>;
  readAll?(): void;
  read?: Read;
  /** Brings into view where the chosen word is used. */
  revealWord(): void;
}

export function topicDetail(state: State, { changes = {}, readAll, read, revealWord }: DetailActions): HTMLElement {
  const badge = html("span", { class: "badge" });
  const name = html("input", {
    class: "name",
    "aria-label": "Topic name",
    maxlength: 200,
    dir: "auto",
    spellcheck: "false",
  });
  const facts = html("p", { class: "facts" });
  const clash = html("p", { class: "caution", role: "status" });
  // A name that is refused must not leave behind the part of it that was typed before.
  let before = { topic: 0, shown: "", given: "", isTyped: false };
  name.onfocus = startRenaming;
  name.oninput = () => {
    const typed = name.value.replace(/\p{Cc}/gu, " ");
    const isTaken = state.isTaken(typed, [before.topic]);
    clash.textContent = isTaken ? "Another topic has this name." : "";
    state.rename(isTaken ? before.given : typed, before.topic);
    state.onRenamed?.(before.topic, before.shown, before.isTyped);
    before.isTyped = true;
  };
  name.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && endRenaming());
  name.onblur = endRenaming;
  function startRenaming(): void {
    const { topic, names, givenNames } = state;
    before = { topic, shown: names[topic], given: givenNames[topic] ?? "", isTyped: false };
  }
  function endRenaming(): void {
    [name.value, clash.textContent] = [state.names[state.topic], ""];
    startRenaming();
  }
  const hint = html("span", { class: "hint", "aria-hidden": "true" }, "Rename");
  const seeds = html("p", { class: "also seeds" });
  const shaky = html("p", { class: "caution" }, SHAKY_MEANING);
  const actions = html(
    "div",
    { class: "buttons" },
    ...Object.entries(changes).map(([label, change]) => change && button(label, change)),
  );
  const panel = html(
    "section",
    { class: "detail card", "aria-label": "The chosen topic", tabindex: -1 },
    html("header", {}, html("label", {}, badge, name, hint), clash, facts, shaky, seeds, actions),
    ...topicGroups(state, read),
    html("div", { class: "columns" }, wordBars(state, revealWord), documentList(state, readAll)),
  );
  state.on(["topic"], () => {
    const topic = state.result.topics[state.topic];
    const { id, prevalence, documents, coherence, stability, anchor, seeds: words = [] } = topic;
    tinted(panel, id);
    badge.textContent = String(id);
    name.value = state.names[id];
    const figures = [
      [`${percent(prevalence)} of the text`],
      documents !== undefined && [`main topic of ${counted(documents, "document")}`],
      coherence !== null && [term("coherence"), ` ${coherence.toFixed(2)}`],
      stability !== undefined && [term("stability"), ` ${formatStability(stability)}`],
      anchor !== "" && [term("anchor word"), " ", html("bdi", {}, `“${anchor}”`)],
    ].filter((figure) => figure !== false);
    facts.replaceChildren(...figures.flatMap((figure, at) => at > 0 ? [" · ", ...figure] : figure));
    shaky.hidden = !isShaky(topic);
    seeds.hidden = words.length === 0;
    seeds.replaceChildren(term("seeds", "Seeds"), ...words.map((word) => html("bdi", { class: "chip" }, word)));
  });
  return panel;
}

function wordBars(state: State, revealWord: () => void): HTMLElement {
  const { model } = state;
  const slider = html("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.05,
    value: state.distinctness,
    "aria-label": "From frequent to distinctive words",
  });
  slider.oninput = () => state.set("distinctness", slider.valueAsNumber);
  const list = html("ol", { class: "words" });
  let buttons = new Map<number, HTMLElement>();

  state.on(["topic", "distinctness"], () => {
    const ranked = model.rank(state.topic, state.distinctness, BARS);
    // A very common word would leave the topic's own bars too short to compare.
    const scale = Math.min(
      Math.max(...ranked.map(({ overall }) => overall)),
      1.6 * Math.max(...ranked.map(({ inTopic }) => inTopic)),
    );
    buttons = new Map(ranked.map(({ word, inTopic, overall }) => {
      const spelling = model.vocabulary[word];
      const title = `${state.forms.get(spelling)?.slice(0, SHOWN_FORMS).join(", ") ?? spelling}: ${
        percent(model.weight(word, state.topic))
      } of this topic, which has ${percent(inTopic / overall)} of its uses`;
      const follow = (): void => {
        state.set("word", state.word === word ? undefined : word);
        if (state.word !== undefined) revealWord();
      };
      const row = button(html("bdi", {}, spelling), follow, {
        title,
        "aria-label": title,
      });
      row.append(styled(html("i"), { part: inTopic / scale, whole: Math.min(overall / scale, 1) }));
      return [word, row];
    }));
    list.replaceChildren(...[...buttons.values()].map((row) => html("li", {}, row)));
  });
  state.on(
    ["topic", "distinctness", "word"],
    () => buttons.forEach((row, word) => row.ariaPressed = String(word === state.word)),
  );
  const legend = html(
    "p",
    { class: "legend" },
    html("i", { class: "own" }),
    "in this topic",
    html("i"),
    "in all topics",
  );
  const chart = html("div", {}, list, legend);
  return html(
    "div",
    {},
    html("header", {}, html("h2", {}, "Words"), pictureButtons(() => `Words of ${state.names[state.topic]}`, chart)),
    html("div", { class: "slider" }, "Frequent", slider, "Distinctive"),
    chart,
  );
}

function documentList(state: State, readAll?: () => void): HTMLElement | undefined {
  if (!state.result.topics[0].typicalDocuments) return undefined;
  const list = html("div", { class: "documents" });
  state.on(["topic"], () => {
    const { topic } = state;
    const cards = state.result.topics[topic].typicalDocuments!.map(({ excerpt: text, share, ...typical }, rank) =>
      documentCard(state, { ...typical, text }, { topic, share, isOpen: rank === 0 })
    );
    list.replaceChildren(
      ...cards.length > 0 ? cards : [html("p", { class: "facts" }, "No document is much about this topic.")],
    );
  });
  return html(
    "div",
    {},
    html(
      "header",
      {},
      html("h2", {}, "Typical documents"),
      readAll && button("Read all ↓", readAll, { class: "quiet" }),
    ),
    list,
  );
}
