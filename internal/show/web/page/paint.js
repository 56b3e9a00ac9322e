// Brings a part of the page into line with a description of it. Elements are
// reused, so focus survives an update and a page that runs for days does not grow.

/**
 * @typedef {object} Shape
 * @property {string} tag
 * @property {Record<string, string | number>} attributes
 * @property {string | Shape[]} content
 */

/**
 * @param {string} tag
 * @param {Shape["attributes"]} [attributes]
 * @param {Shape["content"]} [content] text, or children
 * @returns {Shape}
 */
export function shape(tag, attributes = {}, content = "") {
  return { tag, attributes, content };
}

/** @type {WeakMap<Element, Shape>} */
const painted = new WeakMap();

/**
 * Makes the children of `parent` match `shapes`.
 * @param {Element} parent
 * @param {Shape[]} shapes
 */
export function paint(parent, shapes) {
  shapes.forEach((next, i) => {
    let child = parent.children.item(i);
    let last = child && painted.get(child);
    if (!child || last?.tag !== next.tag || typeof last.content !== typeof next.content) {
      const fresh = document.createElementNS(next.tag === "svg" ? svgNamespace : parent.namespaceURI, next.tag);
      if (child) child.replaceWith(fresh);
      else parent.append(fresh);
      child = fresh;
      last = shape(next.tag);
    }
    for (const name in last.attributes) {
      if (!(name in next.attributes)) child.removeAttribute(name);
    }
    for (const [name, value] of Object.entries(next.attributes)) {
      if (value !== last.attributes[name]) child.setAttribute(name, String(value));
    }
    if (typeof next.content !== "string") paint(child, next.content);
    else if (next.content !== last.content) child.textContent = next.content;
    painted.set(child, next);
  });
  while (parent.children.length > shapes.length) parent.lastElementChild?.remove();
}

const svgNamespace = "http://www.w3.org/2000/svg";
