
/** Saves data under a file name.
 * @param {Blob} blob
 * @param {string} name */
function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

/** The views that have been saved, by the name that their words give.
 * @type {Map<string, string[]>} */
const viewsByName = new Map();

/** Names a file after a figure and what it now shows. Views whose words differ only in case or signs, or not at all, are numbered.
 * @param {HTMLElement} figure
 * @param {string} extension
 * @returns {string} */
function fileName(figure, extension) {
  const figures = [...document.querySelectorAll("figure")], title = figure.querySelector("h3").textContent, chooser = figure.querySelector(".chooser");
  const titleRepeats = figures.some(other => other !== figure && other.querySelector("h3").textContent === title);
  const words = [titleRepeats ? figure.closest("section").querySelector("h2").textContent : "", title, chooser?.value,
    figure.querySelector(".panel:not([hidden]) [data-name]")?.dataset.name].join(" ");
  const name = [...words.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-")].slice(0, 100).join("");
  const view = [figures.indexOf(figure), chooser?.selectedIndex, words].join(), views = viewsByName.get(name) ?? [];
  if (!views.includes(view)) viewsByName.set(name, [...views, view]);
  const number = viewsByName.get(name).indexOf(view) + 1;
  return `${name}${number > 1 ? "_" + number : ""}.${extension}`;
}

/** Copies a drawing without what serves only the page. The tips go too, as they name the samples.
 * @param {SVGSVGElement} shown
 * @returns {SVGSVGElement} */
function standalone(shown) {
  const svg = shown.cloneNode(true);
  for (const part of svg.querySelectorAll(".unsaved")) part.remove();
  for (const part of [svg, ...svg.querySelectorAll("*")]) {
    for (const name of part.getAttributeNames()) if (/^(data-|aria-|tabindex$|role$)/.test(name)) part.removeAttribute(name);
    if (!part.hasAttribute("href")) continue;
    const address = part.getAttribute("href"); // older drawing programs know only SVG 1.1's form
    part.removeAttribute("href");
    part.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", address);
  }
  return svg;
}

/** Saves the drawing that a figure shows.
 * @param {HTMLElement} figure
 * @param {"svg" | "png"} format */
async function save(figure, format) {
  const svg = standalone(figure.querySelector(".panel:not([hidden]) svg")), name = fileName(figure, format);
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

for (const figure of document.querySelectorAll("figure:has(svg)")) {
  const buttons = appendNew(figure.querySelector(".bar"), "span", { className: "save" });
  for (const format of ["svg", "png"]) {
    appendNew(buttons, "button", { textContent: format.toUpperCase(), title: "Save this figure as " + format.toUpperCase(), onclick: () => save(figure, format) });
  }
}
