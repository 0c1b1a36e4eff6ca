// The buttons of a multiple choice. They read and write the variable's line in its cell.

import { pythonLanguage } from "@codemirror/lang-python";

const STARTERS_COMMENT = /^ *# Replace the dots.*/;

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
    const place = placeOfValue(text, name);
    const chosen = place && spelling(valueOf(text.slice(place.from, place.to)));
    for (const button of buttons) button.checked = spelling(JSON.parse(button.value)) === chosen;
  });
}

function withValue(text, name, literal) {
  const place = placeOfValue(text, name);
  if (!place) return `${text.trimEnd()}\n${name} = ${literal}`.trimStart();
  return text.slice(0, place.from) + literal + text.slice(place.to).replace(STARTERS_COMMENT, "");
}

/** Find the value in the last statement that sets `name`, if that is a plain `name = value`. */
function placeOfValue(text, name) {
  const statements = pythonLanguage.parser.parse(text).topNode.getChildren("AssignStatement");
  for (const statement of statements.reverse()) {
    const signs = statement.getChildren("AssignOp");
    const targets = statement.getChildren("VariableName").filter((v) => v.to <= signs.at(-1)?.from);
    if (!targets.some(({ from, to }) => text.slice(from, to) === name)) continue;
    const value = signs[0].nextSibling;
    const isPlain = targets.length === 1 && value && !value.type.isError;
    return isPlain ? { from: value.from, to: statement.to } : null;
  }
  return null;
}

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
