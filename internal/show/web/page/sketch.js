// A thumbnail of a position, cheap enough to redraw a listful in every frame.

import { shape } from "./board.js";
import { discColour } from "./discs.js";

const columnWidth = 44;
const floorY = 46;

export class Sketch {
  element = shape("svg", { class: "sketch", viewBox: `0 0 ${3 * columnWidth} 48`, "aria-hidden": "true" });
  #thickness;
  #slabs;

  /** @param {number} discs */
  constructor(discs) {
    this.#thickness = Math.min(7, 42 / discs);
    this.#slabs = Array.from({ length: discs }, (_, i) => {
      const width = 7 + (35 * (i + 1)) / discs;
      const height = this.#thickness * 0.9;
      return shape("rect", { x: -width / 2, width, height, rx: height / 2.5, fill: discColour(i + 1, discs) });
    });
    const pegHeight = discs * this.#thickness + 3;
    const pegs = [0.5, 1.5, 2.5].map((column) => `M${column * columnWidth} ${floorY}v${-pegHeight}`).join("");
    this.element.append(shape("path", { d: `M0 ${floorY + 0.5}h${3 * columnWidth}${pegs}` }), ...this.#slabs);
  }

  /** @param {import("./position.js").Stacks} stacks */
  show(stacks) {
    stacks.forEach((stack, peg) => stack.forEach((disc, level) => {
      const place = `translate(${(peg + 0.5) * columnWidth} ${floorY - (level + 1) * this.#thickness})`;
      const slab = this.#slabs[disc - 1];
      if (slab.getAttribute("transform") !== place) slab.setAttribute("transform", place);
    }));
    return this.element;
  }
}
