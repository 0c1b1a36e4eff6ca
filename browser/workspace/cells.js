// All the editable cells of the page, and the places of the student's own among them.

import { Cell } from "./cell.js";
import { fromTemplate, onPress } from "./dom.js";

const OWN = /^own:(\d+):(.*)$/s;

export class Cells {
  #cells = new Map();
  #root;
  #draft;
  #keysOf;

  /** `keysOf(element)` gives the keys of a cell's editor. */
  constructor(root, draft, keysOf) {
    this.#root = root;
    this.#draft = draft;
    this.#keysOf = keysOf;
    for (const element of root.querySelectorAll(".cell[data-label]")) this.#attach(element);
    onPress(root, "add-cell", (button) => this.#addBelow(button.closest(".cell")));
    draft.onChange(() => this.#update());
  }

  get(key) {
    return this.#cells.get(key);
  }

  get all() {
    return [...this.#cells.values()];
  }

  #attach(element) {
    const cell = new Cell(element, this.#draft, this.#keysOf(element));
    this.#cells.set(cell.key, cell);
  }

  #update() {
    for (const key of this.#draft.changedKeys) {
      if (!key.startsWith("answer:") && !this.#cells.has(key)) this.#insert(key);
    }
    for (const cell of this.#cells.values()) cell.update();
  }

  #insert(key) {
    const { id, anchor } = placeOf(key) ?? { id: 0, anchor: key };
    const element = fromTemplate("own-cell");
    element.dataset.key = key;
    const earlier = this.#ownAfter(anchor).filter((each) => placeOf(each.dataset.key).id < id);
    const above = earlier.at(-1) ?? this.#elements().find((each) => each.dataset.key === anchor);
    if (above) above.after(element);
    else if (anchor) this.#root.append(element);
    else this.#root.prepend(element);
    this.#attach(element);
  }

  #addBelow(element) {
    const { id, anchor } = placeOf(element.dataset.key) ?? { id: 0, anchor: element.dataset.key };
    const ids = this.#ownAfter(anchor).map((each) => placeOf(each.dataset.key).id);
    const next = ids.find((each) => each > id);
    // The wide step leaves room for cells that are later put between these two.
    const last = Math.max(Date.now(), ...ids.map((each) => each + 2 ** 20));
    const fresh = next - id > 1 ? Math.floor((id + next) / 2) : last;
    const key = `own:${fresh}:${anchor}`;
    this.#draft.edit(key, "");
    this.get(key).editor.focus();
  }

  #elements() {
    return [...this.#root.querySelectorAll(".cell")];
  }

  #ownAfter(anchor) {
    return this.#elements().filter((each) => placeOf(each.dataset.key)?.anchor === anchor);
  }
}

function placeOf(key) {
  const found = OWN.exec(key);
  return found && { id: Number(found[1]), anchor: found[2] };
}
