// One topic: its name, its words and its documents.
import { UNSPACED } from "../../corpus/text/folding.ts";
import { formatStability, isShaky, SHAKY_MEANING } from "../../topics/analysis/shaky.ts";
import type { DocumentTopics, TypicalDocument } from "../../topics/result.ts";
import { button, counted, html, percent, styled, tinted } from "./dom.ts";
import { fitNote } from "./fit.ts";
import { topicGroups } from "./plots/groups.ts";
import type { State } from "./state.ts";
import type { Action } from "./steering/seed_dialog.ts";

const BARS = 20;
const SHOWN_FORMS = 6;
const HIGHLIGHTED = 80;

/** `edit` is absent where there is no service to refit. */
export function topicDetail(state: State, edit?: (action: Action) => void): HTMLElement {
  const badge = html("span", { class: "badge" });
  const name = html("input", {
    class: "name",
    "aria-label": "Topic name",
    maxlength: 80,
    dir: "auto",
    spellcheck: "false",
  });
  const facts = html("p", { class: "facts" });
  const clash = html("p", { class: "caution", role: "status" });
  // A name that is refused must not leave behind the part of it that was typed before.
  let before = "";
  name.onfocus = () => before = state.isRenamed(state.topic) ? name.value : "";
  name.oninput = () => {
    const typed = name.value.replace(/\p{Cc}/gu, " ");
    clash.textContent = state.isTaken(typed) ? "Another topic has this name." : "";
    state.rename(state.isTaken(typed) ? before : typed);
  };
  name.onblur = () => {
    name.value = state.names[state.topic];
    clash.textContent = "";
  };
  const hint = html("span", { class: "hint", "aria-hidden": "true" }, "Rename");
  const seeds = html("p", { class: "also seeds" });
  const shaky = html("p", { class: "caution" }, SHAKY_MEANING);
  const actions = edit && html(
    "div",
    { class: "buttons" },
    button("Edit seeds", () => edit("seeds")),
    state.names.length > 1 && button("Merge", () => edit("merge")),
  );
  const panel = html(
    "section",
    { class: "detail card", "aria-label": "The chosen topic", tabindex: -1 },
    html("header", {}, html("label", {}, badge, name, hint), clash, facts, shaky, seeds, actions),
    ...topicGroups(state),
    html("div", { class: "columns" }, wordBars(state), documentList(state)),
  );
  state.on(["topic"], () => {
    const topic = state.result.topics[state.topic];
    const { id, prevalence, documents, coherence, stability, anchor, seeds: words = [] } = topic;
    tinted(panel, id);
    badge.textContent = String(id);
    name.value = state.names[id];
    const figures = [
      `${percent(prevalence)} of the text`,
      documents !== undefined && `main topic of ${counted(documents, "document")}`,
      coherence !== null && `coherence ${coherence.toFixed(2)}`,
      stability !== undefined && `stability ${formatStability(stability)}`,
    ].filter(Boolean);
    facts.replaceChildren(figures.join(" · "), ...anchor ? [" · anchor word ", html("bdi", {}, `“${anchor}”`)] : []);
    shaky.hidden = !isShaky(topic);
    seeds.hidden = words.length === 0;
    seeds.replaceChildren("Seeds", ...words.map((word) => html("bdi", { class: "chip" }, word)));
  });
  return panel;
}

function wordBars(state: State): HTMLElement {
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
      const row = button(html("bdi", {}, spelling), () => state.set("word", state.word === word ? undefined : word), {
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
  return html(
    "div",
    {},
    html("h2", {}, "Words"),
    html("div", { class: "slider" }, "Frequent", slider, "Distinctive"),
    list,
    html("p", { class: "legend" }, html("i", { class: "own" }), "in this topic", html("i"), "in all topics"),
  );
}

function documentList(state: State): HTMLElement | undefined {
  if (!state.result.topics[0].typicalDocuments) return undefined;
  const list = html("div", { class: "documents" });
  const listed = new Map(state.result.documents?.map((document) => [document.id, document]));
  state.on(["topic"], () => {
    const pattern = wordPattern(state);
    const cards = state.result.topics[state.topic].typicalDocuments!.map((typical, rank) => {
      // Two documents may share an id.
      const found = listed.get(typical.id);
      const own = found?.topics?.[state.topic] === typical.share ? found : undefined;
      return documentCard(state, typical, pattern, own, rank === 0);
    });
    list.replaceChildren(
      ...cards.length > 0 ? cards : [html("p", { class: "facts" }, "No document is much about this topic.")],
    );
  });
  return html("div", {}, html("h2", {}, "Typical documents"), list);
}

function documentCard(
  state: State,
  typical: TypicalDocument,
  pattern: RegExp,
  listed: DocumentTopics | undefined,
  isOpen: boolean,
): HTMLElement {
  const { id, share, excerpt = "", metadata = {} } = typical;
  const text = excerpt.split(pattern).map((part, at) => at % 2 === 1 ? html("mark", {}, part) : part);
  const fields = Object.entries(metadata).slice(0, 12).flatMap(([key, value]) => [
    html("dt", {}, key),
    html("dd", { dir: "auto" }, (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 300)),
  ]);
  const others = [...listed?.topics?.entries() ?? []].filter(([topic, share]) => topic !== state.topic && share >= 0.05)
    .map(([topic, share]) =>
      tinted(
        button(`${state.names[topic]} ${percent(share)}`, () => state.set("topic", topic), { class: "chip" }),
        topic,
      )
    );
  return html(
    "details",
    { open: isOpen },
    html(
      "summary",
      {},
      html(
        "span",
        { class: "line" },
        html("bdi", {}, id),
        html("span", { class: "number" }, percent(share)),
        listed && fitNote(listed),
      ),
      excerpt !== "" && html("span", { class: "text", dir: "auto" }, ...text),
    ),
    fields.length > 0 && html("dl", {}, ...fields),
    others.length > 0 && html("p", { class: "also" }, "Also about", ...others),
  );
}

/** Finds the topic's own words in a text, in any case, and phrases before their parts. */
function wordPattern({ model, forms, topic }: State): RegExp {
  const words = model.rank(topic, 0.4, HIGHLIGHTED).map(({ word }) => model.vocabulary[word]).flatMap((word) =>
    forms.get(word) ?? word
  ).filter(Boolean);
  const choices = words.sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "[\\s-]+").replaceAll("'", "['’]"));
  // Scripts without spaces have no edges to their words.
  const spaced = `(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}])`;
  return new RegExp(`(?<!${spaced})(${choices.join("|") || "(?!)"})(?!${spaced})`, "iu");
}
