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

/**
 * Replaces an element's content. The focus passes to the new button with the same words, or else in the same place, or
 * else to the map.
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const [focused, buttons] = [document.activeElement, () => [...element.querySelectorAll("button")]];
  const place = element.contains(focused) ? buttons().indexOf(/** @type {HTMLButtonElement} */ (focused)) : -1;
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (place < 0) return;
  const heir = [buttons()[place], ...buttons()].find((it) => it?.textContent === focused?.textContent);
  (heir ?? buttons()[place] ?? part("map")).focus({ preventScroll: true });
}

/** @param {() => void} action @param {Child[]} children */
export function button(action, ...children) {
  const element = make("button", "", ...children);
  element.addEventListener("click", action);
  return element;
}

/** A button that is one of several choices. @param {boolean} isChosen @param {() => void} action @param {Child[]} children */
export const choice = (isChosen, action, ...children) =>
  Object.assign(button(action, ...children), { ariaPressed: String(isChosen) });

/** @param {() => void} close */
export const cross = (close) => Object.assign(button(close, "×"), { className: "close", ariaLabel: "Close" });

/**
 * Shows a card over the map, or with no title hides it.
 * @param {string} id @param {string | null} title @param {() => void} close @param {Child[]} children
 */
export function showCard(id, title, close, ...children) {
  const [card, isNew] = [part(id), part(id).querySelector("h2")?.textContent !== title];
  fill(card, ...(title ? [make("div", "row", make("h2", "wide", title), cross(close)), ...children] : []));
  card.hidden = !title;
  // In a narrow window the cards scroll together, and a thing that is found is named above its cell.
  if (title && isNew && part("found").hidden) card.scrollIntoView({ block: "nearest" });
}

/** Such as "1,204 cells". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Such as "5 min ago". @param {number} time In seconds since 1970. */
export function ago(time) {
  const minutes = Math.floor((Date.now() / 1000 - time) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}
