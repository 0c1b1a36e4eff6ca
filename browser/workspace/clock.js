// The countdown of a timed quiz. It runs from the server's remaining time, never from the date.

import { announce, setText } from "./dom.js";

const CALM_ABOVE = 300; // seconds, above which only the minutes are shown
const HURRY_BELOW = 20; // seconds, below which every change is sent at once
const LAST_SAVES = 7; // seconds after the end, by when the server has stopped taking saves
const SPOKEN = [10, 5, 1]; // minutes
const JITTER = 1500;
const TICK = 250;
const FORBIDDEN = 403;

function inWords(seconds) {
  if (seconds <= 0) return "Time is over";
  const whole = Math.floor(seconds);
  const minutes = Math.floor(whole / 60);
  if (seconds <= CALM_ABOVE) return `${minutes}:${String(whole % 60).padStart(2, "0")} left`;
  if (minutes < 60) return `${minutes} min left`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}

/** Whether a form may be on its way, which leaving would cut off. site.js marks such a form. */
function isSendingForm() {
  return document.querySelector("form[data-sent]") !== null;
}

class Countdown {
  #element;
  #end;
  #shown;

  constructor(element) {
    this.#element = element;
    // The server counted when it sent the page, which may be long before this script has loaded.
    const sent = performance.getEntriesByType("navigation")[0]?.responseStart ?? 0;
    this.#end = sent + Number(element.dataset.seconds) * 1000;
    this.#shown = this.left;
  }

  get left() {
    return (this.#end - performance.now()) / 1000;
  }

  /** Take the server's word. A reply that was merely slow does not put the end off. */
  set left(seconds) {
    const end = performance.now() + seconds * 1000;
    if (end < this.#end || end > this.#end + JITTER) this.#end = end;
  }

  show() {
    const left = this.left;
    const hasPassed = (seconds) => left <= seconds && seconds < this.#shown;
    setText(this.#element, inWords(left));
    this.#element.classList.toggle("warn", left <= CALM_ABOVE);
    const minutes = SPOKEN.findLast((each) => hasPassed(each * 60));
    if (hasPassed(0)) announce("Your time is over.");
    else if (minutes) announce(minutes > 1 ? `${minutes} minutes are left.` : "1 minute is left.");
    this.#shown = left;
  }
}

/** Count down, send the last keystrokes, lock at the end, and leave once nothing can be lost. */
export function attachClock(draft, isUploading) {
  const element = document.getElementById("clock");
  if (!element) return;
  const countdown = new Countdown(element);
  let state = draft.state;
  let isBusy = false;
  let askedAt = -Infinity;

  draft.onChange(() => {
    if (draft.state === state) return;
    state = draft.state;
    if (state.seconds_left !== null) countdown.left = state.seconds_left;
  });

  async function exchange(action, pause) {
    if (isBusy || performance.now() < askedAt + pause) return;
    isBusy = true;
    askedAt = performance.now();
    try {
      await action();
    } finally {
      isBusy = false;
    }
  }

  async function leaveIfOver() {
    await draft.refresh();
    if (!isShutOut() || draft.unsaved.length || isUploading() || isSendingForm()) return;
    clearInterval(timer);
    location.assign(location.pathname);
  }

  function isShutOut() {
    return draft.trouble ? draft.trouble.status === FORBIDDEN : state.seconds_left === null;
  }

  function tick() {
    // The server has the last word: a laptop's timers stand still while it sleeps.
    if (isShutOut()) countdown.left = Math.min(countdown.left, -LAST_SAVES);
    countdown.show();
    const left = countdown.left;
    if (left <= 0 && draft.state.may_edit) {
      draft.lock();
      draft.save();
    }
    if (left <= -LAST_SAVES) exchange(leaveIfOver, 5000);
    else if (left < HURRY_BELOW && draft.unsaved.length) exchange(() => draft.save(), 700);
  }

  const timer = setInterval(tick, TICK);
  tick();
}

/** Count down on a page that has no draft. Its reload brings any time that staff have added. */
export function attachLoneClock() {
  const element = document.getElementById("clock");
  if (!element) return;
  const countdown = new Countdown(element);
  const timer = setInterval(() => {
    countdown.show();
    if (countdown.left > -LAST_SAVES || isSendingForm()) return;
    clearInterval(timer);
    location.assign(location.pathname);
  }, TICK);
  document.addEventListener("visibilitychange", async () => {
    if (document.hidden) return;
    const response = await fetch(`${location.pathname}draft/`).catch(() => null);
    if (response?.status === FORBIDDEN) countdown.left = -LAST_SAVES;
    else if (response?.ok) countdown.left = (await response.json()).seconds_left ?? -LAST_SAVES;
  });
  countdown.show();
}
