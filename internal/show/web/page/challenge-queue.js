// The queue of challenges, and the visitor's own place in it.

import { byID, write } from "./dom.js";
import { make, recall, store } from "./visitor.js";
import { plural } from "./wording.js";

/** @import { Challenge, State } from "./types.js" */

const momentS = 5;

/** @param {number} waitS */
const about = (waitS) => (waitS < 90 ? `about ${5 * Math.round(waitS / 5)} seconds` : `about ${Math.round(waitS / 60)} minutes`);

/** @param {number} waitS */
const soon = (waitS) => (waitS < momentS ? "in a moment" : `in ${about(waitS)}`);

/** @param {number} waitS */
const after = (waitS) => (waitS < momentS ? "as soon as" : `${about(waitS)} after`);

/** @param {string} phase */
const atWork = (phase) => ["homing", "solving", "looking", "resting"].includes(phase);

/** @param {{name: string}} challenge */
const who = ({ name }) => make("bdi", {}, name || "A visitor");

export class Queue {
  /** @type {{id: number, name: string, to: string, begun: boolean} | null} the visitor's own challenge, which outlives a reload */
  #ticket = recall("challenge");
  /** A state that was sent before the challenge arrived says nothing about it. */
  #justJoined = false;
  waiting = false;

  /** @param {Challenge} challenge */
  join(challenge) {
    store("challenge", (this.#ticket = { id: challenge.id, name: challenge.name, to: challenge.to, begun: false }));
    this.#justJoined = this.waiting = true;
    this.#tell("Your challenge has been sent.", "");
  }

  /** Says that every state from now on knows of the challenge. */
  confirm() {
    this.#justJoined = false;
  }

  /** @param {State} state */
  update(state) {
    const { phase, notice, queue, round } = state;
    byID("queue").replaceChildren(...queue.map((challenge) => make("li", {}, who(challenge),
      this.#isMine(challenge) ? " (you)" : "",
      make("span", { className: "muted" }, ` · ${plural(challenge.expected_moves, "move")}${atWork(phase) ? `, ${soon(challenge.wait_s)}` : ""}`))));
    const serving = phase === "solving" && round?.id;
    byID("doing").replaceChildren(...(serving ? [who(round), " has the robot now. "] : [notice && `${notice} `]),
      queue.length > 0 ? "" : "Nobody is waiting.");
    if (!this.#justJoined || queue.some((challenge) => this.#isMine(challenge))) this.#follow(state);
  }

  /**
   * The id alone will not do, since a restarted server gives it out again.
   * @param {Challenge} challenge
   */
  #isMine({ id, name, to }) {
    return id === this.#ticket?.id && name === this.#ticket.name && to === this.#ticket.to;
  }

  /** @param {State} state */
  #follow({ phase, queue, round, next_s: nextS }) {
    const ticket = this.#ticket;
    if (!ticket) return;
    const queued = queue.find((challenge) => this.#isMine(challenge));
    const mine = round?.id === ticket.id && round.name === ticket.name ? round : null;
    this.waiting = Boolean(queued);
    if (queued) {
      const when = atWork(phase) ? soon(queued.wait_s) : `${after(queued.wait_s - (nextS ?? 0))} it is back at work`;
      this.#tell(`You are number ${queued.place} in the queue.`, ` The robot should start yours ${when}${queued.from && ", by setting your game up"}.`);
    } else if (mine && (mine.kind === "setup" || mine.done_moves !== mine.expected_moves)) {
      if (!ticket.begun) store("challenge", Object.assign(ticket, { begun: true }));
      const news = mine.kind === "setup" ? "It is your turn: the robot first sets your game up." : "It is your turn: look at the robot!";
      this.#tell(news, ` It has made ${mine.done_moves} of ${plural(mine.expected_moves, "move")}.`);
    } else {
      const over = mine || ticket.begun ? "Your turn is over. Thank you for playing!" : "Your challenge is no longer in the queue.";
      this.#tell(over, " You are welcome to send another.");
      store("challenge", (this.#ticket = null));
    }
  }

  /**
   * @param {string} news which a screen reader announces
   * @param {string} detail which changes too often for that
   */
  #tell(news, detail) {
    write("place", news);
    write("wait", detail);
  }
}
