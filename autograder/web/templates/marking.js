// The marking screen's keys and its running total. The server works the mark out again.
const form = document.getElementById("mark");
const ticks = Array.from(form.querySelectorAll("[name=ticks]"));
const points = form.elements.points;
const modelAnswer = document.getElementById("model");
let unsaved = "unsaved" in form.dataset;
let lastKey = "";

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
  lastKey = key;
  if (key === "Escape") return target.blur();
  if (key === "Enter" && (modified || !target.matches("textarea, a, button, summary"))) {
    event.preventDefault();
    if (!event.repeat) document.getElementById(target.closest("#rubric") ? "save-rubric" : "save").click();
  } else if (!(typing || modified || event.altKey || event.repeat) && /^[-+=t]$/.test(key)) {
    pressInViewer(key.replace("=", "+"));
  } else if (!(typing || modified || event.altKey || event.repeat) && /^\w$/.test(key)) {
    const element = document.querySelector(`[aria-keyshortcuts="${key}"]`);
    if (!element) return;
    event.preventDefault();
    press(element);
  }
});

// A second after the page has loaded, Chromium's viewer takes the focus to say that it cannot open
// a PDF, and the keys would go dead. So a PDF keeps the focus only if the marker went to it.
function takeFocusBack({ target }) {
  // The page sees no click in a frame, only the pointer over it or an input that was no key.
  const clicked = document.querySelector("iframe:hover") || (navigator.userActivation?.isActive && !lastKey);
  if (clicked || lastKey === "Tab") return;
  setTimeout(() => document.activeElement.matches("iframe") && target.focus());
}
addEventListener("blur", takeFocusBack, { capture: true });

form.addEventListener("submit", ({ submitter }) => {
  if (submitter.value !== "skip") unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

modelAnswer.open = localStorage.getItem("model") !== "shut";
modelAnswer.addEventListener("toggle", () => {
  localStorage.setItem("model", modelAnswer.open ? "open" : "shut");
});
showTotal();
