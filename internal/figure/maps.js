
/** How the cells of maps are arranged: as a grid of places, the first axis fastest, of which tiles show slices.
 * @typedef {Object} Arrangement
 * @property {number[]} shape
 * @property {Int32Array} cells of each place, or −1
 * @property {number[]} axes of the slice that stands for a map, and in which the arrow keys move
 * @property {boolean} [upward] whether a tile's second axis runs up the page
 * @property {number} [aspect] the height of that slice over its width, if maps can stand side by side
 * @property {Uint8Array} [light] on each place, from 0 to 63, if it is a smooth picture
 * @property {(offset: number, hasValue: boolean) => number} ground the grey where nothing is shown
 * @property {(width: number, cursor: number[]) => Tile[]} tiles
 * @property {(place: number[]) => string} where
 * @property {(place: number[]) => string} [slice] names the one through a place, if there are several */

/** Starts every drawing of maps of one arrangement.
 * @param {string} selector
 * @param {(layout: any) => Promise<Arrangement>} arrange */
function showMaps(selector, arrange) {
  document.querySelectorAll(".maps" + selector).forEach(async root => {
    /** @type {PackedMaps} */
    const packed = JSON.parse(root.querySelector("script").textContent);
    const fields = await Promise.all(packed.fields.map(field => unpackField(field, packed.pValues)));
    new MapFigure(root, packed, fields, packed.regionCells && await unpackCodes(packed.regionCells), await arrange(packed.layout));
    root.dataset.ready = "true";
  });
}

/** One of several maps, with its threshold, its colour bar, its peaks, and the value at a crosshair. */
class MapFigure {
  /** @param {HTMLElement} root
   * @param {PackedMaps} packed
   * @param {Field[]} fields
   * @param {Int32Array | undefined} regions of each cell
   * @param {Arrangement} grid */
  constructor(root, packed, fields, regions, grid) {
    Object.assign(this, { root, packed, fields, regions, grid, svg: root.querySelector("svg"), drawing: root.querySelector("svg g") });
    this.scales = packed.scales.map(scale => new ColourScale(scale));
    /** The threshold on p, which all tested views share. */
    this.level = packed.level;
    this.leastP = Math.min(0.01, packed.pValues[0]);
    /** @type {Object<string, HTMLInputElement & HTMLSelectElement>} */
    this.controls = Object.fromEntries([...root.querySelectorAll(".controls [name]")].map(control => [control.name, control]));
    /** @type {Map<string, string>} the pictures now shown, by all that they depend on */
    this.pictures = new Map();
    this.cursor = grid.shape.map(length => length >> 1);
    this.controls.view.append(...packed.views.map(view => new Option(view.title)));
    this.view = packed.views[0];
    this.choose(this.view, this.view.tested ? this.view.maps.reduce((most, map) => this.significant(map) > this.significant(most) ? map : most) : undefined);
    this.goToPeak(this.map.peaks[0]);
    root.querySelectorAll(".peaks").forEach(table => this.startPeaks(table));
    this.listenToControls();
    this.listenToDrawing();
    this.update();
    new ResizeObserver(() => { if (this.width() !== this.svg.viewBox.baseVal.width) requestAnimationFrame(() => this.draw()); }).observe(root);
  }

  get scale() { return this.scales[this.view.scale]; }

  get threshold() { return this.view.tested ? this.level : this.scale.threshold; }

  set threshold(value) {
    if (this.view.tested) this.level = Math.max(0, Math.min(1, value));
    else this.scale.threshold = this.scale.round(this.scale.type === "signed" ? Math.abs(value) : value);
  }

  width() { return Math.max(280, this.root.clientWidth || 980); }

  /** @param {MapView} view
   * @param {PackedMap} [map] by default, the one of the same name as now */
  choose(view, map) {
    this.view = view;
    this.map = map ?? view.maps.find(other => other.name === this.map?.name) ?? view.maps[0];
    this.controls.map.replaceChildren(...view.maps.map(other => new Option(other.short, undefined, false, other === this.map)));
    if (view.ownPlaces) this.goToPeak(this.map.peaks[0]);
  }

  /** @param {Peak} [peak] */
  goToPeak(peak) { this.cursor = this.placeOf(peak) ?? this.cursor; }

  /** @param {Peak} [peak]
   * @returns {number[] | undefined} */
  placeOf(peak) {
    const offset = peak?.cell >= 0 ? this.grid.cells.indexOf(peak.cell) : -1, [width, height] = this.grid.shape;
    return offset < 0 ? undefined : [offset % width, Math.floor(offset / width) % height, Math.floor(offset / width / height)];
  }

  /** @param {number[]} place
   * @returns {number} */
  offset([x, y, z]) { return x + this.grid.shape[0] * (y + this.grid.shape[1] * z); }

