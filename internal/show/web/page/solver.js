// The solver's page. The address names a view, whose module then takes over.

import { byID, find, write } from "./dom.js";
import { chooseTab, complain, currentAddress, endsOf, readAddress } from "./visitor.js";

/** @import { Query } from "./visitor.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string[]} keys of its address
 * @property {number} [discs] the usual number, for a view that takes a puzzle from the form
 * @property {() => Promise<{start: (query: Query, ends: Query) => Promise<void>}>} load
 */

const endKeys = ["discs", "from", "to"];

/** @type {Record<string, View>} */
const views = {
  moves: { title: "Every move", keys: [...endKeys, "at", "speed"], discs: 5, load: () => import("./solver-moves.js") },
  stuck: { title: "I am stuck", keys: endKeys, load: () => import("./solver-stuck.js") },
  count: { title: "How many moves?", keys: ["discs"], load: () => import("./solver-count.js") },
  tree: { title: "The recursion", keys: [...endKeys, "open"], discs: 5, load: () => import("./solver-tree.js") },
  rules: { title: "Two rules, no recursion", keys: [...endKeys, "at"], discs: 4, load: () => import("./solver-rules.js") },
};

/**
 * @param {string} view
 * @param {Query} ends
 */
function fillForm(view, ends) {
  const form = find("ends", HTMLFormElement);
  form.view.value = view;
  for (const key of endKeys) {
    form[key].value = ends[key] ?? "";
    form[key].parentElement.classList.toggle("wide", form[key].value.length > 2);
  }
  form.hidden = false;
}

async function share() {
  const address = currentAddress();
  try {
    await navigator.clipboard.writeText(address);
    write("shared", "The link is copied.");
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP.
    write("shared", address);
    getSelection()?.selectAllChildren(byID("shared"));
  }
}

async function start() {
  byID("share").onclick = share;
  const name = chooseTab("view");
  const { title, keys, discs, load } = views[name];
  document.title = `${title} · The Tower of Hanoi`;
  write("title", title);
  const query = readAddress(["view", ...keys]);
  const ends = endsOf(query, discs ?? 5);
  if (discs) fillForm(name, ends);
  await (await load()).start(query, ends);
}

start().catch(complain);
