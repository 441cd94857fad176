
/** Three planes through a voxel, over the mean image. Axes run right, anterior and superior, and the underlay is 0 where there is no feature.
 * @param {{shape: number[], affine: number[][], spacing: number[], oriented: boolean, underlay: string}} layout
 * @returns {Promise<Arrangement>} */
async function arrangeVolume({ shape, affine, spacing, oriented, underlay }) {
  const greys = await inflate(underlay), size = shape.map((length, axis) => length * spacing[axis]);
  const all = [[1, 2], [0, 2], [0, 1]], broad = all.filter(axes => axes.every(axis => shape[axis] > 1)), planes = broad.length ? broad : all;
  const axes = planes.at(-1);
  let next = 0;
  /** @type {(voxel: number[]) => number[]} */
  const millimetres = voxel => affine.map(row => Math.round(10 * voxel.reduce((sum, index, axis) => sum + row[axis] * index, row[3])) / 10);
  /** @type {(voxel: number[], axes: number[]) => string} */
  const slice = (voxel, [across, up]) => `${"xyz"[3 - across - up]} = ${millimetres(voxel)[3 - across - up]} mm`;
  return {
    shape, axes, upward: true, aspect: size[axes[1]] / size[axes[0]],
    cells: Int32Array.from(greys, grey => grey ? next++ : -1),
    ground: offset => greys[offset],
    where: voxel => `(${millimetres(voxel).join(", ")}) mm`,
    slice: voxel => slice(voxel, axes),
    tiles(width, place) {
      const widths = planes.map(([across]) => size[across]), tallest = Math.max(...planes.map(([, up]) => size[up])), stacked = width < 600;
      const zoom = stacked ? Math.min((width - 50) / Math.max(...widths), 240 / tallest) : Math.min((width - 50 * planes.length) / widths.reduce((a, b) => a + b), 330 / tallest);
      return planes.map(axes => ({
        width: zoom * size[axes[0]], height: zoom * size[axes[1]], axes, place, label: slice(place, axes), sides: oriented ? [["L", "R"], ["P", "A"]][axes[0]] : ["?", "?"],
      }));
    },
  };
}

showMaps(".viewer", arrangeVolume);
