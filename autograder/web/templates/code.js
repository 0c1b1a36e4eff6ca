// The code page: a comment opens in place, so that nothing typed elsewhere on it is lost.
const form = document.getElementById("work");
const blank = document.getElementById("new-comment");
const panel = form.querySelector(".panel");
let unsaved = "unsaved" in form.dataset;

form.addEventListener("click", (event) => {
  const link = event.target.closest("a.at");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const line = link.parentElement;
  const name = line.id.replace("line", "comment");
  if (!form.elements[name]) {
    const box = blank.content.firstElementChild.cloneNode(true);
    const own = document.querySelector(`[data-own="${line.id}"]`);
    Object.assign(box.querySelector("textarea"), { name, value: own?.dataset.text ?? "" });
    Object.assign(box.querySelector("input"), { name: `was-${name}`, value: own?.dataset.text ?? "" });
    box.querySelector("button").value = line.id;
    (own ?? line).after(box);
  }
  form.elements[name].focus();
});

// Enter presses the button beside the field, and not the first of the page.
form.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey } = event;
  if (key !== "Enter" || !target.matches(ctrlKey || metaKey ? "input, textarea" : "input")) return;
  event.preventDefault();
  target.closest(".remark, .by-hand").querySelector("button").click();
});

form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", () => {
  unsaved = false;
  sessionStorage.setItem("code-scroll", JSON.stringify([location.pathname, scrollY, panel.scrollTop]));
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// After a save, go on reading at the same place. A field that was refused must be in view too.
const [path, down, panelDown] = JSON.parse(sessionStorage.getItem("code-scroll")) ?? [];
sessionStorage.removeItem("code-scroll");
addEventListener("load", () => {
  if (path === location.pathname) {
    scrollTo(0, down);
    panel.scrollTop = panelDown;
  }
  document.getElementById("refusal")?.scrollIntoView({ block: "nearest" });
});
