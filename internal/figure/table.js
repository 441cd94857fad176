
/** Sorts a table by a column, or reverses it if it is sorted so already.
 * @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0], numeric = heading.classList.contains("number");
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  /** @type {(row: HTMLTableRowElement) => string} */
  const text = row => row.cells[heading.cellIndex].textContent;
  const rows = [...body.rows].sort((a, b) =>
    numeric ? parseFloat(text(a)) - parseFloat(text(b)) : text(a).localeCompare(text(b), undefined, { numeric: true }));
  body.append(...(descending ? rows.reverse() : rows));
}

for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
