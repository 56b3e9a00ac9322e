// The view of every move: a board that plays the solution, beside its list.

import { Board } from "./board.js";
import { byID, find, onSubmit, write } from "./dom.js";
import { stacksOf } from "./position.js";
import { MoveList } from "./solver-list.js";
import { Pages } from "./solver-pages.js";
import { ask, latest, offer, remember, setLink } from "./visitor.js";
import { grouped, moveText } from "./wording.js";

/** @import { Solution } from "./solver-pages.js" */
/** @import { Query } from "./visitor.js" */

const speeds = ["1", "3", "10", "30", "100", "500", "2000"];
const stepMS = 300;
// After a longer gap, as when the tab was hidden, play goes on from where it was.
const longestFrameMS = 100;

/**
 * @param {Query} query
 * @param {Query} ends
 */
export async function start({ at = "0", speed = "3" }, ends) {
  if (!speeds.includes(speed)) throw new Error(`there is no speed “${speed.slice(0, 40)}”; use one of ${speeds.join(", ")}`);
  offer("speed", speeds, speed);
  const solution = await ask("/puzzle/solution", { ...ends, at });
  byID("moves").hidden = false;
  new Player(ends, solution).go(BigInt(solution.at));
}

class Player {
  #ends;
  #solution;
  #total;
  #pages;
  #list;
  #board = new Board(byID("moves-board"));
  #speed = find("speed", HTMLSelectElement);
  /** The moves made, and the moves that the board shows as made. */
  #at = 0n;
  #shown = -2n;
  /** The next animation frame, or 0 when paused. */
  #frame = 0;

  /**
   * @param {Query} ends
   * @param {Solution} solution
   */
  constructor(ends, solution) {
    this.#ends = ends;
    this.#solution = solution;
    this.#total = BigInt(solution.expected_moves);
    this.#pages = new Pages(ends, solution, () => this.#draw());
    this.#list = new MoveList(solution.discs, this.#total, (number) => this.go(number), () => this.#draw());
    this.#board.show(stacksOf(solution.position));
    write("expected", grouped(this.#total));
    if (solution.produced_moves === null) write("produced-label", "Moves produced so far");
    this.#makeRoomForCaption();

    byID("rewind").onclick = () => this.go(0n);
    byID("back").onclick = () => this.go(this.#at - 1n);
    byID("step").onclick = () => this.go(this.#at + 1n);
    byID("play").onclick = () => this.#toggle();
    byID("list").onkeydown = (event) => this.#key(event);
    // Play would drag the list back from under the reader.
    for (const kind of ["wheel", "touchmove"]) byID("list").addEventListener(kind, () => this.#pause(), { passive: true });
    this.#speed.onchange = () => this.#draw();
    const jump = latest("/puzzle/solution", (answer) => this.go(BigInt(answer.at)));
    onSubmit("jump", () => jump({ ...ends, at: find("jump-to", HTMLInputElement).value }));
  }

  /** A caption that grew by a line would take the buttons from under a finger. */
  #makeRoomForCaption() {
    const caption = byID("now");
    caption.textContent = `Move ${grouped(this.#total)} of ${grouped(this.#total)}: disc ${this.#solution.discs} from A to B`;
    caption.style.minHeight = `${caption.offsetHeight}px`;
    caption.textContent = "";
  }

  /**
   * Pauses at the position after a move.
   * @param {bigint} number
   */
  go(number) {
    this.#pause();
    if (number >= 0n && number <= this.#total) this.#moveTo(number);
  }

  /** @param {bigint} number */
  #moveTo(number) {
    this.#at = number;
    this.#list.reveal(number);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const number = { ArrowDown: this.#at + 1n, ArrowUp: this.#at - 1n, Home: 0n, End: this.#total }[event.key];
    if (number !== undefined) this.go(number);
    else if (event.key === " ") this.#toggle();
    else return;
    event.preventDefault();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    write("play", "Play");
    byID("now").ariaLive = "polite";
  }

  #toggle() {
    if (this.#frame) return this.#pause();
    if (this.#at === this.#total) this.#moveTo(0n);
    write("play", "Pause");
    byID("now").ariaLive = "off";
    let dueMoves = 1;
    let lastMS = Infinity;
    const tick = (/** @type {number} */ nowMS) => {
      this.#frame = requestAnimationFrame(tick);
      dueMoves += (Number(this.#speed.value) * Math.max(0, Math.min(nowMS - lastMS, longestFrameMS))) / 1000;
      lastMS = nowMS;
      if (dueMoves >= 1) this.#advance(BigInt(Math.floor(dueMoves)));
      dueMoves %= 1;
    };
    this.#frame = requestAnimationFrame(tick);
  }

  /** @param {bigint} moves */
  #advance(moves) {
    const number = this.#at + moves < this.#total ? this.#at + moves : this.#total;
    const waiting = number > 0n && !this.#pages.move(number);
    byID("moves").ariaBusy = String(waiting);
    if (waiting) return;
    if (number === this.#total) this.#pause();
    this.#moveTo(number);
  }

  #draw() {
    const [at, pages] = [this.#at, this.#pages];
    const inSight = this.#list.draw(pages, at);
    // Two seconds of play ahead, and never less than the next page.
    const ahead = [];
    for (let moves = 0n; moves < 2n * BigInt(this.#speed.value); moves += pages.size) ahead.push(at + moves + pages.size);
    pages.want([at, ...inSight, ...ahead]);
    write("produced", grouped(this.#solution.produced_moves ?? pages.produced));
    remember({ ...this.#ends, at: String(at), speed: this.#speed.value });

    const move = at > 0n ? pages.move(at) : undefined;
    if (at === this.#shown || (at > 0n && !move)) return;
    const position = move?.position ?? this.#solution.from;
    const oneMove = at - this.#shown === 1n || this.#shown - at === 1n;
    const travelMS = this.#frame ? Math.min(850 / Number(this.#speed.value), 2 * stepMS) : stepMS;
    this.#board.show(stacksOf(position), oneMove && travelMS > 50 ? travelMS : 0);
    this.#shown = at;
    const start = this.#total > 0n ? "Before the first move" : "The discs are already there";
    write("now", move ? `Move ${grouped(at)} of ${grouped(this.#total)}: ${moveText(move)}` : start);
    setLink("moves-challenge", "/challenge", { to: position });
  }
}
