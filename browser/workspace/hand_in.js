// Handing the draft in: save it, show the server's warnings, and go to the receipt.

import { whyUnsaved } from "./bar.js";
import { ask } from "./dialog.js";
import { onPress, setAvailable } from "./dom.js";
import { Trouble } from "./server.js";

const NOT_DONE = "Nothing was handed in";
const LOOK = "Load this page again, and look under “Your attempts” before you hand in again.";
const OTHER_TAB = "Another tab of this browser has changes that are not saved. They are left out.";

export function attachHandIn({ bar, draft, server, stash, isUploading }) {
  const button = bar.querySelector('[data-do="hand-in"]');
  if (!button) return;
  draft.onChange(() => {
    button.hidden = !draft.state.may_hand_in;
  });
  onPress(bar, "hand-in", async () => {
    setAvailable(button, false);
    let receipt = null;
    try {
      receipt = await handIn();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      draft.refresh();
      await explain(error);
    } finally {
      // Whoever has gone on working is asked before the page is left, and may stay.
      setAvailable(button, !receipt || draft.unsaved.length > 0 || isUploading());
    }
    if (receipt) location.assign(receipt);
  });

  async function handIn() {
    if (isUploading()) {
      throw new Trouble("refused", "A file is still on its way. Wait for it, and then hand in.");
    }
    if (!(await draft.save())) {
      throw new Trouble("refused", `Your draft must be saved first. ${whyUnsaved(draft)}`);
    }
    const revision = draft.state.revision;
    if (stash.hasOthers && !(await agrees([OTHER_TAB]))) return null;
    let reply = await server.post("hand-in", { revision, agreed: null });
    while (!reply.receipt) {
      if (!(await agrees(reply.warnings))) return null;
      reply = await server.post("hand-in", { revision, agreed: reply.agree });
    }
    return reply.receipt;
  }
}

function agrees(sentences) {
  return ask({ title: "Before you hand in", sentences, yes: "Hand in anyway", no: "Keep working" });
}

function explain(trouble) {
  if (!trouble.isInDoubt) return ask({ title: NOT_DONE, sentences: [trouble.message] });
  return ask({ title: "This may not have been handed in", sentences: [trouble.message, LOOK] });
}
