// Leaving the page: a warning if text would stay behind, and links that need the draft saved.

import { whyUnsaved } from "./bar.js";
import { ask } from "./dialog.js";

export function attachLeaving(draft, isUploading) {
  addEventListener("beforeunload", (event) => {
    if (!draft.unsaved.length && !isUploading()) return;
    draft.save();
    event.preventDefault();
  });
  // A page that the Back button brings out of memory has missed all that happened since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  for (const link of document.querySelectorAll("a[data-saves]")) {
    link.addEventListener("click", async (event) => {
      if (!draft.unsaved.length) return;
      event.preventDefault();
      if ((await draft.save()) || (await goesOn(draft))) link.cloneNode().click();
    });
  }
}

function goesOn(draft) {
  const sentences = [whyUnsaved(draft), "What you get will lack your last changes."];
  const title = "Your draft is not saved";
  return ask({ title, sentences: sentences.filter(Boolean), yes: "Go on anyway", no: "Stay here" });
}
