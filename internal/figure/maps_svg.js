
/** An element of a drawing: its tag, its attributes and its text.
 * @typedef {[string, Object<string, string | number>, string?]} Shape */
/** A picture of the slice through a place, along two axes. Under it stands its label, and beside it the names of its sides.
 * It shows the chosen map unless it names another, or null for none. Room is kept free to its left and below it, for what decorate draws.
 * @typedef {{width: number, height: number, axes: number[], place: number[], label?: string, sides?: string[], map?: PackedMap | null,
 *   room?: number[], decorate?: (frame: Frame, peaks: Peak[]) => Shape[]}} Tile */
/** @typedef {Tile & {x: number, y: number}} Frame */

/** Makes an element's children the given shapes. It changes only what differs, so that pictures do not flicker.
 * @param {SVGElement} parent
 * @param {Shape[]} shapes */
function showShapes(parent, shapes) {
  while (parent.children.length > shapes.length) parent.lastChild.remove();
  shapes.forEach(([tag, attributes, text = ""], i) => {
    let element = parent.children[i];
    if (element?.tagName !== tag) {
      const made = document.createElementNS(parent.namespaceURI, tag);
      if (element) element.replaceWith(made); else parent.append(made);
      element = made;
    }
    for (const name of element.getAttributeNames()) if (!(name in attributes)) element.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
    element.textContent = text.replace(/\p{Cc}/gu, " "); // which a saved SVG may not hold
  });
}

/** Breaks a text into lines that fit a width, between words where it can.
 * @param {string} text
 * @param {number} width
 * @returns {string[]} */
function linesWithin(text, width) {
  const letters = Math.max(4, Math.floor(width / 6.6));
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S.{0,${letters - 2}}[-_/]|\\S.{0,${letters - 1}}`, "gsu")) ?? [];
}

/** @param {string[]} lines
 * @param {number} x
 * @param {number} y of the first line's base
 * @param {Object<string, string | number>} [attributes]
 * @returns {Shape[]} */
function textShapes(lines, x, y, attributes) {
  return lines.map((line, i) => ["text", { x, y: y + 15 * i, "text-anchor": "middle", ...attributes }, line]);
}

/** Sets tiles in centred rows, with their labels.
 * @param {Tile[]} tiles
 * @param {number} width
 * @param {number} top
 * @returns {{frames: Frame[], labels: Shape[], bottom: number}} */
function arrangeTiles(tiles, width, top) {
  const narrowest = 100, frames = [], labels = [];
  /** @type {(tile: Tile) => number} */
  const span = tile => Math.max(narrowest, tile.width) + (tile.room?.[0] ?? 0) + (tile.sides ? 48 : 10);
  for (let first = 0, next; first < tiles.length; first = next) {
    let used = span(tiles[first]);
    for (next = first + 1; next < tiles.length && used + span(tiles[next]) <= width + 0.5; next++) used += span(tiles[next]);
    const row = tiles.slice(first, next), height = Math.max(...row.map(tile => tile.height));
    let x = (width - used) / 2, under = 0;
    for (const tile of row) {
      const [left, below] = tile.room ?? [0, 0], middle = x + (span(tile) + left) / 2, lines = linesWithin(tile.label ?? "", span(tile) - 4);
      const frame = { ...tile, x: middle - tile.width / 2, y: top + (height - tile.height) / 2 };
      labels.push(...textShapes(lines, middle, top + height + 15, { class: "label" }));
      tile.sides?.forEach((side, i) => labels.push(...textShapes([side], middle + (i - 0.5) * (tile.width + 22), top + height / 2 + 5, { class: "side", "font-weight": "bold", "font-size": 14 })));
      frames.push(frame);
      x += span(tile);
      under = Math.max(under, below + 15 * lines.length);
    }
    top += height + under + 12;
  }
  return { frames, labels, bottom: top };
}

/** @param {Frame | {x: number, y: number, width: number, height: number}} frame
 * @param {string} href
 * @param {string} name its class
 * @param {boolean} [smooth]
 * @returns {Shape} */
function imageShape({ x, y, width, height }, href, name, smooth) {
  const sharp = smooth ? {} : { "image-rendering": "optimizeSpeed", style: "image-rendering:pixelated" }; // programs know one or the other
  return ["image", { class: name, x, y, width, height, preserveAspectRatio: "none", ...sharp, href }];
}

/** @param {ImageData} pixels
 * @returns {string} */
function pictureURL(pixels) {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels.width, height: pixels.height });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

/** Draws a colour bar under its title, with the part that the threshold hides in grey.
 * @param {ColourScale} scale
 * @param {{title: string, threshold: number | null, signs: string[]}} legend the threshold is null if it is not on this scale
 * @param {number} width of the drawing
 * @param {number} top
 * @returns {{shapes: Shape[], bottom: number}} */
function colourBar(scale, { title, threshold, signs }, width, top) {
  const lines = linesWithin(title, width - 30), length = Math.min(420, width - 70), x = (width - length) / 2, y = top + 15 * lines.length + 4;
  const pixels = new ImageData(255, 1), signed = scale.type === "signed", start = { signed: -scale.end, rising: scale.floor, p: 1 }[scale.type];
  for (let i = 0; i < 255; i++) pixels.data.set([...scale.palette.subarray(3 * i, 3 * i + 3), 255], 4 * i);
  /** @type {(value: number) => number} */
  const at = value => x + length * scale.share(value);
  const shapes = [...textShapes(lines, width / 2, top + 12, { class: "title", "font-weight": "bold" }), imageShape({ x, y, width: length, height: 12 }, pictureURL(pixels), "scale", true)];
  const edges = threshold === null ? [] : [signed ? -threshold : start, threshold], ticks = [];
  if (edges.length) shapes.push(["rect", { x: at(edges[0]), y, width: at(edges[1]) - at(edges[0]), height: 12, fill: "#9aa5ad" }]);
  shapes.push(["rect", { x, y, width: length, height: 12, fill: "none", stroke: "#5c6770", "stroke-width": 0.5 }]);
  const crowded = signed && edges.length && at(edges[1]) - at(edges[0]) < 52;
  for (const value of [start, scale.end, ...(crowded ? [] : edges), ...(signed ? [0] : [])]) {
    if (ticks.some(other => Math.abs(at(other) - at(value)) < 3.5 * (scale.tick(other).length + scale.tick(value).length) + 2)) continue;
    ticks.push(value);
    shapes.push(["path", { d: `M${at(value)} ${y + 12}v4`, stroke: "#5c6770" }], ...textShapes([scale.tick(value)], at(value), y + 28, { class: "tick" }));
  }
  const words = signs.map(sign => linesWithin(sign, length / 2 + 20));
  words.forEach((sign, i) => shapes.push(...textShapes(sign, x - 25 + i * (length + 50), y + 44, { class: "sign", "text-anchor": i ? "end" : "start" })));
  return { shapes, bottom: y + 38 + 15 * Math.max(0, ...words.map(sign => sign.length)) };
}
