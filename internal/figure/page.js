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

/** Names a file after a figure and what it now shows, so that no two views get one name.
 * @param {HTMLElement} figure
 * @param {string} extension
 * @returns {string} */
function fileName(figure, extension) {
  const parts = [figure.querySelector("h3").textContent, figure.querySelector(".chooser")?.value, figure.querySelector(".panel:not([hidden]) [data-name]")?.dataset.name];
  return parts.join(" ").toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-") + "." + extension;
}

/** Saves the drawing that a figure shows.
 * @param {HTMLElement} figure
 * @param {"svg" | "png"} format */
async function save(figure, format) {
  const svg = figure.querySelector(".panel:not([hidden]) svg").cloneNode(true), name = fileName(figure, format);
  for (const part of svg.querySelectorAll(".unsaved")) part.remove();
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

document.addEventListener("pointermove", event => {
  const tip = document.getElementById("tip"), text = event.target.dataset?.tip;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20) + "px";
  tip.style.top = event.clientY + 14 + "px";
});
