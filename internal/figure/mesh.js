
/** Views of meshes, with a byte per pixel for its light, from 0 where there is no mesh to 63, and one for its link: 0 if it
 * has no value, 1 or 2 if it has that of the pixel to its left or above it, and 3 if it has a map's next. A map's values are
 * signed bytes that count through the palette from its middle.
 * @typedef {{width: number, light: string, links: string, palette: number[][], maps: BrainMap[]}} SurfacePicture */

/** Colours the views with the chosen map, and again whenever the choice changes.
 * @param {HTMLElement} root */
async function showSurfaces(root) {
  /** @type {SurfacePicture} */
  const { width, palette, maps, ...packed } = JSON.parse(root.querySelector("script").textContent);
  const light = new Uint8Array(await inflate(packed.light)), links = new Uint8Array(await inflate(packed.links));
  const values = await Promise.all(maps.map(async map => new Int8Array(await inflate(map.bytes))));
  const places = new Int32Array(links.length), middle = palette.length >> 1;
  for (let i = 0, next = 0; i < links.length; i++) places[i] = links[i] === 0 ? -1 : links[i] === 3 ? next++ : places[i - (links[i] === 1 ? 1 : width)];

  const menu = root.querySelector("select"), slider = root.querySelector("input");
  const canvas = Object.assign(document.createElement("canvas"), { width, height: links.length / width });
  const draw = () => {
    const share = slider.valueAsNumber / 100, least = Math.max(1, share * middle), levels = values[menu.selectedIndex];
    const pixels = new ImageData(canvas.width, canvas.height), hidden = [210, 210, 210], noValue = [130, 130, 130];
    for (let i = 0; i < light.length; i++) {
      if (light[i] === 0) continue;
      const colour = places[i] < 0 ? noValue : Math.abs(levels[places[i]]) >= least ? palette[middle + levels[places[i]]] : hidden;
      for (let channel = 0; channel < 3; channel++) pixels.data[4 * i + channel] = colour[channel] * light[i] / 63;
      pixels.data[4 * i + 3] = 255;
    }
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    root.querySelector(".views").setAttribute("href", canvas.toDataURL());
    root.querySelector(".reading").textContent = menu.selectedOptions[0].text;
    showScale(root, maps[menu.selectedIndex].largest, share);
  };
  menu.addEventListener("change", draw);
  slider.addEventListener("input", draw);
  draw();
  root.dataset.ready = "true";
}

for (const root of document.querySelectorAll(".surfaces")) showSurfaces(root);
