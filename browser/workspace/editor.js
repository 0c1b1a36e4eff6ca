// The editor of one cell, for Python or for a written answer. workspace.css has its colours.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  HighlightStyle,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { marks, setMarks } from "./marks.js";
import { hangingLines } from "./wrapping.js";

const fromDraft = Annotation.define();
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--keyword)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--accent)",
  },
  { tag: [tags.string, tags.escape], color: "var(--good)" },
  { tag: tags.number, color: "var(--bad)" },
  { tag: tags.comment, color: "var(--soft)" },
]);

export function forCode() {
  return [
    python(),
    syntaxHighlighting(colours),
    lineNumbers(),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    highlightSpecialChars(),
    hangingLines,
    marks,
    keymap.of([...closeBracketsKeymap, { key: "Tab", run: indentMore, shift: indentLess }]),
    EditorView.contentAttributes.of({ "aria-describedby": "leaving-an-editor" }),
  ];
}

export function forProse() {
  return [
    placeholder("Write your answer here, with $…$ around mathematics."),
    EditorView.contentAttributes.of({ spellcheck: "true" }),
  ];
}

export class Editor {
  #view;
  #lock = new Compartment();
  #isLocked = false;

  /** Take the place of what `parent` holds. `keys` maps keys such as "Mod-Enter" to actions. */
  constructor({ parent, text, label, language, keys, onEdit }) {
    const bindings = Object.entries(keys).map(([key, action]) => ({
      key,
      run() {
        action();
        return true;
      },
    }));
    parent.replaceChildren();
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        keymap.of(bindings),
        language,
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        this.#lock.of([]),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(document.getElementById("workspace").dataset.nonce),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.scrollMargins.of(() => ({ top: document.getElementById("bar").offsetHeight })),
        EditorView.updateListener.of((update) => {
          const isEdit = (each) => each.docChanged && !each.annotation(fromDraft);
          if (update.transactions.some(isEdit)) onEdit(this.text);
        }),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Change the text as if the person had, in one step that they can undo. */
  write(text) {
    this.#become(text, [isolateHistory.of("full")]);
  }

  /** Show a text that the draft already has. Undo passes over that. */
  show(text) {
    this.#become(text, [fromDraft.of(true), Transaction.addToHistory.of(false)]);
  }

  mark(lines) {
    this.#view.dispatch({ effects: setMarks.of(lines) });
  }

  lock(isLocked) {
    if (isLocked === this.#isLocked) return;
    this.#isLocked = isLocked;
    this.#view.dispatch({ effects: this.#lock.reconfigure(EditorState.readOnly.of(isLocked)) });
  }

  focus() {
    this.#view.focus();
  }

  // Only the part that differs is replaced, so that the cursor stays where it was.
  #become(text, annotations) {
    const old = this.text;
    const fresh = text.replace(/\r\n?/g, "\n");
    if (old === fresh) return;
    const shorter = Math.min(old.length, fresh.length);
    let from = 0;
    while (from < shorter && old[from] === fresh[from]) from += 1;
    let kept = 0;
    while (kept < shorter - from && old.at(-1 - kept) === fresh.at(-1 - kept)) kept += 1;
    const insert = fresh.slice(from, fresh.length - kept);
    this.#view.dispatch({ changes: { from, to: old.length - kept, insert }, annotations });
  }
}