  /** @param {number} value
   * @param {number} [p]
   * @returns {boolean} */
  shows(value, p) { return this.view.tested ? p <= this.level : this.scale.reaches(value); }

  /** @param {PackedMap} map
   * @returns {number} its significant features, in sight or not */
  significant(map) { return this.fields[map.p].counts.reduce((sum, count, i) => this.packed.pValues[i] <= this.level ? sum + count : sum, 0); }

  /** @param {number} share of the slider's way
   * @returns {number} */
  thresholdAt(share) {
    return Number((this.view.tested ? this.leastP ** share : this.scale.floor + share * (this.scale.end - this.scale.floor)).toPrecision(2));
  }

  listenToControls() {
    const { view, map, threshold, slider, end, all } = this.controls;
    /** @type {(control: HTMLElement, change: () => void) => void} */
    const on = (control, change) => {
      control.addEventListener("input", () => { change(); this.update(control); });
      control.addEventListener("change", () => { change(); this.update(); });
    };
    on(view, () => this.choose(this.packed.views[view.selectedIndex]));
    on(map, () => { if (this.view.maps[map.selectedIndex] !== this.map) this.choose(this.view, this.view.maps[map.selectedIndex]); });
    on(threshold, () => { if (!threshold.validity.badInput) this.threshold = threshold.value ? threshold.valueAsNumber : this.thresholdAt(0); });
    on(slider, () => { this.threshold = this.thresholdAt(slider.valueAsNumber / 100); });
    on(end, () => {
      const value = this.scale.round(end.valueAsNumber);
      if (value > this.scale.floor && (this.scale.type !== "p" || value < 1)) this.scale.end = value;
    });
    on(all, () => {});
  }

  listenToDrawing() {
    /** @type {(event: MouseEvent) => void} */
    const move = event => {
      const [frame, place] = this.under(event);
      if (!frame) return;
      if (!frame.map) return this.moveTo(place);
      this.choose(this.view, frame.map);
      this.update();
    };
    this.svg.addEventListener("click", move); // so that a finger can still scroll the page
    this.svg.addEventListener("pointermove", event => {
      const [frame, place] = this.under(event);
      if (frame && !frame.map && event.pointerType === "mouse" && event.buttons === 1) this.moveTo(place);
      else if (frame && event.target.tagName === "image") event.target.dataset.tip = this.reading(frame.map ?? this.map, place);
    });
    this.drawing.addEventListener("keydown", event => {
      const [across, up] = this.grid.axes, depth = 3 - across - up, rise = this.grid.upward ? 1 : -1;
      const [axis, step] = { ArrowLeft: [across, -1], ArrowRight: [across, 1], ArrowUp: [up, rise], ArrowDown: [up, -rise], PageUp: [depth, 1], PageDown: [depth, -1] }[event.key] ?? [];
      if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.moveTo(this.cursor.with(axis, Math.max(0, Math.min(this.grid.shape[axis] - 1, this.cursor[axis] + (event.shiftKey ? 10 : 1) * step))));
    });
  }

  /** @param {number[]} place */
  moveTo(place) {
    this.cursor = place;
    this.moved = true;
    this.draw();
  }

  /** @param {MouseEvent} event
   * @returns {[Frame, number[]] | []} */
  under(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const frame = this.frames.find(f => x >= f.x && x < f.x + f.width && y >= f.y && y < f.y + f.height);
    if (!frame) return [];
    const [across, up] = frame.axes, { shape, upward } = this.grid, row = Math.floor((y - frame.y) / frame.height * shape[up]);
    return [frame, frame.place.with(across, Math.floor((x - frame.x) / frame.width * shape[across])).with(up, upward ? shape[up] - 1 - row : row)];
  }

  /** Brings all up to date, but for a control in which the reader is typing.
   * @param {HTMLElement} [busy] */
  update(busy) {
    const { view, map, threshold, slider, end, all } = this.controls, { scale } = this, several = this.view.maps.length > 1;
    view.parentElement.hidden = this.packed.views.length < 2;
    map.parentElement.hidden = !several;
    all.parentElement.hidden = !several || !this.grid.aspect;
    map.previousElementSibling.textContent = this.view.each.replace(/^./, letter => letter.toUpperCase()) || "Name";
    threshold.previousElementSibling.textContent = this.view.tested ? "Corrected p at most" : scale.type === "signed" ? "Size at least" : "At least";
    if (busy !== threshold) threshold.value = this.threshold;
    if (busy !== end) end.value = scale.end;
    const share = this.view.tested ? Math.log(this.level) / Math.log(this.leastP) : (this.threshold - scale.floor) / (scale.end - scale.floor);
    if (document.activeElement !== slider) slider.value = 100 * Math.max(0, Math.min(1, share || 0));
    if (this.peakTable) this.listPeaks();
    this.draw();
  }

