// The page's elements, by their ids.

/** @param {string} id of an element that the page's markup has */
export function byID(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element #${id}`);
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = byID(id);
  if (!(found instanceof kind)) throw new Error(`#${id} is no ${kind.name}`);
  return found;
}

/**
 * Sets an element's text. An unchanged text is left alone, or a screen reader would repeat it.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = byID(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  byID(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
