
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

/** @param {string} address
 * @returns {Promise<HTMLImageElement>} */
async function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  return image;
}

/** @param {HTMLImageElement} image
 * @param {number} width
 * @param {number} height
 * @returns {HTMLCanvasElement} the image at that size, without smoothing */
function enlarged(image, width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false }).drawImage(image, 0, 0, width, height);
  return canvas;
}

/** Repeats the pixels of a map. Many programs smooth a picture whatever its style says, which would colour voxels that are not significant.
 * @param {SVGImageElement} picture */
async function sharpen(picture) {
  const image = await loadImage(picture.getAttribute("href")), times = Math.ceil(2 * picture.getAttribute("width") / image.width);
  picture.setAttribute("href", enlarged(image, times * image.width, times * image.height).toDataURL());
}

/** Copies a drawing without what serves only the page. The tips go too, as they name the samples.
 * @param {SVGSVGElement} shown
 * @returns {Promise<SVGSVGElement>} */
async function standalone(shown) {
  const svg = shown.cloneNode(true);
  await Promise.all([...svg.querySelectorAll("image[image-rendering]")].map(sharpen));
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
  const name = fileName(figure, format), svg = await standalone(figure.querySelector(".panel:not([hidden]) svg"));
  const blob = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (format === "svg") return download(blob, name);
  const scale = 3, { width, height } = svg.viewBox.baseVal;
  enlarged(await loadImage(URL.createObjectURL(blob)), scale * width, scale * height).toBlob(png => download(png, name));
}

for (const figure of document.querySelectorAll("figure:has(svg)")) {
  const buttons = appendNew(figure.querySelector(".bar"), "span", { className: "save" });
  for (const format of ["svg", "png"]) {
    appendNew(buttons, "button", { textContent: format.toUpperCase(), title: "Save this figure as " + format.toUpperCase(), onclick: () => save(figure, format) });
  }
}
