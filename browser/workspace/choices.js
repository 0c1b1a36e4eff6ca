// The buttons of a multiple choice. They read and write the variable's line in its cell.

import { literalOf, withValue } from "./variables.js";

export function attachChoices(group, draft, cell) {
  const name = group.dataset.variable;
  const buttons = [...group.querySelectorAll("input")];
  let read = null;
  group.addEventListener("change", ({ target }) => {
    // JSON's strings and numbers are Python's too.
    cell.editor.write(withValue(cell.editor.text, name, JSON.stringify(JSON.parse(target.value))));
  });
  draft.onChange(() => {
    const text = draft.text(cell.key);
    group.disabled = !draft.state.may_edit;
    if (text === read) return;
    read = text;
    const literal = literalOf(text, name);
    const value = literal ? valueOf(literal) : NaN;
    const chosen = Number.isNaN(value) ? null : spelling(value);
    for (const button of buttons) button.checked = spelling(JSON.parse(button.value)) === chosen;
  });
}

/** Read a Python text or number. Anything else, such as the starter's dots, gives NaN. */
function valueOf(literal) {
  try {
    return JSON.parse(literal);
  } catch {
    return /^'([^'\\]*)'$/.exec(literal)?.[1] ?? Number(literal);
  }
}

/** What the grader keeps of a choice: neither its case, nor the spaces around it. */
function spelling(choice) {
  return String(choice).trim().toLowerCase();
}
