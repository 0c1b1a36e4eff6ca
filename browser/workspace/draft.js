// The draft as this tab knows it: the server's texts, and over them the edits that it lacks.
//
// An edit is {key, base, text, sent}. `base` is the server's text that it began from, and `sent`
// lists its versions that may have arrived although no reply did. An edit whose base is no longer
// the server's text is a conflict, and waits for a person. A text of null is a removed cell.

import { Trouble } from "./server.js";

const AFTER_TYPING = 700;
const WHILE_TYPING = 5000;
const FOR_NEWS = 15_000;
const MOST_IN_DOUBT = 5;
const NO_TEXT = /\0|\p{Surrogate}/gu; // what the server would replace
const OUTDATED = "The handout has changed since this page was loaded. Load the page again.";

export class Draft {
  /** The server's last State. */
  state;
  /** What kept the last exchange from its end, or null. */
  trouble = null;
  #handout;
  #server;
  #stash;
  #edits = new Map();
  #inherited = []; // edits of closed tabs, each waiting until its cell has no other
  #refusals = new Map();
  #listeners = [];
  #running = Promise.resolve();
  #queued = null;
  #wantsNews = false;
  #failures = 0;
  #timer = 0;
  #dueBy = Infinity;

  constructor({ state, handout, server, stash }) {
    this.state = state;
    this.#handout = handout;
    this.#server = server;
    this.#stash = stash;
  }

