// What checks and runs gave: each exercise's verdict, each cell's output, and the marked lines.

import { recall, remember } from "./checked.js";
import { setText } from "./dom.js";
import { relevantCode } from "./relevant.js";

export class Results {
  #draft;
  #cells;
  #verdicts = new Map(); // by exercise: {tone, verdict, html, id of its check, key, code}
  #outputs = new Map(); // by the element that shows it: {key, code}
  #marks = [];
  #listeners = [];

  constructor(draft, cells) {
    this.#draft = draft;
    this.#cells = cells;
    draft.onChange(() => this.#update());
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** The present text of every code cell, by its key. */
  get texts() {
    const code = this.#cells.all.filter((cell) => !cell.element.dataset.question);
    return Object.fromEntries(code.map(({ key }) => [key, this.#draft.text(key)]));
  }

  /** An exercise's last verdict as the server gave it, with `isStale`, if it has one. */
  verdictOf(name) {
    return this.#verdicts.get(name);
  }

  /** Show the verdicts of an earlier visit, where this one has none yet. */
  restore(exercises) {
    for (const [name, result] of Object.entries(exercises)) {
      const key = cellOf(name)?.dataset.key;
      if (key && !this.#verdicts.has(name)) {
        const code =
          recall(this.#draft.state.owner, name, result.source) ??
          relevantCode({ ...this.texts, [key]: result.source }, key);
        this.#showVerdict(name, { ...result, key, code });
      }
    }
    this.#update();
  }

  /** Show what a check of `texts` has given so far. `ran` is the cell that was run, if one was. */
  show(check, texts, ran) {
    const isNewest = (name) => cellOf(name) && !(this.#verdicts.get(name)?.id > check.id);
    const names = Object.keys(check.exercises).filter(isNewest);
    for (const name of names) {
      const key = cellOf(name).dataset.key;
      const code = relevantCode(texts, key);
      remember(this.#draft.state.owner, name, texts[key], code);
      this.#showVerdict(name, { ...check.exercises[name], id: check.id, key, code });
    }
    if (ran && check.output !== null) {
      const element = this.#cells.get(ran).element.querySelector(".output");
      element.querySelector(".found").innerHTML = check.output;
      element.hidden = false;
      this.#outputs.set(element, { key: ran, code: relevantCode(texts, ran) });
    }
    const isReplaced = (mark) => !mark.exercise || names.includes(mark.exercise);
    const fresh = check.marks.map((mark) => ({ ...mark, text: texts[mark.key] }));
    this.#marks = [...this.#marks.filter((mark) => !isReplaced(mark)), ...fresh];
    for (const { key, editor } of this.#cells.all) {
      const text = this.#draft.text(key);
      editor.mark(this.#marks.filter((mark) => mark.key === key && mark.text === text));
    }
    this.#update();
  }

  #showVerdict(name, result) {
    if (this.#verdicts.get(name)?.html !== result.html) {
      resultOf(name).querySelector(".found").innerHTML = result.html;
    }
    this.#verdicts.set(name, result);
  }

  #update() {
    const texts = this.texts;
    for (const [name, verdict] of this.#verdicts) {
      const element = resultOf(name);
      const tag = element.querySelector(".tag");
      verdict.isStale = verdict.code !== relevantCode(texts, verdict.key);
      element.hidden = false;
      tag.className = `tag ${verdict.isStale ? "idle" : verdict.tone}`;
      setText(tag, verdict.verdict);
      showAge(element, verdict.isStale);
    }
    for (const [element, { key, code }] of this.#outputs) {
      showAge(element, code !== relevantCode(texts, key));
    }
    for (const listener of this.#listeners) listener();
  }
}

function showAge(element, isStale) {
  element.classList.toggle("stale", isStale);
  element.querySelector(".age").hidden = !isStale;
}

export function exercisesIn(parent) {
  return [...parent.querySelectorAll("[data-result]")].map((each) => each.dataset.result);
}

export function resultOf(name) {
  return document.querySelector(`[data-result="${CSS.escape(name)}"]`);
}

export function cellOf(name) {
  return resultOf(name)?.closest(".cell");
}
