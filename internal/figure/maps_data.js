
/** What a drawing of maps holds. Its layout is read by the script of its arrangement. Headings stand over where a peak lies, a feature is a thing, and byRegion says that whole regions were tested.
 * Features counts those that have a value.
 * Level is the first threshold on p, and pValues lists all that occur, in rising order. A cell's region counts from 1.
 * @typedef {{layout: any, headings: string[], thing: string, byRegion: boolean, features: number, level: number, scales: MapScale[], views: MapView[],
 *   fields: PackedField[], pValues: number[], regions?: string[], regionCells?: string[]}} PackedMaps */
/** The colours run from floor to end: either way if signed, and from 1 for p. Extreme is the strongest value. Values and thresholds are rounded to step.
 * @typedef {{title: string, type: "signed" | "rising" | "p", floor: number, end: number, extreme: number, threshold: number, step: number, palette: string}} MapScale */
/** Maps on one scale. If tested, the threshold is on their p-values.
 * @typedef {{title: string, each: string, scale: number, tested: boolean, ownPlaces: boolean, maps: PackedMap[]}} MapView */
/** Values and p are indices of fields; p is −1 without a test. Signs says what the ends of the scale mean.
 * @typedef {{name: string, short: string, signs: string[], values: number, p: number, peaks: Peak[]}} PackedMap */
/** @typedef {{cell: number, where?: string[], region?: string, value: number, p?: number}} Peak */
/** A cell's number is 0 for no value. Without a step, it counts through pValues from 1, and counts has the features at each of those.
 * With one, 1 is zero, and the rest count halves of a step, upwards from 2 and downwards from −1.
 * @typedef {{step: number, cells: string[], counts?: string[]}} PackedField */
/** @typedef {{values: Float64Array, counts?: Int32Array}} Field */

/** @param {string[]} planes from packCodes
 * @returns {Promise<Int32Array>} */
async function unpackCodes(planes) {
  const bytes = await Promise.all(planes.map(inflate)), numbers = new Int32Array(bytes[0].length);
  bytes.forEach((plane, k) => plane.forEach((byte, i) => { numbers[i] |= byte << 8 * k; }));
  let last = 0;
  return numbers.map(change => last += change >>> 1 ^ -(change & 1));
}

/** A value comes back as the middle of its half of a step, and so on its own side of every threshold.
 * @param {PackedField} field
 * @param {number[]} pValues
 * @returns {Promise<Field>} */
async function unpackField({ step, cells, counts }, pValues) {
  const codes = await unpackCodes(cells), values = new Float64Array(codes.length);
  codes.forEach((code, i) => {
    if (code === 0) values[i] = NaN;
    else if (step === 0) values[i] = pValues[code - 1];
    else if (code !== 1) values[i] = (code + (code < 0 ? 0.5 : -1.5)) * step / 2;
  });
  return { values, counts: counts && await unpackCodes(counts) };
}

/** A colour scale with its threshold, both of which the reader can change. */
class ColourScale {
  /** @param {MapScale} packed */
  constructor(packed) {
    Object.assign(this, packed, { palette: bytesOf(packed.palette) });
    this.end = this.round(this.end);
    this.threshold = this.round(this.threshold);
  }

  /** @param {number} value
   * @returns {number} to the digits that the page holds */
  round(value) { return Number(this.step ? (Math.round(value / this.step) * this.step).toPrecision(12) : value.toPrecision(4)); }

  /** @param {number} value
   * @returns {string} */
  text(value) {
    if (Number.isNaN(value)) return "no value";
    const rounded = this.round(value);
    if (rounded === 0 && value !== 0) return `under ${this.text(this.step)} in size`;
    return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
  }

  /** @param {number} value
   * @returns {string} for the colour bar, whose ends say so if they stand for stronger values too */
  tick(value) {
    const beyond = Math.abs(value) === this.end && (this.type === "p" ? this.extreme < this.end : this.round(this.extreme) > this.end);
    return (beyond ? (this.type === "p" || value < 0 ? "≤ " : "≥ ") : "") + this.text(value).replace(/^-/, "−");
  }

  /** @param {number} value
   * @returns {number} its place on the colour bar, from 0 to 1 */
  share(value) {
    const share = this.type === "p" ? Math.log(value) / Math.log(this.end) : (value - this.floor) / (this.end - this.floor);
    return Math.max(0, Math.min(1, this.type === "signed" ? (1 + share) / 2 : share));
  }

  /** @param {number} value
   * @returns {boolean} whether it reaches the threshold; 0 is no finding */
  reaches(value) { return value !== 0 && (this.type === "signed" ? Math.abs(value) : value) >= this.threshold; }
}