  /** Take over what closed tabs left, and from now on keep in step with the server. */
  start() {
    this.#stash.inherit((edits) => {
      this.#inherited.push(...edits);
      this.#changed();
      this.refresh();
    });
    document.addEventListener("visibilitychange", () => this.#exchange(!document.hidden));
    for (const name of ["focus", "online"]) addEventListener(name, () => this.refresh());
    addEventListener("pagehide", () => this.#keep());
    this.#changed();
    this.#plan();
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  text(key) {
    return this.#edits.has(key) ? this.#edits.get(key).text : this.savedText(key);
  }

  savedText(key) {
    return this.state.cells[key] ?? this.starter(key);
  }

  starter(key) {
    return this.#handout[key] ?? null;
  }

  /** The keys of the cells that differ from the handout, here or on the server. */
  get changedKeys() {
    return [...new Set([...Object.keys(this.state.cells), ...this.#edits.keys()])];
  }

  get unsaved() {
    return [...this.#edits.values(), ...this.#inherited];
  }

  get conflicts() {
    return [...this.#edits.keys()].filter((key) => this.isInConflict(key));
  }

  /** The server's reason for not taking an edit, as {key, reason}, if it gave one. */
  get refusal() {
    const key = [...this.#edits.keys()].find((each) => this.#refusals.has(each));
    return key && { key, reason: this.#refusals.get(key) };
  }

  /** Code that a new release has no cell for becomes a cell of the student's own. */
  hasPlaceFor(key) {
    return !key.startsWith("answer:") || key in this.#handout;
  }

  isInConflict(key) {
    return this.#edits.has(key) && this.#edits.get(key).base !== this.savedText(key);
  }

  edit(key, text) {
    const edit = this.#edits.get(key) ?? { key, base: this.savedText(key), sent: [] };
    this.#edits.set(key, Object.assign(edit, { text: text && text.replace(NO_TEXT, "\ufffd") }));
    this.#changed();
    this.#dueBy = Math.min(this.#dueBy, performance.now() + WHILE_TYPING);
    this.#plan();
  }

  /** End a conflict by saving this tab's text over the other. */
  keepOwn(key) {
    this.#edits.get(key).base = this.savedText(key);
    this.#changed();
    this.save();
  }

  /** Give up the unsaved text of a cell. */
  discard(key) {
    this.#edits.delete(key);
    this.#changed();
    this.save();
  }

  /** Send what is unsaved, and tell whether the server then has everything. */
  async save() {
    await this.#exchange(false);
    return !this.unsaved.length;
  }

  /** Take in what has changed on the server, and then save. */
  refresh() {
    return this.#exchange(true);
  }

  /** Take no more typing, until the server says otherwise. What is typed is still sent. */
  lock() {
    Object.assign(this.state, { may_edit: false, may_hand_in: false });
    this.#changed();
  }

  /** Whether the server takes edits, as it does for a moment after a quiz has ended. */
  get maySave() {
    return Boolean(this.state.may_edit || this.state.may_save);
  }

  // One exchange runs at a time, so that no State arrives after a newer one.
  #exchange(wantsNews) {
    this.#wantsNews ||= wantsNews;
    this.#queued ??= this.#running.then(() => {
      this.#queued = null;
      const turn = this.#takeTurn();
      this.#running = turn.catch(() => {});
      return turn;
    });
    return this.#queued;
  }

  async #takeTurn() {
    const wantsNews = this.#wantsNews || this.trouble;
    this.#wantsNews = false;
    this.#dueBy = Infinity;
    try {
      if (wantsNews) this.#take(await this.#server.state());
      for (const edit of [...this.#edits.values()]) await this.#send(edit);
      this.trouble = null;
      this.#failures = 0;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.trouble = error;
      this.#failures += 1;
    } finally {
      this.#changed();
      this.#plan();
    }
  }

  #maySend(key) {
    return this.maySave && this.hasPlaceFor(key) && !this.isInConflict(key);
  }

  // Each edit has a request of its own, so that one that is refused holds up no other.
  async #send(edit) {
    const { key, base, text } = edit;
    if (this.#edits.get(key) !== edit || !this.#maySend(key)) return;
    edit.sent = [...edit.sent.filter((each) => each !== text), text].slice(-MOST_IN_DOUBT);
    this.#keep();
    let reply;
    try {
      reply = await this.#server.post("", { edits: [{ key, base, text }] });
    } catch (error) {
      if (!error.isInDoubt) edit.sent.pop();
      if (error.kind !== "refused") throw error;
      this.#refusals.set(key, error.message);
      this.#take(await this.#server.state()); // The assignment may have closed.
      return;
    }
    const isTaken = !reply.conflicts.includes(key);
    this.#refusals.delete(key);
    if (isTaken) {
      edit.base = text;
      edit.sent = [];
    } else {
      edit.sent.pop();
    }
    this.#take(reply);
    if (!isTaken && this.savedText(key) === base) this.#refusals.set(key, OUTDATED);
  }

  #take(state) {
    this.state = state;
    // If the server still has the base, a request that was given up on is taken for lost.
    for (const edit of this.#edits.values()) {
      if (edit.text === this.savedText(edit.key)) edit.sent = [];
    }
    this.#changed();
  }

  #changed() {
    for (const edit of this.#edits.values()) this.#settle(edit);
    this.#inherited = this.#inherited.filter((edit) => {
      if (this.#edits.has(edit.key)) return this.text(edit.key) !== edit.text;
      this.#edits.set(edit.key, edit);
      this.#settle(edit);
      return false;
    });
    this.#keep();
    for (const listener of this.#listeners) listener();
  }

  /** Recognise an edit's own text on the server, and forget the edit once it adds nothing. */
  #settle(edit) {
    const saved = this.savedText(edit.key);
    if (saved !== edit.base && edit.sent.includes(saved)) {
      edit.base = saved;
      edit.sent = edit.sent.slice(edit.sent.indexOf(saved) + 1);
    }
    if (!edit.sent.length && (edit.text === saved || edit.text === edit.base)) {
      this.#edits.delete(edit.key);
      this.#refusals.delete(edit.key);
    }
  }

  #keep() {
    this.#stash.keep(this.unsaved);
  }

  #plan() {
    clearTimeout(this.#timer);
    const isDue = (key) => this.#maySend(key) && !this.#refusals.has(key);
    const isTyped = this.#dueBy < Infinity;
    if (this.trouble) {
      const wait = Math.min(500 * 2 ** this.#failures, FOR_NEWS);
      const due = Math.min(wait, this.#dueBy - performance.now());
      this.#timer = setTimeout(() => this.#poll(), due);
    } else if (isTyped || [...this.#edits.keys()].some(isDue)) {
      const due = Math.min(AFTER_TYPING, this.#dueBy - performance.now());
      this.#timer = setTimeout(() => this.save(), due);
    } else {
      this.#timer = setTimeout(() => this.#poll(), FOR_NEWS);
    }
  }

  #poll() {
    if (!document.hidden || this.unsaved.length) this.refresh();
  }
}
