// Tabs of one browser that edit a draft at random, over a connection that loses what it likes.

import { Draft } from "/draft.js";
import { Trouble } from "/server.js";

const HANDOUT = { "code:a": "stub a", "code:b": "stub b" };
const KEYS = Object.keys(HANDOUT);

/** Play one story, and return the faults that it shows and how many conflicts it had. */
export async function play(seed) {
  const random = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const faults = [];
  const cells = {};
  const everStored = new Set(Object.values(HANDOUT));
  const underWay = []; // the halves of requests that the connection has yet to carry
  const left = []; // the stashes of closed tabs
  let losesSome = true;
  let conflicts = 0;

  const stored = (key) => cells[key] ?? HANDOUT[key];
  const state = () => ({ cells: { ...cells }, may_edit: true });

  async function carry(tab) {
    await new Promise((resolve) => underWay.push({ tab, resolve }));
    if (losesSome && random(5) === 0) throw new Trouble("unreachable");
  }

  async function request(tab, answer) {
    await carry(tab);
    const reply = answer();
    await carry(tab);
    return reply;
  }

  function save({ key, base, text }, seen) {
    if (text === stored(key)) return [];
    if (base !== stored(key)) return [key];
    if (!seen.has(base)) faults.push(`"${base}" was replaced by somebody who never saw it.`);
    cells[key] = text;
    everStored.add(text);
    return [];
  }

  function open() {
    const inherited = left.splice(0);
    const seen = new Set(inherited.flatMap((each) => [...each.seen]));
    const tab = { kept: "[]", owed: new Map(), seen };
    const server = {
      state: () => request(tab, state),
      post: (_, { edits }) =>
        request(tab, () => ({ conflicts: save(edits[0], tab.seen), ...state() })),
    };
    const stash = {
      keep: (edits) => (tab.kept = JSON.stringify(edits)),
      inherit: (adopt) => inherited.forEach((each) => adopt(JSON.parse(each.kept))),
    };
    tab.owedByOthers = new Set(inherited.flatMap(owedBy));
    tab.draft = new Draft({ state: state(), handout: HANDOUT, server, stash });
    tab.draft.onChange(() => KEYS.forEach((key) => tab.seen.add(tab.draft.text(key))));
    tab.draft.start();
    return tab;
  }

  const owedBy = (tab) => [...tab.owed.values(), ...tab.owedByOthers];

  /** Whoever types over a text, or discards it, gives it up knowingly. */
  function giveUp(tab, key) {
    tab.owedByOthers.delete(tab.draft.text(key));
    tab.owed.delete(key);
  }

  function decide(tab, key) {
    conflicts += 1;
    tab.seen.add(tab.draft.savedText(key));
    if (random(2)) return tab.draft.keepOwn(key);
    giveUp(tab, key);
    return tab.draft.discard(key);
  }

  async function carryOne() {
    underWay.splice(random(underWay.length || 1), 1)[0]?.resolve();
    for (let turn = 0; turn < 30; turn += 1) await null;
  }

  const tabs = [open(), open()];
  for (let step = 0; step < 150; step += 1) {
    const tab = tabs[random(2)];
    const key = KEYS[random(2)];
    const action = random(20);
    if (action < 4) {
      const text = action ? `text ${step}` : HANDOUT[key];
      giveUp(tab, key);
      tab.owed.set(key, text);
      tab.draft.edit(key, text);
    } else if (action < 7) tab.draft.save();
    else if (action === 7) tab.draft.refresh();
    else if (action === 8 && tab.draft.isInConflict(key)) decide(tab, key);
    else if (action === 9 && random(3) === 0) {
      const closed = random(2) ? [tab] : [...tabs];
      left.push(...closed);
      underWay.splice(0, Infinity, ...underWay.filter((each) => !closed.includes(each.tab)));
      for (const each of closed) tabs[tabs.indexOf(each)] = open();
    }
    await carryOne();
    for (const each of tabs) {
      const isSafe = (text) => everStored.has(text) || each.kept.includes(`"text":"${text}"`);
      for (const text of owedBy(each)) if (!isSafe(text)) faults.push(`"${text}" is lost.`);
    }
  }

  losesSome = false;
  for (let round = 0; round < 20; round += 1) {
    for (const tab of tabs) {
      for (const key of tab.draft.conflicts) decide(tab, key);
      tab.draft.refresh();
      do await carryOne();
      while (underWay.length);
    }
  }
  for (const { draft } of tabs) {
    const isInStep = KEYS.every((key) => draft.text(key) === stored(key));
    if (draft.unsaved.length || !isInStep) faults.push("A tab never came into step.");
  }
  return { faults, conflicts };
}
