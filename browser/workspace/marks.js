// An editor's marks: a tinted line with its message below it, until the code is changed.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/** Replaces the marks by a list of {line, message}. */
export const setMarks = StateEffect.define();

class Message extends WidgetType {
  constructor(text) {
    super();
    this.text = text;
  }

  eq(other) {
    return other.text === this.text;
  }

  toDOM() {
    const element = document.createElement("div");
    element.className = "mark-message";
    element.textContent = this.text;
    return element;
  }
}

function decorations(marks, doc) {
  const different = new Map(marks.map((mark) => [`${mark.line} ${mark.message}`, mark]));
  const ranges = [...different.values()]
    .filter((mark) => mark.line >= 1 && mark.line <= doc.lines)
    .flatMap((mark) => {
      const line = doc.line(mark.line);
      const widget = new Message(mark.message);
      return [
        Decoration.line({ class: "marked-line" }).range(line.from),
        Decoration.widget({ widget, block: true, side: 1 }).range(line.to),
      ];
    });
  return Decoration.set(ranges, true);
}

export const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, transaction) {
    const effect = transaction.effects.find((each) => each.is(setMarks));
    if (effect) return decorations(effect.value, transaction.newDoc);
    return transaction.docChanged ? Decoration.none : shown;
  },
  provide: (field) => EditorView.decorations.from(field),
});
