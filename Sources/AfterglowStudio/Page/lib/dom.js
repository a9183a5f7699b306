/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Sets attributes; a function is a listener, as in `onclick`.
 * @template {Element} E
 * @param {E} element
 * @param {string | Attributes} attributes A string is the class.
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value === undefined || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * Replaces an element's children. Strings always become text, never markup.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {Node[]} */ (children.filter(Boolean)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => fill(set(document.createElement(tag), attributes), ...children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), ...children);

/**
 * Sets CSS variables.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Record<string, string | number>} variables
 */
export function vary(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** @type {WeakMap<Element, () => void>} */
const updates = new WeakMap();

/**
 * Has `update` called now, and whenever something around the element is refreshed.
 * @template {Element} E
 * @param {E} element
 * @param {(element: E) => unknown} update
 */
export function bound(element, update) {
  updates.set(element, () => update(element));
  update(element);
  return set(element, { 'data-bound': '' });
}

/** @param {Element} root */
export function refresh(root) {
  for (const element of root.querySelectorAll('[data-bound]')) /** @type {() => void} */ (updates.get(element))();
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(value: number, digits?: number) => number} */
export const round = (value, digits = 4) => Number(value.toFixed(digits));

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** @param {string} name */
export const titled = (name) => name[0].toUpperCase() + name.slice(1).replace(/-/g, ' ');
