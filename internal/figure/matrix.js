
/** A symmetric matrix, whose cells are those of its lower triangle, row by row. A row stands for so many merged nodes.
 * @param {{nodes: string[], merged: number}} layout
 * @returns {Promise<Arrangement>} */
async function arrangeMatrix({ nodes, merged }) {
  const rows = Math.ceil(nodes.length / merged), axes = [0, 1], cells = new Int32Array(rows * rows);
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column <= row; column++) cells[row * rows + column] = cells[column * rows + row] = cell++;
  }
  /** @type {(row: number) => string} */
  const named = row => merged > 1 ? `${nodes[row * merged]} to ${nodes[Math.min(nodes.length, (row + 1) * merged) - 1]}` : nodes[row];
  /** @type {(frame: Frame, peaks: Peak[], letters: number) => Shape[]} */
  const decorate = ({ x, y, width }, peaks, letters) => {
    const size = width / rows, shapes = [], text = { "font-size": 11, "text-anchor": "end" };
    for (let row = 0; row < rows; row += Math.ceil(12.5 / size)) {
      const at = (row + 0.5) * size, name = [...nodes[row * merged]];
      if (name.length > letters) name.splice(letters >> 1, name.length - letters + 1, "…");
      shapes.push(["path", { d: `M${x} ${y + at}h-4M${x + at} ${y + width}v4`, stroke: "#5c6770" }], ["text", { x: x - 7, y: y + at + 4, ...text }, name.join("")],
        ["text", { transform: `translate(${x + at + 4} ${y + width + 7}) rotate(-90)`, ...text }, name.join("")]);
    }
    for (const peak of peaks) { // in one triangle, so that the other shows the map alone
      const offset = cells.lastIndexOf(peak.cell), centre = { cx: x + (offset % rows + 0.5) * size, cy: y + (Math.floor(offset / rows) + 0.5) * size };
      shapes.push(["circle", { class: "unsaved", ...centre, r: Math.max(5, 0.45 * size), fill: "none", stroke: "#1f2933", "pointer-events": "all", "data-tip": `${peak.where[0]}: ${Number(peak.value.toPrecision(4))}` }]);
    }
    return shapes;
  };
  return {
    shape: [rows, rows, 1], cells, axes, aspect: 1,
    ground: (_, hasValue) => hasValue ? 255 : 165,
    where: ([column, row]) => merged > 1 ? `the strongest edge between ${named(column)} and ${named(row)}` : `${named(column)}–${named(row)}`,
    tiles(width) {
      const letters = Math.min(width < 600 ? 11 : 28, Math.max(...nodes.map(name => name.length))), margin = 7.6 * letters + 10; // names of regions are often in capitals
      const side = Math.min(40 * rows, 720, width - margin - 10);
      return [{ width: side, height: side, axes, place: [0, 0, 0], room: [margin, margin], decorate: (frame, peaks) => decorate(frame, peaks, letters) }];
    },
  };
}

showMaps(".matrix", arrangeMatrix);
