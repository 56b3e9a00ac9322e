// What the visitors' pages share: menus, complaints, the address, requests and storage.

import { APIError, get } from "./api.js";
import { find, write } from "./dom.js";
import { capital } from "./wording.js";

/** @typedef {Record<string, string>} Query */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Fills a menu, adding the chosen value if a link has brought an unusual one.
 * @param {string} id
 * @param {(string | number)[]} values
 * @param {string | number} chosen
 */
export function offer(id, values, chosen) {
  const texts = [...new Set([...values, chosen].map(String))];
  const menu = find(id, HTMLSelectElement);
  if ([...menu.options].map((option) => option.value).join() !== texts.join()) {
    menu.replaceChildren(...texts.map((text) => new Option(text)));
  }
  menu.value = String(chosen);
}

/**
 * @param {number} first
 * @param {number} last
 */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** @param {unknown} error */
export const reason = (error) => `${capital(error instanceof Error ? error.message : String(error))}.`;

/** @param {unknown} error */
export const complain = (error) => write("problem", reason(error));

/**
 * Returns the address's parameters. An empty one counts as absent, since forms send those.
 * @param {string[]} keys the ones that this view knows
 * @returns {Query}
 */
export function readAddress(keys) {
  /** @type {Query} */
  const query = {};
  for (const [key, value] of new URLSearchParams(location.search)) {
    if (!keys.includes(key)) throw new Error(`this view has no “${key.slice(0, 40)}” in its address; use ${keys.join(", ")}`);
    if (key in query) throw new Error(`the address gives ${key} twice; give it once`);
    if (value.trim()) query[key] = value;
  }
  return query;
}

/**
 * Marks the tab that the address names, which is the first by default, and returns its name.
 * @param {string} key
 */
export function chooseTab(key) {
  const tabs = [...document.querySelectorAll("a")].filter((tab) => tab.dataset.tab);
  const names = tabs.map((tab) => String(tab.dataset.tab));
  const name = new URLSearchParams(location.search).get(key) || names[0];
  if (!names.includes(name)) throw new Error(`there is no ${key} “${name.slice(0, 40)}”; choose one of those above`);
  tabs[names.indexOf(name)].ariaCurrent = "page";
  return name;
}

/**
 * The puzzle that an address names, with a number of discs if it gives neither that nor a position.
 * @param {Query} query
 * @param {number} usualDiscs
 * @returns {Query}
 */
export function endsOf({ discs, from = "A", to = "C" }, usualDiscs) {
  return discs || !/\d/.test(from + to) ? { discs: discs ?? String(usualDiscs), from, to } : { from, to };
}

/**
 * @param {string} path
 * @param {Query} query
 */
export function link(path, query) {
  return `${path}?${String(new URLSearchParams(query)).replaceAll("%3A", ":").replaceAll("%2C", ",")}`;
}

/**
 * @param {string} id
 * @param {string} path
 * @param {Query} query
 */
export function setLink(id, path, query) {
  find(id, HTMLAnchorElement).href = link(path, query);
}

// Safari throws at more than 100 changes of address in 30 seconds.
const addressEveryMS = 350;
let address = location.href;
let addressTimer = 0;

/**
 * Keeps the address in step with the view.
 * @param {Query} query
 */
export function remember(query) {
  address = location.origin + link(location.pathname, query);
  if (!addressTimer) flushAddress();
}

function flushAddress() {
  addressTimer = 0;
  if (location.href === address) return;
  history.replaceState(null, "", address);
  addressTimer = setTimeout(flushAddress, addressEveryMS);
}

export const currentAddress = () => address;

/** @param {number} waitMS */
export const pause = (waitMS) => new Promise((resolve) => setTimeout(resolve, waitMS));

/** @param {unknown} error */
export const isBusy = (error) => error instanceof APIError && (error.status === 429 || error.status === 503);

const mostTries = 5;

/**
 * Asks the server, and waits its turn if the server is busy.
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(path, query, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await get(path, query, signal);
    } catch (error) {
      if (!isBusy(error) || tries === mostTries) throw error;
      await pause(1000 + 500 * Math.random());
    }
  }
}

/**
 * Returns a function that asks, and draws the answer unless a later question has overtaken it.
 * @param {string} path
 * @param {(answer: any) => void} draw
 */
export function latest(path, draw) {
  let controller = new AbortController();
  return async (/** @type {Query} */ query) => {
    controller.abort();
    const { signal } = (controller = new AbortController());
    try {
      const answer = await ask(path, query, signal);
      signal.throwIfAborted();
      write("problem", "");
      draw(answer);
    } catch (error) {
      if (!signal.aborted) complain(error);
    }
  };
}

/**
 * Returns what `store` has kept, or null. Some browsers forbid storage, and the pages work without it.
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`hanoi.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  try {
    localStorage.setItem(`hanoi.${key}`, JSON.stringify(value));
  } catch {
    // It then lasts as long as the page.
  }
}
