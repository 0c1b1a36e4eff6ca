// The bar that is always in view: whether the draft is saved and handed in, and if not, why not.

import { ask } from "./dialog.js";
import { onPress, setText } from "./dom.js";

const CLOSED = "so your last changes cannot be saved.";
const MISSED =
  "Your time is over, and your last changes have not reached the site. Tell the staff now: " +
  "if they give you more minutes, this page saves them.";
const CONFLICT = "A cell was also changed elsewhere. Choose which version to keep.";
const GONE = "You changed the answer to a question that the handout no longer has.";
const GOES_IN = "This draft is handed in when your time ends.";
const KEPT = "This browser keeps your changes.";
const NOT_KEPT = "This browser cannot keep your changes either, so do not close this tab.";

/** Say what stands in the way of saving, or nothing if it only takes a moment. */
export function whyUnsaved(draft) {
  const isOver = draft.state.seconds_left != null && !draft.state.may_edit;
  if (isOver && draft.trouble) return MISSED;
  if (draft.trouble) return `${draft.trouble.message} This page tries again by itself.`;
  if (!draft.maySave) return `${draft.state.why_closed}, ${CLOSED}`;
  if (draft.unsaved.some(({ key }) => !draft.hasPlaceFor(key))) return GONE;
  if (draft.conflicts.length) return CONFLICT;
  return draft.refusal?.reason ?? "";
}

export function attachBar({ bar, draft, stash, cells }) {
  const problem = bar.querySelector("#problem");
  const button = (name) => problem.querySelector(`[data-do="${name}"]`);
  const stuckCell = () => cells.get(draft.conflicts[0] ?? draft.refusal?.key);
  const hopeless = () => {
    const keys = draft.unsaved.map((edit) => edit.key);
    return draft.state.may_edit ? keys.filter((key) => !draft.hasPlaceFor(key)) : keys;
  };

  draft.onChange(() => {
    const { differs, standing } = draft.state;
    const isUnsaved = draft.unsaved.length > 0;
    const reason = isUnsaved ? whyUnsaved(draft) : "";
    const saving = bar.querySelector("#saving");
    setText(saving, reason ? "Not saved" : isUnsaved ? "Saving…" : "Saved");
    saving.className = reason ? "bad" : isUnsaved ? "idle" : "good";
    const isNews = isUnsaved && !differs && !("trial" in bar.dataset);
    const goesIn = draft.state.seconds_left != null && draft.state.may_hand_in;
    const news = goesIn ? GOES_IN : "Your draft has changes that are not handed in.";
    const sentence = isNews ? news : standing;
    const closed = draft.state.may_edit ? "" : `${draft.state.why_closed}, so you cannot edit. `;
    setText(bar.querySelector("#standing"), closed + sentence);

    const isLockedOut = ["signedOut", "stranger"].includes(draft.trouble?.kind);
    const notice = isLockedOut ? draft.trouble.message : "";
    const said = reason ? `${reason} ${stash.works ? KEPT : NOT_KEPT}` : notice;
    setText(problem.querySelector("[role=alert]"), said);
    problem.classList.toggle("present", Boolean(said));
    button("show-cell").hidden = !(reason && draft.state.may_edit && stuckCell());
    button("rescue").hidden = !reason;
    button("discard").hidden = !(reason && hopeless().length);
  });

  onPress(problem, "show-cell", () => {
    const { element, editor } = stuckCell();
    (element.querySelector(".conflict") ?? editor).focus();
  });
  onPress(problem, "rescue", () => download(draft.unsaved, cells));
  onPress(problem, "discard", async () => {
    const sentences = ["They cannot be brought back. Download them first if you may need them."];
    const title = "Discard the changes that cannot be saved?";
    if (!(await ask({ title, sentences, yes: "Discard them", no: "Keep them" }))) return;
    while (hopeless().length) draft.discard(hopeless()[0]);
  });

  // Links and the keyboard's focus must not scroll anything to behind the bar.
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
  }).observe(bar);
}

function download(edits, cells) {
  const parts = edits.map(({ key, text }) => {
    const label = cells.get(key)?.element.dataset.label ?? key;
    return `# ${label}\n\n${text ?? "(removed)"}\n`;
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([parts.join("\n\n")], { type: "text/plain" }));
  link.download = "unsaved.txt";
  link.click();
}
