
/** Shows the tip of an element beside a point of the window, or hides it if there is none.
 * @param {Element | undefined} element
 * @param {{clientX: number, clientY: number}} [point] */
function showTip(element, point) {
  const tip = document.getElementById("tip"), text = element?.dataset?.tip;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0"; // or the edge of the window would narrow it while it is measured
  tip.style.left = scrollX + Math.max(0, Math.min(point.clientX + 12, innerWidth - tip.offsetWidth - 20)) + "px";
  tip.style.top = scrollY + Math.max(0, point.clientY - tip.offsetHeight - 10) + "px"; // above, where no finger hides it
}

/** @param {Element} element
 * @returns {{clientX: number, clientY: number}} */
function middleOf(element) {
  const box = element.getBoundingClientRect();
  return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
}

/** Finds what a finger meant, which is wider than a chart's points.
 * @param {PointerEvent} event
 * @returns {Element | undefined} */
function touched(event) {
  if (event.target.dataset?.tip) return event.target;
  let nearest, least = 24;
  for (const element of event.target.closest("svg")?.querySelectorAll("[data-tip]") ?? []) {
    const middle = middleOf(element), distance = Math.hypot(middle.clientX - event.clientX, middle.clientY - event.clientY);
    if (distance < least) [nearest, least] = [element, distance];
  }
  return nearest;
}

document.addEventListener("pointermove", event => showTip(event.pointerType === "touch" ? touched(event) : event.target, event));
document.addEventListener("pointerdown", event => showTip(touched(event), event));

// The arrow keys walk through a drawing's tips from left to right.
for (const panel of document.querySelectorAll(".panel:has([data-tip])")) {
  /** @type {Element | undefined} */
  let current;
  /** @type {(element?: Element) => void} */
  const moveTo = element => {
    current?.classList.remove("current");
    (current = element)?.classList.add("current");
    current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    showTip(current, current && middleOf(current));
  };
  Object.assign(panel, { tabIndex: 0, role: "group", ariaLabel: panel.closest("figure").querySelector("h3").textContent + ". The arrow keys read out its points." });
  panel.addEventListener("blur", () => { if (current) moveTo(); });
  panel.addEventListener("keydown", event => {
    if (event.target !== panel) return;
    const elements = [...panel.querySelectorAll("[data-tip]")].map(element => ({ element, ...middleOf(element) }))
      .sort((a, b) => a.clientX - b.clientX || a.clientY - b.clientY).map(each => each.element);
    const at = elements.indexOf(current), last = elements.length - 1;
    const next = { ArrowRight: Math.min(at + 1, last), ArrowLeft: Math.max(at - 1, 0), Home: 0, End: last, Escape: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    moveTo(elements[next]);
  });
}
