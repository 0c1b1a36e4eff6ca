const table = document.getElementById("students");
const body = table.tBodies[0];
const search = document.getElementById("search");
const shown = document.getElementById("shown");
const more = document.getElementById("more");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = Array.from(body.rows, (element) => {
  const cells = Array.from(element.cells, (cell) => cell.textContent.trim());
  return { element, cells, text: fold(cells.filter(isNaN).concat(cells[0]).join(" ")) };
});

// Laying out thousands of rows takes seconds, so only the first that match are shown at first.
let most = Number(table.dataset.most);

function refresh() {
  const words = fold(search.value).split(/\s+/);
  const matching = rows.filter((row) => words.every((word) => row.text.includes(word)));
  const visible = matching.slice(0, most);
  body.replaceChildren(...visible.map((row) => row.element));
  shown.textContent = `${visible.length} of ${rows.length} shown`;
  more.hidden = visible.length === matching.length;
}

function showAll() {
  most = Infinity;
  refresh();
}

refresh();
for (const row of rows) row.element.classList.remove("later");
search.parentElement.hidden = false;
search.addEventListener("input", refresh);
more.addEventListener("click", showAll);
window.addEventListener("beforeprint", showAll);

const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;
const headings = Array.from(table.tHead.rows[0].cells);
headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const numeric = heading.classList.contains("number");
    rows.sort((first, second) => {
      const a = first.cells[column], b = second.cells[column];
      if (!numeric) return sign * alphabetical(a, b);
      // No grade is not a low grade: it goes last in both directions.
      return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
    });
    refresh();
  });
});
