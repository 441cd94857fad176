
/** Samples on two coordinates of the reader's choice. The page holds a drawing for each colouring, whose points this moves. */
class Scatter {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {SVGSVGElement[]} */
    this.drawings = [root.querySelector("svg"), ...[...root.querySelectorAll("template")].map(each => document.importNode(each.content.firstChild, true))];
    for (const svg of this.drawings) {
      const [x, y] = placer(svg)(1, 1);
      svg.querySelector(".plot").insertAdjacentHTML("beforeend", `<text class="picked" x="${x}" y="${y + 10}" text-anchor="end" font-weight="bold"></text>`);
    }
    this.controls = appendNew(root, "div", { className: "controls" });
    root.prepend(this.controls);
  }

  async start() {
    const packed = this.root.dataset;
    /** @type {[{names: string[], across: string[], up: string[], colourings: string[], levels: string[][], of: number[][]}, Float64Array]} */
    [this.all, this.shares] = await Promise.all([unpackJSON(packed.scatter), unpackNumbers(packed.shares)]);
    const { names, colourings } = this.all;
    this.across = this.addMenu("Across", names, names.length > 2);
    this.up = this.addMenu("Up", names, names.length > 2);
    this.up.selectedIndex = 1;
    this.colouring = this.addMenu("Colour by", colourings, colourings.length > 1);
    this.level = this.addMenu("Pick out", [], false);
    this.colouring.addEventListener("change", () => this.listLevels());
    this.controls.addEventListener("change", () => this.draw());
    this.listLevels();
    this.draw();
    packed.ready = "true";
  }

  /** @param {string} label
   * @param {string[]} names
   * @param {boolean} shown
   * @returns {HTMLSelectElement} */
  addMenu(label, names, shown) {
    const menu = appendNew(appendNew(this.controls, "label", { textContent: label + " ", hidden: !shown }), "select", { name: label, autocomplete: "off" });
    for (const name of names) menu.add(new Option(name));
    return menu;
  }

  listLevels() {
    const levels = this.all.levels[this.colouring.selectedIndex];
    this.level.replaceChildren(...["all", ...levels].map(name => new Option(name)));
    this.level.parentElement.hidden = levels.length < 3;
  }

  draw() {
    const svg = this.drawings[this.colouring.selectedIndex], of = this.all.of[this.colouring.selectedIndex], picked = this.level.selectedIndex - 1;
    const [across, up] = [this.across.selectedIndex, this.up.selectedIndex], groups = [...svg.querySelectorAll(".marks")], moved = groups.map(() => 0);
    if (!svg.isConnected) this.root.querySelector("svg").replaceWith(svg);
    svg.querySelector(".across").innerHTML = this.all.across[across];
    svg.querySelector(".up").innerHTML = this.all.up[up];
    const place = placer(svg);
    of.forEach((level, i) => {
      const point = groups[level].children[moved[level]++], [x, y] = place(this.shares[across * of.length + i], this.shares[up * of.length + i]);
      const attributes = point.tagName === "circle" ? { cx: x, cy: y } : { transform: `translate(${x} ${y})` };
      for (const [name, value] of Object.entries(attributes)) point.setAttribute(name, value);
    });
    groups.forEach((group, level) => group.setAttribute("opacity", picked < 0 || level === picked ? 1 : 0.12));
    svg.querySelector(".picked").textContent = picked < 0 ? "" : `${this.colouring.value} ${this.level.value} picked out`;
    const pair = this.all.names.length > 2 ? [this.across.value, this.up.value] : [];
    svg.dataset.name = [...pair, this.colouring.value && "by " + this.colouring.value, picked < 0 ? "" : this.level.value].join(" ");
  }
}

for (const root of document.querySelectorAll(".scatter")) new Scatter(root).start();
