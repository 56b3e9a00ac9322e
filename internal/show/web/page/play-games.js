// The four games: where each starts, and what it says at the end.

import { byID, find } from "./dom.js";
import { Race } from "./play-race.js";
import { brief } from "./position.js";
import { ask, endsOf, offer, range, readAddress } from "./visitor.js";
import { grouped, plural } from "./wording.js";

/** @import { Game } from "./game.js" */
/** @import { Puzzle } from "./types.js" */

/**
 * @typedef {object} Setup
 * @property {Puzzle} puzzle
 * @property {string} task
 * @property {(game: Game) => string} result said once it is solved
 * @property {(game: Game) => string} [remark] said after each move
 * @property {Race} [race]
 */

/** @type {Record<string, {title: string, story: string, setUp: () => Promise<Setup>}>} */
export const games = {
  free: {
    title: "Play",
    story: "A move is wasted if it does not bring the end one move nearer. Undo gives it back.",
    setUp: free,
  },
  daily: {
    title: "The daily puzzle",
    story: "Everyone gets this same puzzle on this date. The next day brings a different number of discs.",
    setUp: daily,
  },
  race: {
    title: "Race the robot",
    story: "The robot’s time is what this machine takes for the same tower. Both clocks start at your first move.",
    setUp: race,
  },
  trilogic: {
    title: "The Trilogic Game",
    story: "In a Doctor Who story of 1966, the Toymaker set the Doctor this task, and allowed no mistake. " +
      "Take your time: your game is kept on this device.",
    setUp: trilogic,
  },
};

/** @param {Puzzle} puzzle */
function taskOf({ to, left_moves: left }) {
  const goal = brief(to);
  return `${goal.length === 1 ? `Bring every disc to ${goal}` : `Make the position ${goal}`}. It can be done in ${plural(left, "move")}.`;
}

/** @param {Game} game */
function score({ history, wasted }) {
  return `Solved in ${plural(history.length, "move")}, ${wasted ? `with ${grouped(wasted)} wasted` : "the fewest possible"}.`;
}

/**
 * @param {string} game
 * @param {number} mostDiscs
 * @param {number} discs
 */
function offerSizes(game, mostDiscs, discs) {
  offer("discs", range(Math.min(3, mostDiscs), mostDiscs), discs);
  find("size", HTMLFormElement).game.value = game;
  byID("size").hidden = false;
}

/** @returns {Promise<Setup>} */
async function free() {
  const puzzle = await ask("/puzzle/hint", endsOf(readAddress(["game", "discs", "from", "to"]), 4));
  offerSizes("free", 12, puzzle.discs);
  return { puzzle, task: taskOf(puzzle), result: score };
}

/** @returns {Promise<Setup>} */
async function daily() {
  // The visitor's own clock, since a server with no internet may have the wrong date.
  const now = new Date();
  const today = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((n) => String(n).padStart(2, "0")).join("-");
  const puzzle = await ask("/puzzle/daily", { date: readAddress(["game", "date"]).date ?? today });
  const day = new Date(puzzle.date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return { puzzle, task: `${day}. ${taskOf(puzzle)}`, result: score };
}

/** @returns {Promise<Setup>} */
async function race() {
  const { discs } = readAddress(["game", "discs"]);
  const robot = await ask("/solve-time", discs ? { discs } : {});
  const puzzle = await ask("/puzzle/hint", { discs: String(robot.discs) });
  offerSizes("race", robot.max_discs, robot.discs);
  const race = new Race(robot.solve_s, Number(puzzle.left_moves));
  return { puzzle, race, task: taskOf(puzzle), result: (game) => `${race.outcome()} ${score(game)}` };
}

/** @returns {Promise<Setup>} */
async function trilogic() {
  readAddress(["game"]);
  const puzzle = await ask("/puzzle/hint", { discs: "10" });
  const exactly = plural(puzzle.left_moves, "move");
  return {
    puzzle,
    task: `Bring ten discs to C in exactly ${exactly}.`,
    remark: (game) => (game.wasted ? "The Toymaker wins, unless you undo." : ""),
    result: (game) => (game.wasted ? `${score(game)} The Toymaker wins.` : `Exactly ${exactly}. You have beaten the Toymaker.`),
  };
}
