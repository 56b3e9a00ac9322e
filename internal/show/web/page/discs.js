// The discs' colours: one run from warm (disc 1) to cool (the largest).

/** Red, green and blue along the run. Each is light enough for `discInk`. */
const run = [
  [240, 122, 92],
  [243, 168, 92],
  [236, 208, 122],
  [150, 200, 150],
  [92, 184, 190],
  [112, 152, 222],
];

/** The colour of the number on a disc. */
export const discInk = "#101a2c";

/**
 * The colour of a disc in a set of `discs`.
 * @param {number} disc 1 is the smallest
 * @param {number} discs
 * @param {number} [light] from -1 (black) to 1 (white), for shading
 * @returns {string} a CSS colour
 */
export function discColour(disc, discs, light = 0) {
  const along = discs > 1 ? ((disc - 1) / (discs - 1)) * (run.length - 1) : 0;
  const stop = Math.min(Math.floor(along), run.length - 2);
  const channels = run[stop].map((from, i) => {
    const plain = from + (run[stop + 1][i] - from) * (along - stop);
    return Math.round(plain + light * (light > 0 ? 255 - plain : plain));
  });
  return `rgb(${channels.join(" ")})`;
}
