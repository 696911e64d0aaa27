// Any table is sorted by a heading, and copied as a spreadsheet takes it.
const textOf = (cell) => (cell.title || cell.innerText).trim().replace(/\s+/g, " ");
const numberIn = (cell) => parseFloat(textOf(cell).replaceAll(",", "").replace("±", ""));

function sortBy(heading, sign) {
  const body = heading.closest("table").tBodies[0];
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = [...body.rows].map((row) => [row, textOf(row.cells[heading.cellIndex]), numberIn(row.cells[heading.cellIndex])]);
  const isBlank = (text) => ["", "–"].includes(text);
  keyed.sort(([, a, x], [, b, y]) => isBlank(a) - isBlank(b) || sign * (x - y || a.localeCompare(b, "en", { numeric: true })));
  body.append(...keyed.map(([row]) => row));
}

// Dash changes a table's cells in place.
const sortAgain = () => all("th[aria-sort]").forEach((heading) => sortBy(heading, heading.ariaSort === "ascending" ? 1 : -1));

function copyTable(button) {
  // Text that starts like a formula or a quotation stays text; a number loses the commas that part its thousands.
  const isNumber = (text, column) => column > 0 && /^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?(e[-+]\d+)?%?$/.test(text);
  const pasted = (text, column) => (isNumber(text, column) ? text.replaceAll(",", "") : text.replace(/^[=+\-@"]/, "'$&"));
  const { rows, dataset } = button.closest("table");
  const lines = [...rows].map((row) => [...row.cells].map(textOf).map(pasted).join("\t"));
  if (dataset.note) lines.push("", pasted(dataset.note.replace(/\s+/g, " "), 0));
  const put = (event) => (event.clipboardData.setData("text/plain", lines.join("\n")), event.preventDefault());
  addEventListener("copy", put, { once: true });
  button.classList.toggle("copied", document.execCommand("copy")); // unlike navigator.clipboard, it works on plain HTTP
  removeEventListener("copy", put);
  setTimeout(() => button.classList.remove("copied"), 1500);
}

listen("click keydown", ({ target, type, key }) => {
  if (target.matches(".copy")) return type === "click" && copyTable(target);
  if (target.matches("th") && (type === "click" || key === "Enter")) sortBy(target, target.ariaSort === "ascending" ? -1 : 1);
});
