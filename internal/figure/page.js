"use strict";

/** Saves data under a file name.
 * @param {Blob} blob
 * @param {string} name */
function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

/** Saves the drawing that a figure shows.
 * @param {HTMLElement} figure
 * @param {"svg" | "png"} format */
async function save(figure, format) {
  const svg = figure.querySelector(".panel:not([hidden]) svg");
  const name = figure.querySelector("h3").textContent.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") + "." + format;
  const blob = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (format === "svg") return download(blob, name);
  const scale = 3, image = new Image(), canvas = document.createElement("canvas");
  image.src = URL.createObjectURL(blob);
  await image.decode();
  canvas.width = scale * svg.viewBox.baseVal.width;
  canvas.height = scale * svg.viewBox.baseVal.height;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob(png => download(png, name));
}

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

for (const figure of document.querySelectorAll("figure")) {
  const chooser = figure.querySelector(".chooser");
  chooser?.addEventListener("change", () =>
    figure.querySelectorAll(".panel").forEach((panel, i) => { panel.hidden = i !== chooser.selectedIndex; }));
  for (const format of figure.querySelector("svg") ? ["svg", "png"] : []) {
    const button = figure.querySelector(".bar").appendChild(document.createElement("button"));
    button.textContent = format.toUpperCase();
    button.title = "Save this figure as " + button.textContent;
    button.addEventListener("click", () => save(figure, format));
  }
}

for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));

document.addEventListener("pointermove", event => {
  const tip = document.getElementById("tip"), text = event.target.dataset?.tip;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20) + "px";
  tip.style.top = event.clientY + 14 + "px";
});
