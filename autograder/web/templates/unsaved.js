// Keeps what is typed in each form with data-keep, through a reload or the sending of another form.
const storeOf = (form) => `unsaved ${location.pathname} ${form.id}`;
const typedIn = (form) => Array.from(form.querySelectorAll(".field > :is(textarea, input)"));

for (const form of document.querySelectorAll("form[data-keep]")) {
  const stored = JSON.parse(sessionStorage.getItem(storeOf(form))) ?? {};
  for (const field of typedIn(form)) field.value ||= stored[field.name] ?? "";
  form.addEventListener("input", () => {
    const values = Object.fromEntries(typedIn(form).map((field) => [field.name, field.value]));
    sessionStorage.setItem(storeOf(form), JSON.stringify(values));
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(storeOf(form)));
}
