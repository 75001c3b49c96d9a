// The keyboard, with which the middle of the window stands in for the pointer.

import { canvas, glideBy, halt, move, size, zoomBy } from "./camera.js";
import { part } from "./dom.js";
import { stepThrough } from "./found.js";
import { choose, clear, showWholeMap } from "./navigation.js";
import { togglePicking } from "./route.js";
import { roomForCards, state, update } from "./state.js";
import { shiftFloor } from "./toolbar.js";

const KEY_PIXELS = 80;

/**
 * With Shift, it goes to the middle of the next cell. In a list, up and down move through that instead.
 * @param {KeyboardEvent} event @param {number} dx @param {number} dy
 */
function pan({ shiftKey }, dx, dy) {
  const entry = dy !== 0 && document.activeElement?.closest(".entry");
  if (entry)
    return (dy > 0 ? entry.nextElementSibling : entry.previousElementSibling)?.querySelector("button")?.focus();
  canvas.focus();
  if (!shiftKey) return glideBy(-dx * KEY_PIXELS, -dy * KEY_PIXELS);
  const { x, y, scale } = state.camera;
  halt();
  move((x - Math.floor(x) - 0.5 - dx) * scale, (y - Math.floor(y) - 0.5 - dy) * scale);
}

/** Moves the focus to the first of some buttons, once a change has shown them. @param {Partial<typeof state>} change */
function focusAfter(change, /** @type {string[]} */ ...selectors) {
  update(change);
  const buttons = () => selectors.map((selector) => document.querySelector(selector));
  queueMicrotask(() =>
    buttons()
      .find((it) => it instanceof HTMLElement)
      ?.focus(),
  );
}

/** By the key's name, in lower case. @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  arrowleft: (event) => pan(event, -1, 0),
  arrowright: (event) => pan(event, 1, 0),
  arrowup: (event) => pan(event, 0, -1),
  arrowdown: (event) => pan(event, 0, 1),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  0: showWholeMap,
  pageup: () => shiftFloor(1),
  pagedown: () => shiftFloor(-1),
  enter: (event) => choose([size.width / 2, size.height / 2], event.shiftKey),
  escape: clear,
  r: togglePicking,
  n: () => stepThrough(1),
  p: () => stepThrough(-1),
  f: () =>
    focusAfter(
      { tab: "findings", isPanelOpen: true },
      "#findings .chosen button",
      "#findings .entry button",
      "#tab-findings",
    ),
  c: () => focusAfter(roomForCards(), "#cards button:not(.close, :disabled)"),
  m: () => canvas.focus(),
  "/": () => part("query").focus(),
};

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const key = event.key.toLowerCase();
  const isForControl =
    event.target instanceof Element &&
    event.target.matches(key === "enter" ? ":not(canvas, body)" : "select, input:not([type=checkbox])");
  const isOwn = !isForControl && !event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(KEYS, key);
  if (key === "tab" || key.startsWith("arrow") || (isOwn && key === "r")) update({ usesKeys: true, pointer: null });
  if (isForControl && key === "escape") canvas.focus();
  if (!isOwn) return;
  event.preventDefault();
  KEYS[key](event);
}

export function startKeys() {
  addEventListener("keydown", pressKey);
}
