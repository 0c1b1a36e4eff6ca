// The page's one dialog.

/** Show sentences under a title, and tell whether the person pressed the button named `yes`. */
export function ask({ title, sentences, yes = "", no = "Close" }) {
  const dialog = document.getElementById("dialog");
  const items = sentences.map((sentence) => {
    const item = document.createElement("li");
    item.textContent = sentence;
    return item;
  });
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("ul").replaceChildren(...items);
  dialog.querySelector('[data-answer="no"]').textContent = no;
  const agree = dialog.querySelector('[data-answer="yes"]');
  agree.textContent = yes;
  agree.hidden = !yes;
  dialog.onclick = ({ target }) => target.dataset.answer && dialog.close(target.dataset.answer);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
