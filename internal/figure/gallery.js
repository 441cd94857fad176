
/** A picture beside the mean picture, or its three channels above theirs. A drawn pixel stands for merged × merged.
 * @param {{shape: number[], merged: number, underlay: string}} layout
 * @returns {Promise<Arrangement>} */
async function arrangePictures({ shape, merged, underlay }) {
  const greys = await inflate(underlay), axes = [0, 1], aspect = shape[1] / shape[0], colour = shape[2] > 1;
  const channels = colour ? ["red", "green", "blue"] : [""];
  return {
    shape, axes, aspect, cells: Int32Array.from(greys.keys()),
    ground: offset => greys[offset],
    where: ([x, y, channel]) => `${colour ? channels[channel] + " of " : ""}${merged > 1 ? `the strongest of ${merged} × ${merged} from ` : ""}pixel (${merged * x}, ${merged * y})`,
    slice: colour ? place => `its ${channels[place[2]]} channel` : undefined,
    tiles(room) {
      const width = Math.min(room / (colour ? 3 : 2) - 10, 360 / aspect);
      const maps = channels.map((label, i) => ({ width, height: width * aspect, axes, place: [0, 0, i], label }));
      return [...maps, ...maps.map(tile => ({ ...tile, map: null, label: "mean " + tile.label }))];
    },
  };
}

showMaps(".gallery", arrangePictures);
