
/** @param {string} text in base 64
 * @returns {Uint8Array} */
function bytesOf(text) { return Uint8Array.from(atob(text), letter => letter.charCodeAt(0)); }

/** @param {string} text gzip in base 64
 * @returns {Promise<Uint8Array>} */
async function inflate(text) {
  return new Uint8Array(await new Response(new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @param {string} text from packJSON
 * @returns {Promise<any>} */
async function unpackJSON(text) {
  return JSON.parse(new TextDecoder().decode(await inflate(text)));
}

/** @param {string} text from packNumbers
 * @returns {Promise<Float64Array>} */
async function unpackNumbers(text) {
  const planes = await inflate(text), count = planes.length / 8, bytes = new Uint8Array(planes.length);
  for (let i = 0; i < count; i++) for (let b = 0; b < 8; b++) bytes[8 * i + b] = planes[b * count + i];
  return new Float64Array(bytes.buffer);
}
