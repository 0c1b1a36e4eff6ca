// Asking for a check or a run, and waiting for it.

import { announce, pause, setText } from "./dom.js";
import { cellOf, exercisesIn, resultOf } from "./results.js";
import { Trouble } from "./server.js";

const UNFINISHED = ["waiting", "slow", "explaining"];
const MOST_FAILURES = 4;
const EXPLAINING = "Looking for the faulty line…";
const REPLACED = "This was stopped, since a later check took its place.";

export class Checks {
  #server;
  #draft;
  #results;
  #latest = new Map(); // the job that each status line speaks for
  #asking = Promise.resolve();
  #summarised = ""; // the texts that the bar's summary of all exercises is about

  constructor(server, draft, results) {
    this.#server = server;
    this.#draft = draft;
    this.#results = results;
    draft.onChange(() => this.#dropOldSummary());
  }

  async restore() {
    try {
      this.#results.restore((await this.#server.get("checks")).exercises);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
    }
  }

  check(names) {
    return this.#follow({ exercises: names }, statusOf(cellOf(names[0])), "Checking…", details);
  }

  async checkAll() {
    const line = document.querySelector("#checking-all .status");
    const link = document.querySelector("#checking-all a");
    const names = exercisesIn(document);
    if (!names.length) return;
    link.hidden = true;
    const texts = JSON.stringify(this.#results.texts);
    const check = await this.#follow({ exercises: names }, line, "Checking…", totals);
    if (!check) return;
    const failed = names.find((name) => check.exercises[name]?.tone === "bad");
    setText(line, `${totals(check)} ${check.message}`);
    link.hidden = !failed;
    link.href = `#exercise-${failed}`;
    this.#summarised = texts;
    this.#dropOldSummary();
  }

  run(element) {
    const said = () => {
      const output = element.querySelector(".output .found");
      const figures = output.querySelector("img") ? " It drew a figure." : "";
      return `Output: ${output.innerText.slice(0, 300)}${figures}`;
    };
    return this.#follow({ run: element.dataset.key }, statusOf(element), "Running…", said);
  }

  /**
   * Follow a job to its end, and return it if it gave anything.
   *
   * The element `line` tells how far it is, and `spoken(check)` is read out once there is a result.
   */
  async #follow(request, line, waiting, spoken) {
    const texts = this.#results.texts;
    const job = { identity: JSON.stringify([request, texts]) };
    if (this.#latest.get(line)?.identity === job.identity) return null;
    this.#latest.set(line, job);
    const say = (sentence, isBusy) => {
      if (this.#latest.get(line) !== job) return;
      setText(line, sentence);
      line.classList.toggle("waiting", isBusy);
      if (!isBusy) this.#latest.delete(line);
    };
    say(waiting, true);
    let given = null;
    let announced = "";
    try {
      for await (const check of this.#states(request, texts)) {
        if (Object.keys(check.exercises).length || check.output !== null) {
          given = check;
          this.#results.show(check, texts, request.run);
        }
        const isBusy = UNFINISHED.includes(check.state);
        const isLost = check.state === "replaced" && !given && this.#latest.get(line) === job;
        const message = isLost ? REPLACED : check.message;
        const doing = check.state === "explaining" ? EXPLAINING : waiting;
        say(message || (isBusy ? doing : ""), isBusy);
        const sentence = `${given ? spoken(given) : ""} ${message}`.trim();
        if (sentence !== announced) announce(sentence);
        announced = sentence;
      }
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      const sentence = given ? "" : `There is no result. ${error.message}`;
      say(sentence, false);
      announce(sentence);
    }
    return this.#latest.has(line) ? null : given;
  }

  /** Yield the job each time that its state changes. The site itself waits for a quick one. */
  async *#states(request, texts) {
    let check = await this.#ask(request, texts);
    yield check;
    for (let wait = 150; UNFINISHED.includes(check.state); wait = Math.min(wait * 1.3, 2000)) {
      // Nothing comes from the slower lanes at once, and a whole class may be asking.
      if (check.state !== "waiting") wait = Math.max(wait, 400);
      await pause(wait);
      const before = check.state;
      check = await this.#poll(check.id);
      if (check.state !== before) yield check;
    }
  }

  #dropOldSummary() {
    if (!this.#summarised || this.#summarised === JSON.stringify(this.#results.texts)) return;
    this.#summarised = "";
    const line = document.querySelector("#checking-all .status");
    if (!this.#latest.has(line)) setText(line, "");
    document.querySelector("#checking-all a").hidden = true;
  }

  // The server keeps a person's last request, so they must reach it in order.
  #ask(request, texts) {
    const keys = this.#draft.changedKeys.filter((key) => key in texts);
    const cells = Object.fromEntries(keys.map((key) => [key, texts[key]]));
    const asked = this.#asking.then(() => this.#server.post("checks", { ...request, cells }));
    this.#asking = asked.catch(() => {});
    return asked;
  }

  async #poll(id) {
    for (let failures = 1; ; failures += 1) {
      try {
        return await this.#server.get(`checks/${id}`);
      } catch (error) {
        if (!error.isInDoubt || failures === MOST_FAILURES) throw error;
        await pause(500 * failures);
      }
    }
  }
}

function statusOf(cell) {
  return cell.querySelector(".status");
}

function details({ exercises, marks }) {
  const verdicts = Object.entries(exercises).map(
    ([name, { verdict }]) => `${resultOf(name)?.dataset.title ?? name}: ${verdict}.`,
  );
  const lines = marks.map(({ key, line, message, exercise }) => {
    const elsewhere = key === cellOf(exercise)?.dataset.key ? "" : " of another cell";
    return `Line ${line}${elsewhere}: ${message}`;
  });
  return [...verdicts, ...lines].join(" ");
}

function totals({ exercises }) {
  const counts = new Map();
  for (const { verdict } of Object.values(exercises)) {
    counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  }
  return `${[...counts].map(([verdict, count]) => `${verdict}: ${count}`).join(". ")}.`;
}
