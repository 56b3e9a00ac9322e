// The front page, with three discs to try.

import { Board } from "./board.js";
import { byID, write } from "./dom.js";
import { Game } from "./game.js";
import { pegNames } from "./position.js";
import { ask, complain, make, reason } from "./visitor.js";
import { plural } from "./wording.js";

const discs = 3;

async function start() {
  const board = new Board(byID("board"), { onMove: (from, to) => game.act([pegNames[from] + pegNames[to]]) });
  const puzzle = await ask("/puzzle/hint", { discs: String(discs) });
  const game = new Game(puzzle, (news) => {
    board.show(game.stacks, 180);
    const made = plural(game.history.length, "move");
    if (game.solved) {
      const praise = game.wasted ? `Done in ${made}; it can be done in ${puzzle.left_moves}. ` : `Done in ${made}, and nobody can do better. `;
      byID("say").replaceChildren(praise, make("a", { href: "/play?discs=4" }, "Now try four discs"));
    } else if (news.kind === "refused") {
      write("say", reason(news.verdict.refusal));
    } else if (news.kind === "moved") {
      write("say", `${made} so far.`);
    } else if ("error" in news) {
      write("say", reason(news.error));
    }
  });
  board.show(game.stacks);
}

start().catch(complain);
