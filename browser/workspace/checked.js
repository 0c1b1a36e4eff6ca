// Fingerprints of the code that this browser last had checked, which outlast a reload.
//
// The server tells only the text of an exercise's own cell, and its helpers may have changed too.

import { fingerprint } from "./relevant.js";

const nameOf = (owner, exercise) => `ltgrade-checked:${owner}:${exercise}`;

export function remember(owner, exercise, source, code) {
  try {
    localStorage.setItem(nameOf(owner, exercise), JSON.stringify([fingerprint(source), code]));
  } catch {
    // A verdict is then judged by its own cell alone.
  }
}

/** Return the `code` of the last check here, if the exercise's cell then held `source`. */
export function recall(owner, exercise, source) {
  try {
    const [checked, code] = JSON.parse(localStorage.getItem(nameOf(owner, exercise)));
    return checked === fingerprint(source) ? code : null;
  } catch {
    return null;
  }
}