  /** @returns {Peak[]} */
  peaks() { return this.map.peaks.filter(peak => this.shows(peak.value, peak.p)); }

  /** Makes the table of peaks, whose rows lead to them.
   * @param {HTMLElement} root */
  startPeaks(root) {
    const body = root.querySelector("tbody");
    /** @type {(event: Event) => void} */
    const go = event => this.moveTo(this.placeOf(this.peaks()[event.target.closest("tr").dataset.row]) ?? this.cursor);
    this.peakTable = new Table(root);
    body.addEventListener("click", go);
    body.addEventListener("keydown", event => { if (event.key === "Enter") go(event); });
    new MutationObserver(() => { for (const row of body.rows) row.tabIndex = 0; }).observe(body, { childList: true });
  }

  listPeaks() {
    const peaks = this.peaks(), { headings, regions } = this.packed;
    /** @type {Column[]} */
    const columns = headings.map((name, i) => headings.length > 1 ? { name, numbers: peaks.map(peak => Number(peak.where[i])) } : { name, text: peaks.map(peak => peak.where[i]) });
    if (this.scale.type !== "p") columns.push({ name: this.scale.title, numbers: peaks.map(peak => peak.value) });
    if (this.map.p >= 0) columns.push({ name: "corrected p", numbers: peaks.map(peak => peak.p), rising: true });
    if (regions) columns.push({ name: "Region", text: peaks.map(peak => peak.region ?? "no region") });
    this.peakTable.show(columns, peaks.length);
    this.peakTable.root.hidden = peaks.length === 0;
  }

  /** @param {PackedMap} map
   * @param {number[]} place
   * @returns {string} */
  reading(map, place) {
    const cell = this.grid.cells[this.offset(place)], value = this.fields[map.values].values[cell] ?? NaN, p = this.fields[map.p]?.values[cell];
    const test = p >= 0 && map.p !== map.values ? `, corrected p = ${Number(p.toPrecision(4))},` : "";
    const region = this.packed.regions ? ` in ${this.packed.regions[this.regions[cell] - 1] ?? "no region"}` : "";
    return `${this.named(map.name)} = ${this.scale.text(value)}${test} at ${this.grid.where(place)}${region}`;
  }

  /** @param {string} name of a map
   * @returns {string} with its kind */
  named(name) { return !name || `: ${this.scale.title}`.endsWith(": " + name) ? this.scale.title : `${this.scale.title}: ${name}`; }

  /** @param {Frame} frame
   * @param {PackedMap | null} map
   * @returns {string} the URL of its picture */
  paint({ axes: [across, up], place }, map) {
    const { shape, cells, light, upward, ground } = this.grid, { scale } = this, strides = [1, shape[0], shape[0] * shape[1]];
    const values = this.fields[map?.values]?.values, p = this.fields[map?.p]?.values, corner = this.offset(place.with(across, 0).with(up, 0));
    const pixels = new ImageData(shape[across], shape[up]);
    for (let row = 0, i = 0; row < pixels.height; row++) {
      for (let column = 0; column < pixels.width; column++, i += 4) {
        const offset = corner + column * strides[across] + (upward ? pixels.height - 1 - row : row) * strides[up], cell = cells[offset];
        const value = values && cell >= 0 ? values[cell] : NaN, hasValue = !Number.isNaN(value), lit = light ? light[offset] / 63 : 1;
        const colour = hasValue && this.shows(value, p?.[cell]) ? 3 * Math.round(254 * scale.share(value)) : -1;
        for (let channel = 0; channel < 3; channel++) pixels.data[i + channel] = lit * (colour < 0 ? ground(offset, hasValue) : scale.palette[colour + channel]);
        pixels.data[i + 3] = lit ? 255 : 0;
      }
    }
    return pictureURL(pixels);
  }

  /** @returns {Tile[]} a small picture of each map of the view, if they are wanted */
  thumbnails() {
    const { axes, aspect, slice } = this.grid, width = Math.min(110, 130 / aspect);
    if (this.controls.all.parentElement.hidden || !this.controls.all.checked) return [];
    return this.view.maps.map(map => {
      const own = this.view.ownPlaces && slice && this.placeOf(map.peaks[0]), none = this.view.tested && this.significant(map) === 0;
      return { width, height: width * aspect, axes, map, place: own || this.cursor, label: map.short + (own ? `, ${slice(own).replaceAll(" ", "\u00a0")}` : none ? " (none)" : "") };
    });
  }

