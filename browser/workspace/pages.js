// The photographs and PDFs of a written answer.

import { announce, fromTemplate, onPress, setAvailable, setText } from "./dom.js";
import { Trouble } from "./server.js";

const BY_NAME = new Intl.Collator(undefined, { numeric: true });
const DONE = { up: "moved up", down: "moved down", turn: "turned", remove: "removed" };
const IN_DOUBT = "Look whether the list shows it, and try again if it does not.";

export class Pages {
  /** How many files and changes are on their way. */
  underWay = 0;
  #element;
  #list;
  #draft;
  #server;
  #question;
  #shown = "";
  #last = Promise.resolve();

  constructor(cell, draft, server) {
    this.#element = cell.querySelector(".pages");
    this.#list = this.#element.querySelector("ol");
    this.#question = cell.dataset.question;
    this.#draft = draft;
    this.#server = server;
    const input = this.#element.querySelector("input");
    const accepted = input.accept;
    input.addEventListener("change", () => {
      this.#addAll([...input.files]);
      input.value = "";
    });
    onPress(this.#element, "choose-files", (button) => {
      input.toggleAttribute("capture", "camera" in button.dataset);
      input.accept = "camera" in button.dataset ? "image/*" : accepted;
      input.click();
    });
    for (const action of Object.keys(DONE)) {
      onPress(this.#list, action, (button) => this.#change(button.closest("li"), action));
    }
    draft.onChange(() => this.#update());
  }

  get #pages() {
    return this.#draft.state.pages[this.#question] ?? [];
  }

  #addAll(files) {
    this.#element.querySelector(".refusals").replaceChildren();
    for (const file of files.sort((a, b) => BY_NAME.compare(a.name, b.name))) {
      const row = fromTemplate("upload");
      row.querySelector("bdi").textContent = file.name;
      this.#element.querySelector(".uploads").append(row);
      this.#inTurn(file.name, "added", () => this.#add(file, row)).finally(() => row.remove());
    }
  }

  async #add(file, row) {
    const largest = Number(this.#element.dataset.largest);
    if (file.size > largest) {
      throw new Trouble("refused", `It is larger than ${largest / 1e6} MB. Make it smaller.`);
    }
    const bar = row.querySelector("progress");
    await this.#server.upload(`pages/${this.#question}`, file, (share) => {
      // Without a value, the bar shows that the server is reading the file.
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
    });
  }

  async #change(row, action) {
    const { id, name } = row.dataset;
    const place = [...this.#list.children].indexOf(row);
    if (this.#list.ariaBusy === "true") return;
    if (action === "remove" && !confirm(`Remove ${name} from this answer?`)) return;
    this.#element.querySelector(".refusals").replaceChildren();
    this.#list.ariaBusy = "true";
    const path = `pages/${this.#question}/${id}`;
    await this.#inTurn(name, DONE[action], () => this.#server.post(path, { do: action, place }));
    this.#list.ariaBusy = "false";
    if (document.activeElement !== document.body) return;
    const moved = this.#list.children[place + ({ up: -1, down: 1 }[action] ?? 0)];
    const button = action !== "remove" && moved?.querySelector(`[data-do="${action}"]`);
    (button || this.#element.querySelector('[data-do="choose-files"]')).focus();
  }

  // One at a time, so that files keep their order.
  #inTurn(name, done, request) {
    this.underWay += 1;
    this.#last = this.#last.then(async () => {
      try {
        await request();
        announce(`${name} was ${done}.`);
      } catch (error) {
        const line = document.createElement("p");
        line.textContent = error.isInDoubt
          ? `${name} may not have been ${done}. ${error.message} ${IN_DOUBT}`
          : `${name} was not ${done}. ${error.message}`;
        this.#element.querySelector(".refusals").append(line);
      }
      await this.#draft.refresh();
      this.underWay -= 1;
    });
    return this.#last;
  }

  #update() {
    const mayEdit = this.#draft.state.may_edit;
    const wanted = JSON.stringify([this.#pages, mayEdit]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    this.#list.replaceChildren(...this.#pages.map((page, place) => this.#row(page, place)));
    for (const tools of this.#list.querySelectorAll(".tools")) tools.hidden = !mayEdit;
  }

  #row(page, place) {
    const row = fromTemplate("page");
    Object.assign(row.dataset, { id: page.id, name: page.name });
    row.querySelector("a").href = page.url;
    for (const name of row.querySelectorAll("bdi")) setText(name, page.name);
    if (page.is_picture) row.querySelector("img").src = page.url;
    else row.querySelector("img").remove();
    const mayTurn = page.is_picture || /\.pdf$/i.test(page.name);
    if (!mayTurn) row.querySelector('[data-do="turn"]').remove();
    const symbol = row.querySelector(".document");
    symbol.hidden = page.is_picture;
    symbol.textContent = page.name.split(".").at(-1).slice(0, 5).toUpperCase();
    setAvailable(row.querySelector('[data-do="up"]'), place > 0);
    setAvailable(row.querySelector('[data-do="down"]'), place < this.#pages.length - 1);
    return row;
  }
}
