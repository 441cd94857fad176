
/** @param {SVGSVGElement} svg a chart
 * @returns {(across: number, up: number) => number[]} the point of its plot at shares of the two axes */
function placer(svg) {
  const [left, right, bottom, top] = svg.querySelector(".plot").dataset.frame.split(" ").map(Number);
  return (across, up) => [left + across * (right - left), bottom + up * (top - bottom)].map(value => Math.round(10 * value) / 10);
}

/** Shows a wide chart's narrow drawing while the screen is narrow.
 * @param {HTMLElement} root */
async function followScreen(root) {
  const narrow = matchMedia("screen and (max-width: 600px)"), drawings = [root.querySelector("svg")];
  const show = async () => {
    if (narrow.matches) drawings[1] ??= document.createRange().createContextualFragment(await unpackJSON(root.dataset.narrow)).firstChild;
    root.querySelector("svg").replaceWith(drawings[Number(narrow.matches)]);
  };
  narrow.addEventListener("change", show);
  await show();
}

/** Reads out a curve where the pointer, a finger or the arrow keys are.
 * @param {HTMLElement} root */
async function readOut(root) {
  /** @type {{x: number, y: number, text: string}[]} */
  const readings = await unpackJSON(root.dataset.readings) ?? [];
  if (!readings.length) return;
  const line = appendNew(root, "p", { className: "readout", textContent: "Point at the curve, or use the arrow keys, to read it." });
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
  let current = -1;
  root.prepend(line);
  cursor.setAttribute("class", "unsaved cursor");
  Object.assign(root, { tabIndex: 0, role: "slider", ariaLabel: "Place on the curve", ariaValueMin: 1, ariaValueMax: readings.length, ariaValueNow: 1 });

  /** @param {number} index */
  function moveTo(index) {
    current = Math.max(0, Math.min(index, readings.length - 1));
    const { x, y, text } = readings[current], place = placer(root.querySelector("svg"));
    cursor.setAttribute("d", `M${place(x, 0)}L${place(x, 1)}M${place(x, y)}m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0`);
    root.querySelector(".plot").append(cursor);
    line.textContent = root.ariaValueText = text;
    root.ariaValueNow = current + 1;
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const svg = root.querySelector("svg"), place = placer(svg), box = svg.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width * svg.viewBox.baseVal.width, [left, right] = [place(0, 0)[0], place(1, 0)[0]];
    const away = readings.map(reading => Math.abs(reading.x - (x - left) / (right - left)));
    moveTo(away.reduce((nearest, distance, i) => distance < away[nearest] ? i : nearest, 0));
  }

  root.addEventListener("pointermove", point);
  root.addEventListener("pointerdown", point);
  root.addEventListener("keydown", event => {
    const leap = Math.ceil(readings.length / 20);
    const step = { ArrowRight: 1, ArrowLeft: -1, PageUp: leap, PageDown: -leap, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(current + step);
  });
}

for (const root of document.querySelectorAll(".chart")) {
  Promise.all([root.dataset.narrow && followScreen(root), root.dataset.readings && readOut(root)]).then(() => { root.dataset.ready = "true"; });
}
