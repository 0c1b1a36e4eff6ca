// Every page works without this. It adds progress, a check of file sizes, no double sending, and
// a viewer for photographs.

const SIGNED_OUT = "You are signed out, so this page no longer updates. Sign in again, and then come back to it.";
const TURNED_AWAY = "This page no longer updates. Load it again, and sign in again if you are asked to.";

// While an element has data-poll, fetch the page again. Swap that element, and those that follow it.
async function poll(wait) {
  const waiting = document.querySelector("[data-poll]");
  if (!waiting) return;
  await new Promise((resolve) => setTimeout(resolve, wait));
  const response = await fetch(`${location.pathname}?poll`, { redirect: "manual" }).catch(() => null);
  if (response?.status === 401) return stopPolling(waiting, SIGNED_OUT);
  // A university's sign-on redirects once it has expired, but so does a page that has gone.
  if (response?.type === "opaqueredirect" || [403, 404].includes(response?.status)) {
    return stopPolling(waiting, TURNED_AWAY);
  }
  if (response?.status === 200) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const finished = !page.querySelector("[data-poll]");
    for (const old of [waiting, ...(finished ? document.querySelectorAll("[data-follows]") : [])]) {
      const fresh = page.getElementById(old.id);
      if (!fresh || hasFields(old)) continue;
      old.replaceChildren(...fresh.childNodes);
      old.hidden = fresh.hidden;
      old.toggleAttribute("data-poll", fresh.hasAttribute("data-poll"));
    }
    suggestZone();
  }
  poll(Math.min(wait * 1.3, 3000));
}

function stopPolling(waiting, why) {
  const notice = made("p", "notice warn", why);
  notice.setAttribute("role", "alert");
  waiting.before(notice);
  waiting.querySelector(".waiting")?.classList.remove("waiting");
}

// Such an element is never swapped, since somebody may be typing in it.
function hasFields(element) {
  return element.querySelector(".field") !== null;
}

function suggestZone() {
  const field = document.querySelector("[data-zone]");
  if (field && !field.value) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.limit) return;
  const size = Array.from(target.files).reduce((sum, file) => sum + file.size, 0);
  const limit = Number(target.dataset.limit);
  target.setCustomValidity(size > limit ? `That is more than the limit of ${limit / 1e6} MB.` : "");
});

function maySend(form) {
  if (form.hasAttribute("aria-busy")) return false;
  const { confirm: question, confirmAgain, sent } = form.dataset;
  const asked = (sent && confirmAgain) || question;
  return !asked || confirm(asked);
}

// This listens first, so that no other script takes a form for sent that is stopped here.
function guardSending(event) {
  const form = event.target;
  if (!maySend(form)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  form.dataset.sent = "yes";
  form.setAttribute("aria-busy", "true");
  // A download, or a request that was stopped, leaves the page where it is.
  setTimeout(() => form.removeAttribute("aria-busy"), 3000);
}
document.addEventListener("submit", guardSending, { capture: true });

const ZOOMS = [1, 1.5, 2.25, 3.5, 5];
const PHOTOGRAPH_SIDE = 1000;

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// Let a picture be zoomed and turned. That changes only how it lies on this page.
function addViewer(picture, number) {
  const { naturalWidth, naturalHeight } = picture;
  const paper = made("span", "paper");
  const frame = made("span", "frame", paper);
  const tools = made("span", "viewer-tools");
  const viewer = made("span", "viewer", tools, frame);
  let zoom = 0;
  let turns = 0;

  function lay() {
    const [width, height] = turns % 2 ? [naturalHeight, naturalWidth] : [naturalWidth, naturalHeight];
    const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const down = frame.scrollTop / frame.scrollHeight;
    paper.style.width = `calc(min(100%, ${width}px) * ${ZOOMS[zoom]})`;
    paper.style.aspectRatio = `${width} / ${height}`;
    picture.style.width = `${(100 * naturalWidth) / width}%`;
    picture.style.rotate = `${90 * turns}deg`;
    viewer.classList.toggle("zoomed", zoom > 0);
    frame.scrollTo(across * frame.scrollWidth - frame.clientWidth / 2, down * frame.scrollHeight);
    tools.querySelector('[data-key="-"]').ariaDisabled = zoom === 0;
    tools.querySelector('[data-key="+"]').ariaDisabled = zoom === ZOOMS.length - 1;
  }

  const actions = [
    ["Zoom out", "-", () => (zoom = Math.max(zoom - 1, 0))],
    ["Zoom in", "+", () => (zoom = Math.min(zoom + 1, ZOOMS.length - 1))],
    ["Turn", "t", () => (turns = (turns + 1) % 4)],
  ];
  for (const [words, key, act] of actions) {
    const button = made("button", "button", words);
    button.type = "button";
    button.dataset.key = key;
    button.addEventListener("click", () => {
      act();
      lay();
    });
    tools.append(button);
  }
  frame.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) frame.scrollBy(-event.movementX, -event.movementY);
  });
  picture.draggable = false;
  frame.tabIndex = 0;
  viewer.setAttribute("role", "group");
  viewer.setAttribute("aria-label", `Picture ${number}`);
  picture.replaceWith(viewer);
  paper.append(picture);
  lay();
  viewer.dispatchEvent(new Event("viewer", { bubbles: true }));
}

document.querySelectorAll(".answer .picture img, .answer .text img").forEach((picture, index) => {
  function onceLoaded() {
    const least = picture.closest(".picture") ? 1 : PHOTOGRAPH_SIDE;
    if (Math.max(picture.naturalWidth, picture.naturalHeight) >= least) addViewer(picture, index + 1);
  }
  if (picture.complete) onceLoaded();
  else picture.addEventListener("load", onceLoaded, { once: true });
});

addEventListener("load", () => document.querySelector("[data-focus]")?.focus());
suggestZone();
poll(100);
