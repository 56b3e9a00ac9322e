// Positions, as the server's text and as stacks to draw.

/** @typedef {number[][]} Stacks the discs on A, B and C, each from the bottom up */

export const pegNames = ["A", "B", "C"];

/** @param {Stacks} stacks */
export function positionText(stacks) {
  return stacks.map((stack, peg) => `${pegNames[peg]}:${stack.join(",")}`).join(" ");
}

/**
 * @param {string} position as the server writes it: "A:3,2 B:1 C:"
 * @returns {Stacks}
 */
export function stacksOf(position) {
  return position.split(" ").map((peg) => (peg.match(/\d+/g) ?? []).map(Number));
}

/**
 * A whole tower's peg, or else the position in full.
 * @param {string} position
 */
export function brief(position) {
  const used = position.match(/[ABC](?=:\d)/g);
  return used?.length === 1 ? used[0] : position;
}
