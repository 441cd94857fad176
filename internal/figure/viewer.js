
/** A map, with a signed byte per voxel in which 127 stands for its largest size.
 * @typedef {{group: string, name: string, largest: number, bytes: string, peaks: {voxel: number[], value: number}[]}} BrainMap */
/** Axes run right, anterior and superior, the first fastest. A voxel's region counts from 1, with its lowest byte in the first of regionBytes.
 * @typedef {{shape: number[], affine: number[][], spacing: number[], underlay: string, palette: number[][], maps: BrainMap[], regions?: string[], regionBytes?: string[]}} Volumes */

/** @param {string} text gzip in base 64
 * @returns {Promise<ArrayBuffer>} */
function inflate(text) {
  const bytes = Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {number} value
 * @param {number} count of significant digits
 * @returns {string} */
function digits(value, count) {
  return value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(count - 1) : String(Number(value.toPrecision(count)));
}

/** Labels a colour bar, and covers the middle part that is hidden.
 * @param {HTMLElement} root
 * @param {number} largest
 * @param {number} share of largest, below which nothing is shown */
function showScale(root, largest, share) {
  const cover = root.querySelector(".hidden-range"), bar = root.querySelector(".scale").getBBox();
  cover.setAttribute("x", bar.x + bar.width * (1 - share) / 2);
  cover.setAttribute("width", bar.width * share);
  root.querySelector(".low").textContent = digits(-largest, 3);
  root.querySelector(".high").textContent = digits(largest, 3);
  root.querySelector("output").textContent = digits(share * largest, 2);
}

/** Three planes through one voxel of a map, over the mean image. */
class Viewer {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Volumes} */
    this.volumes = JSON.parse(root.querySelector("script").textContent);
    /** @type {HTMLSelectElement} */
    this.menu = root.querySelector("select");
    /** @type {HTMLInputElement} */
    this.slider = root.querySelector("input");
    /** @type {number[]} */
    this.voxel = this.volumes.shape.map(length => length >> 1);
  }

  async start() {
    this.underlay = new Uint8Array(await inflate(this.volumes.underlay));
    this.values = await Promise.all(this.volumes.maps.map(async map => new Int8Array(await inflate(map.bytes))));
    this.regionBytes = await Promise.all((this.volumes.regionBytes ?? []).map(async bytes => new Uint8Array(await inflate(bytes))));
    this.menu.addEventListener("change", () => this.choose(this.menu.selectedIndex, true));
    this.slider.addEventListener("input", () => this.draw());
    for (const plane of this.root.querySelectorAll(".plane")) {
      /** @type {(event: PointerEvent) => void} */
      const move = event => { if (event.buttons === 1) this.point(plane, event); };
      plane.addEventListener("pointerdown", move);
      plane.addEventListener("pointermove", move);
    }
    this.root.querySelectorAll(".thumbnail").forEach((thumbnail, i) =>
      thumbnail.addEventListener("click", () => this.choose(this.siblings()[i], false)));
    this.choose(0, true);
    this.root.dataset.ready = "true";
  }

  /** @returns {number[]} the maps of the same kind as the chosen one */
  siblings() {
    const maps = this.volumes.maps;
    return [...maps.keys()].filter(i => maps[i].group === maps[this.menu.selectedIndex].group);
  }

  /** @param {number} index of a map
   * @param {boolean} toPeak */
  choose(index, toPeak) {
    this.menu.selectedIndex = index;
    const peaks = this.volumes.maps[index].peaks ?? [], body = this.root.querySelector("tbody");
    if (toPeak && peaks.length) this.voxel = [...peaks[0].voxel];
    body.replaceChildren();
    for (const peak of peaks) {
      const row = body.insertRow();
      for (const text of [...this.millimetres(peak.voxel), digits(peak.value, 3)]) {
        Object.assign(row.insertCell(), { textContent: text, className: "number" });
      }
      if (this.volumes.regions) row.insertCell().textContent = this.region(peak.voxel);
      row.addEventListener("click", () => { this.voxel = [...peak.voxel]; this.draw(); });
    }
    this.draw();
  }

  /** @param {number[]} voxel
   * @returns {string[]} */
  millimetres(voxel) {
    return this.volumes.affine.map(row => String(Math.round(10 * voxel.reduce((sum, index, axis) => sum + row[axis] * index, row[3])) / 10));
  }

  /** @param {number[]} voxel
   * @returns {string} the name of its region, which is empty without an atlas */
  region(voxel) {
    const number = this.regionBytes.reduceRight((sum, bytes) => 256 * sum + bytes[this.offset(voxel)], 0);
    return this.volumes.regions ? this.volumes.regions[number - 1] ?? "no region" : "";
  }

  /** @param {Element} element
   * @returns {number[]} the axes that run across and up it */
  axes(element) { return [...element.dataset.axes].map(Number); }

  /** @param {SVGGElement} plane
   * @param {PointerEvent} event */
  point(plane, event) {
    const box = plane.querySelector("image").getBoundingClientRect(), shape = this.volumes.shape;
    const shares = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    this.axes(plane).forEach((axis, i) => { this.voxel[axis] = Math.max(0, Math.min(shape[axis] - 1, Math.floor(shares[i] * shape[axis]))); });
    this.draw();
  }

  /** @param {number[]} voxel
   * @returns {number} */
  offset([x, y, z]) { return x + this.volumes.shape[0] * (y + this.volumes.shape[1] * z); }

  /** Paints the slice of a map through the voxel.
   * @param {SVGGElement} plane
   * @param {number} map */
  paint(plane, map) {
    const [across, up] = this.axes(plane), { shape, palette } = this.volumes, voxel = [...this.voxel];
    const canvas = Object.assign(document.createElement("canvas"), { width: shape[across], height: shape[up] });
    const pixels = new ImageData(canvas.width, canvas.height), least = Math.max(1, 1.27 * this.slider.valueAsNumber);
    for (let i = 0; i < canvas.width * canvas.height; i++) {
      voxel[across] = i % canvas.width;
      voxel[up] = canvas.height - 1 - Math.floor(i / canvas.width);
      const at = this.offset(voxel), value = this.values[map][at], grey = this.underlay[at];
      pixels.data.set(Math.abs(value) >= least ? palette[value + 127] : [grey, grey, grey, 255], 4 * i);
    }
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    plane.querySelector("image").setAttribute("href", canvas.toDataURL());
  }

  draw() {
    const index = this.menu.selectedIndex, map = this.volumes.maps[index], place = this.millimetres(this.voxel);
    for (const plane of this.root.querySelectorAll(".plane")) {
      this.paint(plane, index);
      const [across, up] = this.axes(plane), box = plane.querySelector("image").getBBox(), normal = 3 - across - up;
      const x = box.x + box.width * (this.voxel[across] + 0.5) / this.volumes.shape[across];
      const y = box.y + box.height * (1 - (this.voxel[up] + 0.5) / this.volumes.shape[up]);
      plane.querySelector("path").setAttribute("d", `M${x} ${box.y}v${box.height}M${box.x} ${y}h${box.width}`);
      plane.querySelector(".place").textContent = `${"xyz"[normal]} = ${place[normal]} mm`;
    }
    const siblings = this.siblings();
    this.root.querySelectorAll(".thumbnail").forEach((thumbnail, i) => {
      thumbnail.style.display = i < siblings.length ? "" : "none";
      if (i >= siblings.length) return;
      this.paint(thumbnail, siblings[i]);
      thumbnail.querySelector("text").textContent = this.volumes.maps[siblings[i]].name.slice(0, 16);
      thumbnail.querySelector("text").setAttribute("font-weight", siblings[i] === index ? "bold" : "normal");
    });
    showScale(this.root, map.largest, this.slider.valueAsNumber / 100);
    const value = this.values[index][this.offset(this.voxel)] / 127 * map.largest;
    this.root.querySelector(".reading").textContent = `${this.menu.selectedOptions[0].text}: ${digits(value, 2)} at (${place.join(", ")}) mm`;
    this.root.querySelector(".region").textContent = this.region(this.voxel);
  }
}

for (const root of document.querySelectorAll(".viewer")) new Viewer(root).start();
