// Turns the mouse and touch into movements of the camera, and into clicks.

import { canvas, glideBy, halt, move, zoomBy } from "./camera.js";
import { part } from "./dom.js";
import { choose, showWholeMap } from "./navigation.js";
import { update } from "./state.js";

/** A press that moves less than this many pixels is a click. */
const SLACK = 5;
/** How long a map that is let go in motion goes on sliding. */
const FLING_MS = 220;

/** The fingers or buttons that are down. @type {Map<number, [number, number]>} */
const presses = new Map();
const drag = { distance: 0, time: 0, speed: [0, 0] };

/** @param {MouseEvent} event @returns {[number, number]} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** The middle of the presses, and how far apart they are. */
function grip() {
  const [a, b = a] = [...presses.values()];
  return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, span: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
}

/** @param {PointerEvent} event */
function press(event) {
  if (event.button > 1) return;
  halt();
  canvas.setPointerCapture(event.pointerId);
  presses.set(event.pointerId, pointOf(event));
  Object.assign(drag, { distance: presses.size > 1 ? SLACK : 0, time: event.timeStamp, speed: [0, 0] });
  update({ pointer: pointOf(event), usesKeys: false });
}

/** @param {PointerEvent} event */
function slide(event) {
  update({ pointer: pointOf(event) });
  if (!presses.has(event.pointerId)) return;
  const before = grip();
  presses.set(event.pointerId, pointOf(event));
  const after = grip();
  const [dx, dy, elapsed] = [after.x - before.x, after.y - before.y, Math.max(8, event.timeStamp - drag.time)];
  const speed = [dx, dy].map((pixels, axis) => (drag.speed[axis] + pixels / elapsed) / 2);
  Object.assign(drag, { distance: drag.distance + Math.hypot(dx, dy), time: event.timeStamp, speed });
  canvas.classList.toggle("dragging", drag.distance >= SLACK);
  move(dx, dy, after.span / before.span, [after.x, after.y]);
}

/** @param {PointerEvent} event */
function release(event) {
  if (!presses.delete(event.pointerId) || presses.size > 0) return;
  canvas.classList.remove("dragging");
  if (event.type === "pointercancel") return;
  // A finger cannot hover or hold Shift, so its tap opens the card that tells of a teleporter.
  if (drag.distance < SLACK) choose(pointOf(event), event.shiftKey || event.pointerType === "touch");
  else if (event.timeStamp - drag.time < 50) glideBy(drag.speed[0] * FLING_MS, drag.speed[1] * FLING_MS, FLING_MS);
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
  // A pinch on a touchpad comes as small turns with Ctrl held.
  zoomBy(2 ** (-pixels / (event.ctrlKey && Math.abs(pixels) < 50 ? 60 : 170)), pointOf(event));
}

export function startGestures() {
  canvas.addEventListener("pointerdown", press);
  canvas.addEventListener("pointermove", slide);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => update({ pointer: null }));
  canvas.addEventListener("wheel", turnWheel, { passive: false });
  part("zoom-in").addEventListener("click", () => zoomBy(2));
  part("zoom-out").addEventListener("click", () => zoomBy(0.5));
  part("fit").addEventListener("click", showWholeMap);
}
