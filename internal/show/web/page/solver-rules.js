// The two rules that need no recursion, with a board that follows them.

import { Board } from "./board.js";
import { byID, write } from "./dom.js";
import { pegNames, stacksOf } from "./position.js";
import { Pages } from "./solver-pages.js";
import { ask, make, remember } from "./visitor.js";
import { capital, grouped, moveText, plural } from "./wording.js";

/** @import { Move } from "./types.js" */
/** @import { Query } from "./visitor.js" */
/** @typedef {{rules: string[], why: string, counter: (Move & {bits: string})[]}} Rules */

/**
 * @param {Query} query
 * @param {Query} ends
 */
export async function start(query, ends) {
  const items = drawRules(await ask("/puzzle/rules", ends));
  const solution = await ask("/puzzle/solution", { ...ends, at: query.at ?? "0" });
  const total = BigInt(solution.expected_moves);
  const board = new Board(byID("rules-board"));
  const pages = new Pages(ends, solution, () => go(at));
  let at = BigInt(solution.at);

  /** @param {bigint} number */
  function go(number) {
    if (number < 0n || number > total) return;
    at = number;
    pages.want([at, at + 1n]);
    remember({ view: "rules", ...ends, at: String(at) });
    const [position, next] = [at > 0n ? pages.move(at)?.position : solution.from, pages.move(at + 1n)];
    if (!position || (!next && at < total)) return;
    const rule = next && (next.disc === 1 ? 1 : 2);
    board.show(stacksOf(position), 350);
    board.point(next ? [pegNames.indexOf(next.from), pegNames.indexOf(next.to)] : null);
    items.forEach((item, i) => (item.ariaCurrent = i + 1 === rule ? "step" : null));
    write("rules-now", next ? `Move ${grouped(at + 1n)} is by rule ${rule}: ${moveText(next)}.` : `Done, in ${plural(total, "move")}.`);
  }

  byID("rules-back").onclick = () => go(at - 1n);
  byID("rules-step").onclick = () => go(at + 1n);
  board.show(stacksOf(solution.position));
  go(at);
  byID("rules").hidden = false;
}

/**
 * Returns the element of each rule.
 * @param {Rules} answer
 */
function drawRules({ rules, why, counter }) {
  const items = rules.map((rule, i) => make("li", {}, make("p", { className: "eyebrow" }, `Rule ${i + 1}`), rule));
  byID("rule-list").replaceChildren(...items);
  write("why", why);
  byID("counter").replaceChildren(...counter.map((tick) => {
    const lit = tick.bits.length - tick.disc;
    return make("tr", {},
      make("td", {}, tick.move),
      make("td", { className: "number" }, tick.bits.slice(0, lit), make("b", {}, tick.bits[lit]), tick.bits.slice(lit + 1)),
      make("td", {}, capital(moveText(tick))));
  }));
  return items;
}
