// A written answer as the marker will see it. The server renders it.

import { pause, reachWideParts, setText } from "./dom.js";
import { Trouble } from "./server.js";

const AFTER_TYPING = 400;
const AFTER_FAILING = 5000;

export function attachPreview(element, draft, server) {
  const { key, question } = element.dataset;
  const preview = element.querySelector(".preview");
  const page = preview.querySelector(".prose");
  const status = preview.querySelector(".status");
  let shown = null;
  let refused = null;
  let isBusy = false;

  // One request runs at a time, so that no preview arrives after a newer one.
  async function catchUp() {
    if (isBusy) return;
    isBusy = true;
    while (![shown, refused].includes(draft.text(key))) {
      if (shown !== null) await pause(AFTER_TYPING);
      await render(draft.text(key));
    }
    if (draft.text(key) === shown) setText(status, "");
    isBusy = false;
  }

  async function render(text) {
    try {
      page.innerHTML = text.trim() ? (await server.post("preview", { question, text })).html : "";
      preview.hidden = !text.trim();
      shown = text;
      refused = null;
      setText(status, "");
      reachWideParts(preview);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      preview.hidden = false;
      setText(status, `This preview is out of date. ${error.message}`);
      if (error.kind === "refused") refused = text;
      else await pause(AFTER_FAILING);
    }
  }

  draft.onChange(catchUp);
}
