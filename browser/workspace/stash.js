// Edits that the server does not have yet, kept in the browser beyond the life of their tab.
//
// Each tab writes a record of its own, and holds a lock of the same name. Another tab takes a
// record over once that lock is free. A site without HTTPS has no locks, so there a new tab takes
// over every record, and a tab that still lives writes its own again.

export class Stash {
  /** False while the browser refuses to keep the edits. */
  works = true;
  #prefix;
  #name;
  #awaited = new Set();

  constructor(owner) {
    this.#prefix = `ltgrade:${owner}:`;
    this.#name = this.#prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
    navigator.locks?.request(this.#name, () => new Promise(() => {})).catch(() => {});
  }

  keep(edits) {
    try {
      if (edits.length) localStorage.setItem(this.#name, JSON.stringify(edits));
      else localStorage.removeItem(this.#name);
      this.works = true;
    } catch {
      this.works = false;
    }
  }

  /** Give `adopt` the edits of each tab that has gone, now or later. It must `keep` them. */
  inherit(adopt) {
    const takeOver = (name) => {
      this.#awaited.delete(name);
      const edits = read(name);
      if (!edits.length) return;
      adopt(edits);
      if (this.works) localStorage.removeItem(name);
    };
    const whenGone = (name) => {
      if (!this.#isAnotherTabs(name) || this.#awaited.has(name)) return;
      this.#awaited.add(name);
      if (navigator.locks) navigator.locks.request(name, () => takeOver(name));
      else takeOver(name);
    };
    storedNames().forEach(whenGone);
    if (navigator.locks) addEventListener("storage", (event) => whenGone(event.key));
  }

  /** Whether another tab holds edits that it has not saved. */
  get hasOthers() {
    return storedNames().some((name) => this.#isAnotherTabs(name) && read(name).length);
  }

  #isAnotherTabs(name) {
    return name?.startsWith(this.#prefix) && name !== this.#name;
  }
}

function storedNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

function read(name) {
  try {
    return JSON.parse(localStorage.getItem(name)).filter((edit) => edit.key && edit.sent);
  } catch {
    return [];
  }
}
