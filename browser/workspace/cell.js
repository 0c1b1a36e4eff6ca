// One editable cell, kept in step with the draft: its editor, its undo, and any conflict.

import { announce, fromTemplate, onPress, setAvailable, setText } from "./dom.js";
import { Editor, forCode, forProse } from "./editor.js";

const RESTORED = "The starter code is back.";
const REMOVED = "This cell was removed.";

export class Cell {
  #draft;
  #note;
  #conflict = null;
  #undoable = null; // {before, after}, the texts around a change that one press made

  constructor(element, draft, keys) {
    this.element = element;
    this.key = element.dataset.key;
    this.#draft = draft;
    this.#note = element.querySelector(".undo");
    this.editor = new Editor({
      parent: element.querySelector(".editor"),
      text: draft.text(this.key) ?? draft.savedText(this.key) ?? "",
      label: element.dataset.label,
      language: element.dataset.question ? forProse() : forCode(),
      keys,
      onEdit: (text) => draft.edit(this.key, text),
    });
    onPress(element, "restore", () => this.#replace(draft.starter(this.key), RESTORED));
    onPress(element, "remove-cell", () => this.#replace(null, REMOVED));
    onPress(element, "undo", () => this.#undo());
    onPress(element, "keep-own", () => this.#decide(() => draft.keepOwn(this.key)));
    onPress(element, "take-other", () => this.#decide(() => this.#takeOther()));
  }

  update() {
    const text = this.#draft.text(this.key);
    const mayEdit = this.#draft.state.may_edit;
    if (text !== null) this.editor.show(text);
    this.editor.lock(!mayEdit);
    this.element.querySelector(".sheet").hidden = text === null;
    const restore = this.element.querySelector('[data-do="restore"]');
    if (restore) restore.hidden = text === this.#draft.starter(this.key);
    for (const button of this.element.querySelectorAll("button[data-edits]")) {
      setAvailable(button, mayEdit);
    }
    if (this.#undoable && this.#undoable.after !== text) this.#undoable = null;
    const sentence = text === null ? REMOVED : this.#undoable?.sentence;
    this.#note.hidden = !sentence;
    setText(this.#note.querySelector("span"), sentence ?? "");
    this.#showConflict(text);
  }

  #replace(text, sentence) {
    this.#undoable = { before: this.editor.text, after: text, sentence };
    this.#write(text);
    this.#note.querySelector("button").focus();
    announce(sentence);
  }

  #undo() {
    this.#write(this.#undoable?.before ?? this.editor.text);
    this.editor.focus();
  }

  #write(text) {
    if (text === null || text === this.editor.text) this.#draft.edit(this.key, text);
    else this.editor.write(text);
  }

  #takeOther() {
    const after = this.#draft.savedText(this.key);
    this.#undoable = { before: this.editor.text, after, sentence: "You took the other version." };
    this.#draft.discard(this.key);
  }

  #decide(decision) {
    decision();
    if (this.#draft.text(this.key) === null) this.#note.querySelector("button").focus();
    else this.editor.focus();
  }

  #showConflict(text) {
    if (!this.#draft.isInConflict(this.key) || !this.#draft.state.may_edit) {
      this.#conflict?.remove();
      this.#conflict = null;
      return;
    }
    this.#conflict ??= this.element.appendChild(fromTemplate("conflict"));
    const other = this.#draft.savedText(this.key);
    showVersion(this.#conflict.querySelector('[data-version="own"]'), text, other);
    showVersion(this.#conflict.querySelector('[data-version="other"]'), other, text);
  }
}

/** Show a text, with those lines marked that the `other` lacks. */
function showVersion(element, text, other) {
  const both = JSON.stringify([text, other]);
  if (element.shown === both) return; // Somebody may be selecting from it.
  element.shown = both;
  const shared = new Set(other?.split("\n"));
  const lines = text?.split("\n").map((line) => {
    const row = document.createElement(shared.has(line) ? "span" : "mark");
    row.textContent = `${line}\n`;
    return row;
  });
  element.replaceChildren(...(lines ?? ["(The cell is removed.)"]));
}
