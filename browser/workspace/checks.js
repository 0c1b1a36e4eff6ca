// Asking for a check or a run, and waiting for it.

import { announce, pause, setText } from "./dom.js";
import { cellOf, resultOf } from "./results.js";
import { Trouble } from "./server.js";

const UNFINISHED = ["waiting", "slow", "explaining"];
const MOST_FAILURES = 4;
const WAITS = {
  slow: "Your code takes longer than is usual, so it waits in a slower queue…",
  explaining: "Looking for the faulty line…",
};
const REPLACED = "This was stopped, since a later check took its place.";

export class Checks {
  #server;
  #draft;
  #results;
  #latest = new Map(); // the job that each status line speaks for
  #asking = Promise.resolve();

  constructor(server, draft, results) {
    this.#server = server;
    this.#draft = draft;
    this.#results = results;
  }

  async restore() {
    try {
      this.#results.restore((await this.#server.get("checks")).exercises);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
    }
  }

  async check(names) {
    const lines = names.map((name) => statusOf(cellOf(name)));
    const check = await this.#do({ exercises: names }, lines, "Checking…");
    if (check) announce(summary(check.exercises));
  }

  async checkAll() {
    const names = [...document.querySelectorAll("[data-result]")].map((e) => e.dataset.result);
    const line = document.getElementById("checking-all");
    if (!names.length) return;
    const check = await this.#do({ exercises: names }, [line], "Checking…");
    if (!check) return;
    announce(summary(check.exercises));
    if (!check.message) setText(line, "");
    document.dispatchEvent(new CustomEvent("checked-all"));
  }

  async run(element) {
    const check = await this.#do({ run: element.dataset.key }, [statusOf(element)], "Running…");
    if (!check?.output) return;
    const output = element.querySelector(".output .found");
    const figures = output.querySelector("img") ? " It drew a figure." : "";
    announce(`The cell has run. ${output.innerText.slice(0, 300)}${figures}`);
  }

  /** Follow a job to its end, and return it if it gave anything. */
  async #do(request, lines, waiting) {
    const texts = this.#results.texts;
    const identity = JSON.stringify([request, texts]);
    if (lines.every((line) => this.#latest.get(line)?.identity === identity)) return null;
    const job = { identity };
    const say = (sentence, isBusy) => {
      for (const line of lines.filter((each) => this.#latest.get(each) === job)) {
        setText(line, sentence);
        line.classList.toggle("waiting", isBusy);
        if (!isBusy) this.#latest.delete(line);
      }
      if (sentence && !isBusy) announce(sentence);
    };
    for (const line of lines) this.#latest.set(line, job);
    say(waiting, true);
    try {
      let check = await this.#ask(request, texts);
      let wait = 40;
      let shown = "";
      for (;;) {
        const hasResult = Object.keys(check.exercises).length > 0 || check.output !== null;
        const isCurrent = lines.some((line) => this.#latest.get(line) === job);
        if (hasResult && isCurrent && shown !== check.state) {
          this.#results.show(check, texts, request.run);
          shown = check.state;
        }
        if (!UNFINISHED.includes(check.state)) {
          const isReplaced = check.state === "replaced";
          say(isReplaced ? (shown ? "" : REPLACED) : check.message, false);
          return hasResult && isCurrent ? check : null;
        }
        say(check.message || WAITS[check.state] || waiting, true);
        await pause(wait);
        wait = Math.min(wait * 1.3, 2000);
        check = await this.#poll(check.id);
      }
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      say(`There is no result. ${error.message}`, false);
      return null;
    }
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

function summary(exercises) {
  const sentences = Object.entries(exercises).map(
    ([name, { verdict }]) => `${resultOf(name)?.dataset.title ?? name}: ${verdict}.`,
  );
  return sentences.join(" ");
}
