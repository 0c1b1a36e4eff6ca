// The marking screen's keys and its running total. The server works the mark out again.
const form = document.getElementById("mark");
const ticks = Array.from(form.querySelectorAll("[name=ticks]"));
const points = form.elements.points;
let unsaved = "unsaved" in form.dataset;

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), Number(form.dataset.start));
  const within = Math.min(Math.max(sum, 0), Number(form.dataset.most));
  document.getElementById("total").value = ticked.length ? Number(within.toFixed(4)) : points.value || "–";
}

// Items, "none of these" and typed points each rule the other two out.
form.addEventListener("input", ({ target }) => {
  unsaved = true;
  if (target === points) {
    for (const tick of ticks) tick.checked = false;
  } else if (ticks.includes(target)) {
    points.value = "";
    for (const tick of ticks) if ((tick.value === "none") !== (target.value === "none")) tick.checked = false;
  }
  showTotal();
});

function press(element) {
  if (element.matches("textarea, input:not([type=checkbox])")) return element.focus();
  element.click();
  if (element.matches("summary")) element.parentElement.querySelector("input:not([type=hidden])")?.focus();
}

// The keys of a viewer act on the picture that fills most of the window, or on the one in focus.
function pressInViewer(key) {
  const inView = (viewer) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const seen = Array.from(document.querySelectorAll(".viewer")).sort((a, b) => inView(b) - inView(a));
  const isInUse = (each) => each.contains(document.activeElement) && inView(each) > innerHeight / 4;
  const viewer = seen.find(isInUse) ?? seen[0];
  if (!viewer) return;
  viewer.querySelector(`[data-key="${key}"]`).click();
  viewer.querySelector(".frame").focus({ preventScroll: true }); // for the arrow keys
  viewer.scrollIntoView({ block: "nearest" });
}

function showViewerKeys() {
  for (const button of document.querySelectorAll(".viewer [data-key]:not([aria-keyshortcuts])")) {
    const key = Object.assign(document.createElement("kbd"), { textContent: button.dataset.key });
    key.setAttribute("aria-hidden", "true");
    button.setAttribute("aria-keyshortcuts", button.dataset.key.replace("+", "Plus"));
    button.append(key);
  }
}
document.addEventListener("viewer", showViewerKeys);
showViewerKeys();

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea, input:not([type=checkbox])");
  const modified = event.ctrlKey || event.metaKey;
  if (key === "Escape") return target.blur();
  if (key === "Enter" && (modified || !target.matches("textarea, a, button, summary"))) {
    event.preventDefault();
    if (!event.repeat) document.getElementById(target.closest("#rubric") ? "save-rubric" : "save").click();
  } else if (!(typing || modified || event.altKey || event.repeat) && /^[-+=t]$/.test(key)) {
    pressInViewer(key.replace("=", "+"));
  } else if (!(typing || modified || event.altKey || event.repeat) && /^\w$/.test(key)) {
    const element = document.querySelector(`[aria-keyshortcuts="${key.toLowerCase()}"]`);
    if (!element) return;
    event.preventDefault();
    press(element);
  }
});

// A PDF's viewer keeps every key to itself. It takes the focus at a click, and by itself to say
// that it cannot open a file. The pointer needs no focus, and "o" opens the PDF for the keyboard.
let lastFocused = null;
function takeFocusBack() {
  if (!document.activeElement.matches("iframe")) return;
  document.activeElement.blur();
  window.focus();
  lastFocused?.focus({ preventScroll: true });
}
const documents = document.querySelectorAll("iframe");
for (const frame of documents) frame.tabIndex = -1;
if (documents.length) {
  addEventListener("focusin", ({ target }) => target.matches("iframe") || (lastFocused = target));
  addEventListener("focusout", ({ target }) => {
    setTimeout(() => document.activeElement === document.body && document.hasFocus() && lastFocused === target && (lastFocused = null));
  });
  addEventListener("blur", () => setTimeout(takeFocusBack));
  setInterval(takeFocusBack, 250); // No event comes if the window was not in front.
  const link = documents[0].nextElementSibling.querySelector("a");
  const key = Object.assign(document.createElement("kbd"), { textContent: "o", ariaHidden: "true" });
  Object.assign(link, { target: "_blank", ariaKeyShortcuts: "o" }).append(" ", key);
}

form.addEventListener("submit", ({ submitter }) => {
  if (submitter.value !== "skip") unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// Another marker can have this answer as soon as the page is left.
addEventListener("pagehide", () => {
  const { csrf_token, page } = form.elements;
  navigator.sendBeacon(location.pathname, new URLSearchParams({ action: "leave", csrf_token: csrf_token.value, page: page.value }));
});

for (const part of document.querySelectorAll("#asked, #model")) {
  part.open = localStorage.getItem(part.id) !== "shut";
  part.addEventListener("toggle", () => localStorage.setItem(part.id, part.open ? "open" : "shut"));
}
showTotal();
