
/** Views of meshes, one behind the other, with a byte per pixel for its light, which is 0 where there is no mesh, and one
 * for its link: 0 if it has no value, 1 or 2 if it has that of the pixel to its left or above it, and 3 if it has the next cell's.
 * @param {{shape: number[], views: {title: string, sides?: string[]}[], light: string, links: string}} layout
 * @returns {Promise<Arrangement>} */
async function arrangeSurfaces({ shape, views, ...packed }) {
  const links = await inflate(packed.links), cells = new Int32Array(links.length), axes = [0, 1];
  for (let i = 0, next = 0; i < links.length; i++) cells[i] = links[i] === 0 ? -1 : links[i] === 3 ? next++ : cells[i - (links[i] === 1 ? 1 : shape[0])];
  return {
    shape, cells, axes, light: await inflate(packed.light),
    ground: (_, hasValue) => hasValue ? 210 : 130,
    where: place => `the point marked on the ${views[place[2]].title}`,
    tiles(width) {
      const zoom = Math.min(1, (width / (width < 600 ? 1 : 2) - 48) / shape[0]);
      return views.map(({ title, sides }, i) => ({ width: zoom * shape[0], height: zoom * shape[1], axes, place: [0, 0, i], label: title, sides }));
    },
  };
}

showMaps(".surfaces", arrangeSurfaces);
