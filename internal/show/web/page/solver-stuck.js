// "I am stuck": the fewest moves from any position.

import { Arranger } from "./arranger.js";
import { byID, find, onSubmit, write } from "./dom.js";
import { brief } from "./position.js";
import { ask, latest, remember, setLink } from "./visitor.js";
import { moveText, plural } from "./wording.js";

/** @import { Puzzle } from "./types.js" */
/** @import { Query } from "./visitor.js" */

/**
 * @param {Query} _
 * @param {Query} ends
 */
export async function start(_, ends) {
  const typed = find("stuck-text", HTMLInputElement);
  const arranger = new Arranger({ board: "stuck-board", discs: "stuck-discs", goal: "stuck-goal" }, () => {
    update({ from: arranger.position, to: arranger.goal });
  });
  const update = latest("/puzzle/hint", draw);

  /** @param {Puzzle} puzzle */
  function draw({ from, to, left_moves: left, hint }) {
    arranger.show(from, to);
    typed.value = from;
    write("left", plural(left, "move"));
    write("next", hint ? `Begin with ${moveText(hint)}.` : "The discs are already there.");
    const puzzle = { from, to: brief(to) };
    remember({ view: "stuck", ...puzzle });
    setLink("stuck-list", "/solver", puzzle);
    setLink("stuck-play", "/play", puzzle);
    setLink("stuck-challenge", "/challenge", { kind: "finish", ...puzzle });
  }

  onSubmit("stuck-form", () => update({ from: typed.value, to: arranger.goal }));
  draw(await ask("/puzzle/hint", ends));
  byID("stuck").hidden = false;
}
