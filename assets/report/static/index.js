// Searches, filters and sorts the index of records.
"use strict";

const [search, standing, count] = ["input", "select", "output"].map((tag) => document.querySelector(tag));
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("th")];
const plain = (text) => text.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();

function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word)) || ![row.dataset.standing, ""].includes(standing.value);
  }
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} records`;
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const { compare } = new Intl.Collator("en", { numeric: true });
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  // Empty cells go last in both directions.
  body.append(...rows.sort((a, b) => !text(a) - !text(b) || sign * compare(text(a), text(b))));
}

for (const heading of headings) {
  const button = Object.assign(document.createElement("button"), { onclick: () => sortBy(heading) });
  button.append(...heading.childNodes);
  heading.append(button);
}
search.oninput = standing.onchange = filter;
filter();
