import { caseKey, fold } from "../../corpus/text/folding.ts";
import { html } from "./dom.ts";
import type { State } from "./state.ts";

const SUGGESTIONS = 8;

/** A box that follows a word across the topics. While it is typed, the commonest word that starts so stands in. */
export function searchBox(state: State): HTMLElement {
  const { vocabulary, overall } = state.model;
  const input = html("input", {
    type: "search",
    placeholder: "Find a word",
    "aria-label": "Find a word",
    list: "known",
    autocomplete: "off",
  });
  const suggestions = html("datalist", { id: "known" });
  const status = html("span", { role: "status" });
  let known: { word: number; key: string }[] | undefined;

  input.oninput = () => {
    known ??= vocabulary.flatMap((spelling, word) =>
      (state.forms.get(spelling) ?? [spelling]).map((form) => ({ word, key: caseKey(fold(form)) }))
    )
      .filter(({ word }) => overall[word] > 0).sort((a, b) => overall[b.word] - overall[a.word]);
    const wanted = caseKey(fold(input.value.trim()));
    const matches = wanted === ""
      ? []
      : known.filter(({ key }) => key.startsWith(wanted) || key.includes(` ${wanted}`));
    suggestions.replaceChildren(
      ...[...new Set(matches.map(({ word }) => word))].slice(0, SUGGESTIONS).map((word) =>
        html("option", { value: vocabulary[word] })
      ),
    );
    const word = (matches.find(({ key }) => key === wanted) ?? matches[0])?.word;
    state.set("word", word);
    status.textContent = wanted !== "" && word === undefined ? "In no topic" : "";
  };
  state.on(["word"], () => {
    status.textContent = "";
    if (document.activeElement !== input) input.value = vocabulary[state.word!] ?? "";
  });
  return html("search", {}, input, suggestions, status);
}
