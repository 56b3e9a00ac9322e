// The page for playing: free play, the daily puzzle, the race and the Trilogic Game.

import { Board, pegOfKey } from "./board.js";
import { byID, find, write } from "./dom.js";
import { Game } from "./game.js";
import { games } from "./play-games.js";
import { brief, pegNames } from "./position.js";
import { chooseTab, complain, reason, recall, setLink, store } from "./visitor.js";
import { capital, grouped, moveText, plural } from "./wording.js";

/** @import { News } from "./game.js" */
/** @import { Setup } from "./play-games.js" */

const travelMS = 180;

/**
 * @param {string} name
 * @param {Setup} setup
 */
function play(name, { puzzle, task, result, remark, race }) {
  const identity = `${puzzle.from} to ${puzzle.to}`;
  const board = new Board(byID("board"), { onMove: (from, to) => act(pegNames[from] + pegNames[to]) });
  let game = new Game(puzzle, tell);

  /** @param {string} action */
  function act(action) {
    // Emptied first, so that the same refusal twice is announced twice.
    write("refusal", "");
    board.point(null);
    game.act([action]);
  }

  /** @param {News} news */
  function tell(news) {
    if (news.kind !== "queued") write("problem", "");
    switch (news.kind) {
      case "moved":
      case "undone":
        write("say", `${describe(news.kind, news.verdict)} ${remark?.(game) ?? ""}`);
        break;
      case "refused":
        write("say", "");
        write("refusal", reason(news.verdict.refusal));
        break;
      case "hint":
        if (!news.move) break;
        write("say", `Try ${moveText(news.move)}.`);
        board.point([pegNames.indexOf(news.move.from), pegNames.indexOf(news.move.to)]);
        break;
      case "waiting":
        write("say", "Waiting for the server. Play on: your moves are kept.");
        break;
      case "failed":
        complain(news.error);
    }
    draw();
    // A race cannot be paused, and free play has no trophy to keep.
    const keep = !race && !(name === "free" && game.solved);
    store(`game.${name}`, keep ? { identity, actions: game.record } : null);
  }

  function draw() {
    board.show(game.stacks, travelMS);
    race?.follow(game);
    write("made", grouped(game.history.length));
    write("wasted", grouped(game.wasted));
    write("left", grouped(game.now.left_moves));
    if (game.solved) write("say", "");
    write("result", game.solved ? result(game) : "");
    byID("game").ariaBusy = String(game.busy);
    byID("help").hidden = game.solved;
    find("hint", HTMLButtonElement).disabled = game.solved;
    const ends = { from: game.now.position, to: brief(puzzle.to) };
    setLink("to-solver", "/solver", ends);
    setLink("to-robot", "/challenge", { kind: "finish", ...ends });
  }

  function restart() {
    const worthKeeping = game.history.length >= 50 && !game.solved;
    if (worthKeeping && !confirm(`Start again, and lose your ${plural(game.history.length, "move")}?`)) return;
    game.abandon();
    game = new Game(puzzle, tell);
    for (const id of ["say", "refusal"]) write(id, "");
    board.cancel();
    board.point(null);
    game.act([]);
  }

  byID("undo").onclick = () => act("undo");
  byID("hint").onclick = () => act("hint");
  byID("restart").onclick = restart;
  byID("size").onsubmit = () => store(`game.${name}`, null);
  document.addEventListener("keydown", (event) => {
    const taken = event.defaultPrevented || event.target instanceof HTMLSelectElement;
    if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
    if (pegOfKey(event) >= 0) board.press(pegOfKey(event));
    else if (event.key === "Escape") board.cancel();
    else if (event.key.toLowerCase() === "u") act("undo");
    else if (event.key.toLowerCase() === "h" && !event.repeat) act("hint");
  });

  write("task", task);
  const saved = recall(`game.${name}`);
  game.act(saved?.identity === identity && Array.isArray(saved.actions) ? saved.actions : []);
  byID("game").hidden = false;
}

/**
 * @param {"moved" | "undone"} kind
 * @param {import("./game.js").Verdict} verdict
 */
function describe(kind, verdict) {
  if (kind === "undone") return `Took back ${moveText(verdict)}.`;
  return `${capital(moveText(verdict))}${verdict.wasted_moves ? `, which wastes ${plural(verdict.wasted_moves, "move")}` : ""}.`;
}

async function start() {
  const name = chooseTab("game");
  const { title, story, setUp } = games[name];
  document.title = `${title} · The Tower of Hanoi`;
  write("title", title);
  write("story", story);
  play(name, await setUp());
}

start().catch(complain);
