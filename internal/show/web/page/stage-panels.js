// What stands round the stage's drawing: progress, stages, counter, recursion and legend.

import { discColour } from "./discs.js";
import { byID, write } from "./dom.js";
import { paint, shape } from "./paint.js";
import { stacksOf } from "./position.js";
import { capital, checkers, grouped, plural } from "./wording.js";

/** @import { Round, State } from "./types.js" */

/** The most that fit the panel: bits at full size, lines of the recursion, digits at full size. */
const largeBits = 12;
const towerLines = 6;
const largeDigits = 6;

/**
 * @param {State} state
 * @param {boolean} simulated
 */
export function showPanels({ round, command, legend, queue, counts, checked_by: checkedBy }, simulated) {
  const forVisitor = round?.kind === "setup" || round?.kind === "challenge";
  // The panels change with the round, and not from move to move, which would be restless.
  byID("progress").hidden = !round;
  byID("counter").hidden = !round?.bits;
  byID("recursion").hidden = !round?.current;
  byID("challenge").hidden = !forVisitor;
  byID("rules").hidden = Boolean(round?.current);
  byID("legend").hidden = false;

  // The last move has not been checked before the machine is at rest.
  if (round) showProgress(round, command.kind === "none" ? result(checkedBy, simulated) : "Finishing");
  if (round?.current && round.bits) showCounter(round.bits, round.current.disc);
  if (round?.current) showRecursion(round);
  if (forVisitor) showChallenge(round);
  paint(byID("stages"), round?.stages.map(stage) ?? []);
  write("queue", queue.length > 0 ? `${queue.length} in the queue` : "");
  write("counts", `So far: ${plural(counts.rounds, "round")} and ${plural(counts.moves, "move")}.`);
  write("legend-time", legend.text);
}

/**
 * What can truly be said of a round that has ended.
 * @param {string[]} checkedBy
 * @param {boolean} simulated
 */
function result(checkedBy, simulated) {
  if (checkedBy.length > 0) return `Complete, checked by ${checkers(checkedBy)}`;
  return simulated ? "Complete" : "Moves made, not checked";
}

/**
 * @param {Round} round
 * @param {string} ending
 */
function showProgress(round, ending) {
  /** @type {Record<string, string>} */
  const titles = {
    tower: `A tower of ${plural(round.discs, "disc")}`,
    gather: "Gathering the discs",
    setup: "Setting up a visitor’s game",
    challenge: "A visitor’s challenge",
  };
  write("round", titles[round.kind]);
  write("move-label", round.current ? "Move" : "Made");
  write("move-number", grouped(round.current?.move ?? round.done_moves));
  write("move-total", `of ${grouped(round.expected_moves)}`);
  byID("move-number").parentElement?.classList.toggle("long", round.expected_moves.length > largeDigits);
  byID("share").setAttribute("value", String(Number(round.done_moves) / Number(round.expected_moves)));
  write("left", round.done_moves === round.expected_moves ? ending : `${capital(round.left_text)} left`);
}

/**
 * @param {string} bits
 * @param {number} lit the disc that moves
 */
function showCounter(bits, lit) {
  const cells = [...bits].map((bit, i) => {
    const disc = bits.length - i;
    const look = disc === lit ? "lit" : bit === "1" ? "set" : "";
    return shape("li", { class: look }, [shape("b", {}, bit), shape("small", {}, String(disc))]);
  });
  byID("bits").classList.toggle("many", bits.length > largeBits);
  paint(byID("bits"), cells);
  write("bit-rule", `The last 1 is in place ${lit}, so disc ${lit} moves.`);
}

/**
 * The outermost tower and the innermost ones, each with its three parts.
 * @param {Round} round
 */
function showRecursion({ recursion: towers, discs }) {
  const lines = towers.map(({ text, part }) =>
    shape("li", { "aria-label": `${text}, part ${part} of 3` }, [
      shape("span", {}, capital(text)),
      ...[1, 2, 3].map((each) => shape("i", { class: each < part ? "done" : each === part ? "now" : "" })),
    ]),
  );
  const skipped = lines.length - towerLines + 1;
  if (skipped > 1) lines.splice(1, skipped, shape("li", { class: "skipped" }, [shape("span", {}, `… ${skipped} more, each inside the last`)]));
  if (lines.length === 0) lines.push(shape("li", {}, [shape("span", {}, "This disc moves by itself")]));
  byID("towers").style.setProperty("--lines", String(Math.min(discs, towerLines)));
  paint(byID("towers"), lines);
}

/** @param {Round} round */
function showChallenge({ name, to }) {
  write("challenger", name || "A visitor");
  byID("goal").setAttribute("aria-label", `The goal: ${to}`);
  paint(byID("goal"), thumbnail(to));
}

/**
 * @param {string} first
 * @param {string} last
 */
function moveRange(first, last) {
  if (last.length > 7) return `To about ${Number(last).toExponential(1).replace("+", "")}`;
  if (first === last) return `Move ${grouped(last)}`;
  return last.length > 4 ? `To ${grouped(last)}` : `Moves ${grouped(first)}–${grouped(last)}`;
}

/**
 * @param {Round["stages"][number]} stage
 * @param {number} i
 */
function stage({ text, status, first_move: first, last_move: last, checkpoint }, i) {
  return shape("li", { class: status }, [
    shape("p", { class: "eyebrow" }, `Stage ${i + 1} · ${status}`),
    shape("p", { class: "when" }, moveRange(first, last)),
    shape("svg", { viewBox: "0 0 150 84", role: "img", "aria-label": `Checkpoint: ${checkpoint}` }, thumbnail(checkpoint)),
    shape("p", { class: "what" }, capital(text)),
  ]);
}

/** @param {string} position */
function thumbnail(position) {
  const stacks = stacksOf(position);
  const discs = stacks.flat().length;
  const ground = 62;
  const height = Math.min(10, 56 / discs);
  return stacks.flatMap((stack, peg) => {
    const x = 25 + 50 * peg;
    return [
      shape("path", { d: `M${x - 1} 2h2V${ground}h23v2h-48v-2h23z` }),
      shape("text", { x, y: 82 }, "ABC"[peg]),
      ...stack.map((disc, i) => {
        const width = 10 + (37 * disc) / discs;
        const y = ground - (i + 1) * height;
        return shape("rect", { x: x - width / 2, y, width, height: 0.88 * height, rx: height / 2.5, fill: discColour(disc, discs) });
      }),
    ];
  });
}
