// Makes elements. Text only ever becomes a text node, so no name from a shard's files is read as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} id */
export const part = (id) => byId(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {string} className @param {Child[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {() => void} action @param {Child[]} children */
export function button(action, ...children) {
  const element = make("button", "", ...children);
  element.addEventListener("click", action);
  return element;
}

/** A card's title, with a button that closes it. @param {string} title @param {() => void} close */
export function heading(title, close) {
  const cross = Object.assign(button(close, "×"), { className: "close", ariaLabel: "Close" });
  return make("div", "row", make("h2", "wide", title), cross);
}

/** Such as "1,204 cells". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
