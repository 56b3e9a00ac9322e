// The race's two clocks.

import { byID, find, write } from "./dom.js";

/** @import { Game } from "./game.js" */

const tickMS = 100;

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  const rest = ((tenths % 600) / 10).toFixed(1);
  return tenths < 600 ? `${rest} s` : `${Math.floor(tenths / 600)} min ${rest.padStart(4, "0")} s`;
}

export class Race {
  #robotS;
  #fewestMoves;
  /** @type {Game | undefined} */
  #game;
  /** @type {number | undefined} */
  #startMS;
  #yourS = 0;

  /**
   * @param {number} robotS
   * @param {number} fewestMoves
   */
  constructor(robotS, fewestMoves) {
    this.#robotS = robotS;
    this.#fewestMoves = fewestMoves;
    write("robot-time", clock(robotS));
    byID("race").hidden = false;
    setInterval(() => this.#draw(), tickMS);
  }

  /** @param {Game} game */
  follow(game) {
    if (game !== this.#game) this.#startMS = undefined;
    this.#game = game;
    if (game.record.length > 0) this.#startMS ??= performance.now();
    this.#draw();
  }

  outcome() {
    const leadS = this.#robotS - this.#yourS;
    if (Math.abs(leadS) < 0.05) return "A dead heat with the robot.";
    return leadS > 0 ? `You beat the robot by ${clock(leadS)}.` : `The robot wins by ${clock(-leadS)}.`;
  }

  #draw() {
    const game = this.#game;
    if (!game) return;
    // The clock stops when the last move was made, so a slow network costs nothing.
    const nowMS = game.solved ? game.movedAtMS : performance.now();
    this.#yourS = Math.max(0, nowMS - (this.#startMS ?? nowMS)) / 1000;
    write("your-time", clock(this.#yourS));
    find("your-share", HTMLProgressElement).value = 1 - Number(game.now.left_moves) / this.#fewestMoves;
    find("robot-share", HTMLProgressElement).value = this.#yourS / this.#robotS;
  }
}
