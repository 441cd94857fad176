
/** @param {string} text from packJSON
 * @returns {Promise<any>} */
async function unpackJSON(text) {
  return JSON.parse(new TextDecoder().decode(await inflate(text)));
}

/** @param {string} text from packNumbers
 * @returns {Promise<Float64Array>} */
async function unpackNumbers(text) {
  const planes = new Uint8Array(await inflate(text)), count = planes.length / 8, bytes = new Uint8Array(planes.length);
  for (let i = 0; i < count; i++) for (let b = 0; b < 8; b++) bytes[8 * i + b] = planes[b * count + i];
  return new Float64Array(bytes.buffer);
}
