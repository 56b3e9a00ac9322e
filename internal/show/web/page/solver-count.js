// The calculator, and the table for 3 to 10 discs.

import { byID, find, onSubmit, write } from "./dom.js";
import { ask, latest, link, make, remember } from "./visitor.js";
import { capital, grouped, moveText, plural } from "./wording.js";

/** @import { Move } from "./types.js" */
/** @import { Query } from "./visitor.js" */
/** @typedef {{discs: number, expected_moves: string, opening: Move, times: {pace: string, text: string}[]}} Count */

const mostDigitsInFull = 60;

/** @param {Query} query */
export async function start({ discs = "64" }) {
  const field = find("count-discs", HTMLInputElement);
  const update = latest("/puzzle/count", drawCount);
  const count = () => {
    // An old answer must not stand beside a new question.
    write("count-answer", "");
    byID("count-all").hidden = true;
    return update({ discs: field.value });
  };
  field.value = discs;
  onSubmit("count-form", count);
  byID("count").hidden = false;
  await count();
  drawTable((await ask("/puzzle/table", {})).rows);
}

/** @param {Count} count */
function drawCount({ discs, expected_moves: moves, opening, times }) {
  const digits = grouped(moves);
  const long = moves.length > mostDigitsInFull;
  const shown = long ? `${digits.slice(0, digits.indexOf(",", 9))} … ${digits.slice(-11)}` : digits;
  byID("count-answer").replaceChildren(
    make("p", { className: "eyebrow" }, `The fewest moves for ${plural(discs, "disc")}`),
    make("p", { className: moves.length > 12 ? "big long" : "big" }, ...breakingAtCommas(shown)),
    make("p", { className: "muted" }, "That is 2", make("sup", {}, grouped(discs)),
      ` − 1, a number of ${plural(moves.length, "digit")}. The first move is ${moveText(opening)}.`),
    make("dl", { className: "tally" }, ...times.map(({ pace, text }) =>
      make("div", {}, make("dt", {}, capital(pace)), make("dd", {}, ...withPower(text))))),
  );
  Object.assign(byID("count-all"), { hidden: !long, open: false });
  write("count-digits", long ? digits : "");
  remember({ view: "count", discs: String(discs) });
}

/**
 * A browser would break a long number wherever the line ends, even inside a group.
 * @param {string} number
 */
function breakingAtCommas(number) {
  return number.split(",").flatMap((group, i) => (i ? [",", make("wbr", {}), group] : [group]));
}

/**
 * Sets "3 x 10^20" in type.
 * @param {string} text
 */
function withPower(text) {
  return text.split(/ x 10\^(\d+)/).flatMap((part, i) => (i % 2 ? [" × 10", make("sup", {}, grouped(part))] : [part]));
}

/** @param {Count[]} rows */
function drawTable(rows) {
  byID("table-head").append(...rows[0].times.map(({ pace }) => make("th", {}, capital(pace))));
  byID("table").replaceChildren(...rows.map(({ discs, expected_moves: moves, opening, times }) => make("tr", {},
    make("td", {}, make("a", { href: link("/solver", { discs: String(discs) }) }, String(discs))),
    make("td", { className: "number" }, grouped(moves)),
    make("td", {}, `${opening.from} to ${opening.to}`),
    ...times.map(({ text }) => make("td", {}, text)))));
}
