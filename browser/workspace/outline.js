// The list of exercises and questions, with the state of each.

import { setText } from "./dom.js";
import { cellOf } from "./results.js";

export function attachOutline(outline, draft, results) {
  const wide = matchMedia("(min-width: 66rem)");
  const details = outline.querySelector("details");
  const fit = () => {
    details.open = wide.matches;
  };
  wide.addEventListener("change", fit);
  fit();

  function stateOfExercise(name) {
    const verdict = results.verdictOf(name);
    if (verdict?.isStale) return ["info", "Changed since its check"];
    if (verdict) return [verdict.tone, verdict.verdict];
    const key = cellOf(name)?.dataset.key;
    const isChanged = key && draft.text(key) !== draft.starter(key);
    return isChanged ? ["info", "Not checked"] : ["idle", "Not started"];
  }

  function stateOfQuestion(name) {
    const key = `answer:${name}`;
    const isTyped = draft.text(key)?.trim() && draft.text(key) !== draft.starter(key);
    const isAnswered = isTyped || draft.state.pages[name]?.length;
    return isAnswered ? ["answered", "Answered"] : ["idle", "Not answered"];
  }

  results.onChange(() => {
    for (const item of outline.querySelectorAll("li[data-name]")) {
      const { kind, name } = item.dataset;
      const [tone, words] = kind === "question" ? stateOfQuestion(name) : stateOfExercise(name);
      item.className = tone;
      setText(item.querySelector(".state"), words);
    }
  });
}
