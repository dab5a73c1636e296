import { fold, spellingKey } from "../../corpus/text/folding.ts";
import { html } from "./dom.ts";
import type { State } from "./state.ts";

const SUGGESTIONS = 8;

/** As text is read: in any case, and without the marks around it, the possessive and the hyphens. */
function keyOf(text: string): string {
  const words = fold(text).split(/\s+/).map((word) =>
    word.replace(/^[\p{Ps}\p{Pi}"']+|(?:'s)?[\p{Pe}\p{Pf}"'.,;:!?。]*$/gu, "")
  );
  return words.filter(Boolean).map(spellingKey).join(" ");
}

/** A box that follows a word across the topics. While it is typed, the commonest word that starts so stands in. */
export function searchBox(state: State, reveal: () => void): HTMLElement {
  const { vocabulary, overall, stopwords } = state.model;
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
      (state.forms.get(spelling) ?? [spelling]).map((form) => ({ word, key: keyOf(form) }))
    )
      .filter(({ word }) => overall[word] > 0).sort((a, b) => overall[b.word] - overall[a.word]);
    const wanted = keyOf(input.value);
    const spaced = keyOf(input.value.replaceAll("-", " "));
    const matches = wanted === ""
      ? []
      : known.filter(({ key }) => key.startsWith(wanted) || key.includes(` ${wanted}`) || key === spaced);
    const offered = [...new Set(matches.map(({ word }) => word))].slice(0, SUGGESTIONS);
    suggestions.replaceChildren(...offered.map((word) => html("option", { value: vocabulary[word] })));
    const exact = matches.find(({ key }) => key === wanted || key === spaced);
    const isStopped = !exact && stopwords.some((word) => keyOf(word) === wanted);
    const word = isStopped
      ? undefined
      : (exact ?? matches.find(({ key }) => ` ${key} `.includes(` ${wanted} `)) ?? matches[0])?.word;
    state.set("word", word);
    status.textContent = wanted === "" || exact
      ? ""
      : isStopped
      ? `“${wanted}” is a stop word: too common to tell topics apart, so it was left out`
      : word === undefined
      ? `In no topic: the documents lack it, or it is a number, too rare or in nearly all of them`
      : `Showing “${vocabulary[word]}”`;
  };
  input.onchange = () => state.word !== undefined && reveal();
  state.on(["word"], () => {
    status.textContent = "";
    if (document.activeElement !== input) input.value = vocabulary[state.word!] ?? "";
  });
  return html("search", {}, input, suggestions, status);
}
