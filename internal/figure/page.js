"use strict";

/** Makes an element at the end of another.
 * @param {Element} parent
 * @param {string} tag
 * @param {object} [properties]
 * @returns {any} */
function appendNew(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

for (const figure of document.querySelectorAll("figure")) {
  const chooser = figure.querySelector(".chooser");
  chooser?.addEventListener("change", () =>
    figure.querySelectorAll(".panel").forEach((panel, i) => { panel.hidden = i !== chooser.selectedIndex; }));
}

// After Back, a browser would put the controls as they were, beside figures that start afresh.
for (const moment of ["DOMContentLoaded", "input"]) {
  addEventListener(moment, () => { for (const control of document.querySelectorAll("input, select")) control.autocomplete = "off"; }, true);
}
