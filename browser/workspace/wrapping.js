// A long line of code wraps to the right of its own indentation, or it would read as a new block.

import { Decoration, EditorView } from "@codemirror/view";

const FURTHER = 2;
const DEEPEST = 16;

export const hangingLines = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const ranges = [];
  for (let number = 1; number <= doc.lines; number += 1) {
    const line = doc.line(number);
    const depth = Math.min(line.text.search(/[^ ]|$/), DEEPEST) + FURTHER;
    ranges.push(Decoration.line({ attributes: { style: `--hang: ${depth}ch` } }).range(line.from));
  }
  return Decoration.set(ranges);
});
