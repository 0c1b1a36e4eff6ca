// Keeps what is typed and chosen in each form with data-keep, until the site has taken it.
//
// That outlasts a reload, a request that fails, and the sending of another form. The attribute says
// whose it is, since somebody else may sign in in the same tab.
const LAST_SENT = `sent ${location.pathname}`;
const storeOf = (form) => `unsaved ${form.dataset.keep} ${location.pathname} ${form.id}`;
const fieldsOf = (form) => Array.from(form.querySelectorAll(".field > :is(textarea, input, select)"));
const boxesOf = (form) => Array.from(form.querySelectorAll("[type=checkbox]"));
const nameOf = (box) => `${box.name}=${box.value}`;

function keep(form) {
  const values = Object.fromEntries(fieldsOf(form).map((field) => [field.name, field.value]));
  const ticks = Object.fromEntries(boxesOf(form).map((box) => [nameOf(box), box.checked]));
  sessionStorage.setItem(storeOf(form), JSON.stringify({ values, ticks }));
}

function bringBack(form) {
  const { values = {}, ticks = {} } = JSON.parse(sessionStorage.getItem(storeOf(form))) ?? {};
  for (const field of fieldsOf(form)) {
    const value = values[field.name];
    if (value && (field.matches("select") || !field.value)) field.value = value;
  }
  for (const box of boxesOf(form)) {
    // A box with a value chooses somebody's answer, which the site may have a new reason to leave out.
    const mayBeTicked = box.checked || !box.hasAttribute("value");
    box.checked = mayBeTicked && (ticks[nameOf(box)] ?? box.checked);
  }
  const isTyped = fieldsOf(form).some((field) => values[field.name] && !field.matches("select"));
  if (isTyped) form.closest("details")?.setAttribute("open", "");
}

// The site says so on the next page when it has taken a form.
const lastSent = sessionStorage.getItem(LAST_SENT);
if (lastSent && document.querySelector(".notice.good[role=status]")) sessionStorage.removeItem(lastSent);
sessionStorage.removeItem(LAST_SENT);

for (const form of document.querySelectorAll("form[data-keep]")) {
  bringBack(form);
  form.addEventListener("input", () => keep(form));
  form.addEventListener("submit", () => sessionStorage.setItem(LAST_SENT, storeOf(form)));
}