  /** @returns {{title: string, threshold: number | null, signs: string[]}} */
  legend() {
    const { scale, view, threshold } = this, onScale = !view.tested || scale.type === "p";
    let rule = threshold > scale.floor || scale.type === "rising" && threshold !== 0 ? `, where ${scale.type === "signed" ? "its size is " : ""}≥ ${scale.text(threshold)}` : "";
    if (view.tested) rule = `, where ${onScale ? "" : "corrected "}p ≤ ${threshold}`;
    return { title: this.named(this.map.short) + rule, threshold: onScale ? threshold : null, signs: this.map.signs };
  }

  /** @returns {string} how many features are significant, if the threshold is on p */
  headline() {
    if (!this.view.tested) return "";
    const { thing, features, byRegion } = this.packed, count = this.significant(this.map), [some, all] = [count, features].map(n => n.toLocaleString("en"));
    const subject = count ? `${some} of ${all} ${thing}s` : "Nothing";
    return `${subject} ${count > 1 ? "are" : "is"} ${count && byRegion ? "in a region that is " : ""}significant${this.view.maps.length > 1 ? " for " + this.map.short : ""} at corrected p ≤ ${this.level}.`;
  }

  /** @param {Frame} frame
   * @returns {Shape[]} its edge, which is bold on the page if it is the chosen one among the small pictures */
  outline({ x, y, width, height, map }) {
    const box = { x, y, width, height, fill: "none", "pointer-events": "none" };
    return this.grid.light ? [] : [["rect", { ...box, stroke: "#9aa5ad", "stroke-width": 0.5 }], ...map === this.map ? [["rect", { ...box, class: "unsaved", stroke: "#e040fb", "stroke-width": 2 }]] : []];
  }

  /** @param {Frame} frame
   * @returns {Shape[]} */
  crosshair({ x, y, width, height, axes: [across, up], place }) {
    const { shape, upward } = this.grid, depth = 3 - across - up, rise = (this.cursor[up] + 0.5) / shape[up];
    if (place[depth] !== this.cursor[depth] || !upward && !this.moved) return [];
    const d = `M${x + width * (this.cursor[across] + 0.5) / shape[across]} ${y}v${height}M${x} ${y + height * (upward ? 1 - rise : rise)}h${width}`;
    return [["path", { class: "unsaved crosshair", d, stroke: "#e040fb", "stroke-width": 0.8, "pointer-events": "none" }]];
  }

  draw() {
    const width = this.width(), { grid, view, scale } = this, headline = linesWithin(this.headline(), width - 30), thumbnails = this.thumbnails();
    const main = arrangeTiles(grid.tiles(width, this.cursor), width, 15 * headline.length + 10);
    const bar = colourBar(scale, this.legend(), width, main.bottom);
    const heading = thumbnails.length ? linesWithin(`Each ${view.each}${grid.slice && !view.ownPlaces ? " at " + grid.slice(this.cursor) : ""}, on the same scale`, width - 30) : [];
    const others = arrangeTiles(thumbnails, width, bar.bottom + 15 * heading.length + (heading.length ? 14 : 0)), pictures = new Map();
    this.frames = [...main.frames, ...others.frames];
    const images = this.frames.map(frame => {
      const map = frame.map === undefined ? this.map : frame.map, [across, up] = frame.axes;
      const key = [map?.values, map?.p, view.tested, this.threshold, scale.end, across, up, frame.place[3 - across - up]].join();
      pictures.set(key, this.pictures.get(key) ?? this.paint(frame, map));
      const image = imageShape(frame, pictures.get(key), frame.map ? "thumbnail" : map ? "plane" : "mean", Boolean(grid.light));
      image[1]["data-axes"] = frame.axes.join("");
      return image;
    });
    this.pictures = pictures;
    showShapes(this.drawing, [
      ...images, ...textShapes(headline, width / 2, 14, { class: "headline", "font-size": 13 }), ...main.labels, ...bar.shapes, ...textShapes(heading, width / 2, bar.bottom + 20), ...others.labels,
      ...this.frames.flatMap(frame => this.outline(frame)), ...main.frames.flatMap(frame => [...frame.decorate?.(frame, this.peaks()) ?? [], ...this.crosshair(frame)]),
    ]);
    const height = Math.ceil(others.bottom);
    for (const [name, value] of Object.entries({ viewBox: `0 0 ${width} ${height}`, width, height })) this.svg.setAttribute(name, value);
    this.svg.dataset.name = [view.title, view.maps.length > 1 ? view.maps.indexOf(this.map) + 1 : "", this.map.short, "at", this.threshold].join(" ");
    this.root.querySelector(".reading").textContent = grid.upward || this.moved ? this.reading(this.map, this.cursor) : "Click the map, or use the arrow keys on it, to read a value.";
  }
}
