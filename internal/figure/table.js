
/** A column has text, numbers, or both, when the text is shown and the numbers are sorted and saved.
 * Marks lists the rows that it marks, and upper has the other ends of intervals.
 * @typedef {{name: string, text?: string[], numbers?: ArrayLike<number>, upper?: ArrayLike<number>, marks?: number[], part?: string, rising?: boolean}} Column */
/** @typedef {"ascending" | "descending" | "other"} Direction The last is by size, whatever the sign. */

/** Writes a value as Number does in Go.
 * @param {number} value
 * @returns {string} */
function cellNumber(value) {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "";
  if (size >= 1e4 && size < 1e6) return value.toFixed(0);
  const rounded = Number(value.toPrecision(4));
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** Writes a cell as the result's files do: text that a spreadsheet would run as a formula gets an apostrophe.
 * @param {string | number} cell
 * @returns {string} */
function csvCell(cell) {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  const text = /^\s*[=+@-]/.test(cell) && !Number.isFinite(Number(cell)) ? "'" + cell : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A table that draws one page of its rows, and searches, sorts and saves all of them. */
class Table {
  /** @param {HTMLElement} root holds the table element */
  constructor(root) {
    this.root = root;
    this.perPage = Number(root.dataset.perPage ?? 25);
    /** @type {HTMLTableElement} */
    this.table = root.querySelector("table");
    const controls = appendNew(root, "div", { className: "controls" }), pager = appendNew(root, "div", { className: "pager" });
    root.prepend(controls);
    /** @type {HTMLInputElement} */
    this.search = appendNew(controls, "input", { type: "search", placeholder: "Search", ariaLabel: "Search the table", autocomplete: "off" });
    /** @type {HTMLSelectElement} */
    this.parts = appendNew(appendNew(controls, "label", { textContent: root.dataset.chooser + " " }), "select", { autocomplete: "off" });
    /** @type {HTMLInputElement} */
    this.onlyMarked = appendNew(appendNew(controls, "label"), "input", { type: "checkbox", autocomplete: "off" });
    this.markedCount = appendNew(this.onlyMarked.parentElement, "span");
    appendNew(controls, "button", { className: "csv", textContent: "CSV", title: "Save all rows and columns as CSV", onclick: () => this.save() });
    this.status = appendNew(pager, "span", { className: "quiet", role: "status" });
    this.previous = appendNew(pager, "button", { textContent: "Previous", onclick: () => this.turnTo(this.first - this.perPage) });
    this.next = appendNew(pager, "button", { textContent: "Next", onclick: () => this.turnTo(this.first + this.perPage) });
    const scroll = this.table.parentElement, hint = appendNew(root, "p", { className: "quiet hint", textContent: "Scroll sideways for more columns.", hidden: true });
    scroll.after(hint);
    const watcher = new ResizeObserver(() => { hint.hidden = scroll.scrollWidth <= scroll.clientWidth + 1; });
    for (const box of [scroll, this.table]) watcher.observe(box);
    /** @type {HTMLElement} */
    this.unprinted = appendNew(root, "p", { className: "quiet unprinted" });
    this.search.addEventListener("input", () => this.filter());
    this.onlyMarked.addEventListener("change", () => this.filter());
    this.parts.addEventListener("change", () => this.choosePart());
    addEventListener("beforeprint", () => this.found && this.drawForPaper());
    addEventListener("afterprint", () => this.found && this.turnTo(this.first));
  }

  /** Shows the data that the page holds. */
  async start() {
    const packed = this.root.dataset, rows = Number(packed.rows);
    const [columns, numbers] = await Promise.all([unpackJSON(packed.columns), unpackNumbers(packed.numbers)]);
    let used = 0;
    for (const column of columns) {
      if (column.numeric) column.numbers = numbers.subarray(used, used += rows);
      if (column.interval) column.upper = numbers.subarray(used, used += rows);
    }
    this.show(columns, rows);
    packed.ready = "true";
  }

  /** @param {Column[]} columns
   * @param {number} rows */
  show(columns, rows) {
    this.columns = columns;
    /** @type {number[]} all rows, as they are sorted */
    this.order = [...Array(rows).keys()];
    /** @type {{column?: Column, direction?: Direction}} */
    this.sorted = {};
    /** @type {string[] | undefined} each row's text, once it is searched */
    this.texts = undefined;
    const parts = new Set(columns.map(column => column.part).filter(Boolean));
    this.parts.replaceChildren(...["all", ...parts].map(part => new Option(part, part)));
    this.parts.parentElement.hidden = parts.size < 2;
    this.choosePart();
  }

  /** Draws the headings of the chosen part. Its first column then sorts the rows, by size if it has signs. */
  choosePart() {
    const part = this.parts.selectedIndex > 0 ? this.parts.value : "", row = this.table.createTHead().rows[0];
    this.shown = this.columns.filter(column => !part || !column.part || column.part === part);
    const marking = this.shown.some(column => column.marks) ? this.shown : this.columns; // a hidden unit has no test of its own
    this.marked = new Set(marking.flatMap(column => column.marks ?? []));
    this.markedCount.textContent = ` Only ${this.root.dataset.markedAs} (${this.marked.size.toLocaleString("en")})`;
    this.onlyMarked.parentElement.hidden = !this.root.dataset.markedAs;
    row.replaceChildren();
    for (const column of this.shown) {
      const heading = appendNew(row, "th", { className: column.numbers ? "number" : "", scope: "col", onclick: () => this.sortAgain(column) });
      appendNew(heading, "button", { textContent: column.name, title: "Sort by " + column.name });
    }
    const leading = part ? this.shown.find(column => column.part) : undefined, directions = leading ? this.directions(leading) : [];
    this.sort(leading, directions.includes("other") ? "other" : directions[0]);
  }

  /** @param {Column} column
   * @returns {Direction[]} those that its heading goes through */
  directions({ numbers, rising }) {
    if (!numbers || rising) return ["ascending", "descending"];
    return this.order.some(row => numbers[row] < 0) ? ["descending", "ascending", "other"] : ["descending", "ascending"];
  }

  /** @param {Column} column */
  sortAgain(column) {
    const all = this.directions(column), now = this.sorted.column === column ? all.indexOf(this.sorted.direction) : -1;
    this.sort(column, all[(now + 1) % all.length]);
  }

  /** Ties keep the order in which the rows came, and empty cells go last.
   * @param {Column | undefined} column
   * @param {Direction} direction */
  sort(column, direction) {
    const sign = direction === "ascending" ? 1 : -1, collator = new Intl.Collator("en", { numeric: true });
    const keys = column?.numbers && Float64Array.from(column.numbers, value => Number.isNaN(value) ? Infinity : sign * (direction === "other" ? Math.abs(value) : value));
    this.order.sort((a, b) => (keys ? keys[a] - keys[b] : column && sign * collator.compare(column.text[a], column.text[b])) || a - b);
    this.sorted = { column, direction };
    this.shown.forEach((other, i) => { this.table.tHead.rows[0].cells[i].ariaSort = other === column ? direction : null; });
    this.filter();
  }

  /** Keeps the rows that hold every word of the search. Those with a cell that is just the search come first. */
  filter() {
    /** @type {(text: string) => string} with a hyphen for the dash of an edge, which keyboards lack */
    const plain = text => text.toLowerCase().replaceAll("–", "-");
    const wanted = plain(this.search.value.trim()), terms = wanted.split(/\s+/);
    this.found = this.onlyMarked.checked ? this.order.filter(row => this.marked.has(row)) : this.order;
    if (wanted) {
      const worded = this.columns.filter(column => !column.numbers), searched = worded.length ? worded : this.columns;
      this.texts ??= Array.from(this.order.keys(), row => plain(`\n${searched.map(column => this.cell(column, row)).join("\n")}\n`));
      /** @type {(row: number) => number} */
      const exact = row => Number(this.texts[row].includes(`\n${wanted}\n`));
      this.found = this.found.filter(row => terms.every(term => this.texts[row].includes(term))).sort((a, b) => exact(b) - exact(a));
    }
    this.turnTo(0);
  }

  /** @param {Column} column
   * @param {number} row
   * @returns {string} */
  cell(column, row) { return column.text?.[row] ?? cellNumber(column.numbers[row]); }

  /** @param {number} first the place among the rows found at which the page starts */
  turnTo(first) {
    if (first < 0 || first > 0 && first >= this.found.length) return;
    this.first = first;
    this.drawRows(first, this.perPage);
    // They are not disabled, since that would take the keyboard's focus away.
    this.previous.ariaDisabled = first === 0;
    this.next.ariaDisabled = first + this.perPage >= this.found.length;
  }

  /** Paper cannot turn pages or scroll, so a short table is printed whole, and another says what it leaves out. */
  drawForPaper() {
    const mostRows = 100, mostColumns = 10; // table.css hides the further columns
    const whole = this.found.length <= mostRows, left = [];
    if (whole) this.drawRows(0, mostRows);
    if (!whole || this.found.length < this.order.length) left.push("the other rows");
    const columns = this.columns.length - Math.min(mostColumns, this.shown.length);
    if (columns) left.push(`${columns} of the ${this.columns.length} columns`);
    this.unprinted.textContent = left.length ? `Not printed: ${left.join(", and ")}. The page on screen has them, and saves them as CSV.` : "";
  }

  /** @param {number} first
   * @param {number} count */
  drawRows(first, count) {
    const rows = this.found.slice(first, first + count), body = this.table.tBodies[0];
    body.replaceChildren();
    for (const row of rows) {
      const line = appendNew(body, "tr", { className: this.marked.has(row) ? "marked" : "" });
      line.dataset.row = row;
      for (const column of this.shown) appendNew(line, "td", { className: column.numbers ? "number" : "", textContent: this.cell(column, row) });
    }
    const [from, to, found, all] = [first + 1, first + rows.length, this.found.length, this.order.length].map(count => count.toLocaleString("en"));
    const among = found === all ? "" : ` found among ${all}`;
    this.status.textContent = rows.length ? `Rows ${from}–${to} of ${found}${among}` : "No rows" + among;
    this.status.parentElement.hidden = rows.length > 0 && rows.length === this.order.length;
  }

  save() {
    const columns = this.columns.flatMap(({ name, text, numbers, upper }) => upper ? [[name + " from", numbers], [name + " to", upper]] : [[name, numbers ?? text]]);
    const lines = [columns.map(([name]) => csvCell(name)), ...this.order.map(row => columns.map(([, cells]) => csvCell(cells[row])))];
    download(new Blob(lines.map(line => line.join(",") + "\n"), { type: "text/csv" }), fileName(this.root.closest("figure"), "csv"));
  }
}

for (const root of document.querySelectorAll(".table[data-columns]")) new Table(root).start();
