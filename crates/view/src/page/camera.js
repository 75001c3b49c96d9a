// Which part of the map is in the window, and moving it smoothly.

import { byId, part } from "./dom.js";
import { facet, narrow, state, update, watch } from "./state.js";

/** @import { Box, Spot } from "./types.js" */

export const canvas = byId("map", HTMLCanvasElement);

const [LEAST_SCALE, MOST_SCALE] = [1 / 256, 96];
/** The scale at which a place is shown after going there. */
export const CLOSE_SCALE = 20;
/** With their margin, in a wide window. */
const CARDS_WIDTH = 345;
/** The pixels to each side of what is framed. */
const MARGIN = 70;
/** A movement has covered two thirds of its way after this long. */
const EASE_MS = 70;
const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** What is left of the movement under way: pixels to pan, and a factor to zoom by about a point. */
const glide = { dx: 0, dy: 0, factor: 1, about: [0, 0], ease: EASE_MS, frame: 0 };

/** The size of the window onto the map, in pixels. */
export const size = { width: canvas.clientWidth, height: canvas.clientHeight };

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
/** @param {number} scale */
export const clampScale = (scale) => clamp(scale, LEAST_SCALE, MOST_SCALE);

/** @param {number} x @param {number} y @returns {[number, number]} */
export function toScreen(x, y) {
  const { camera } = state;
  return [(x - camera.x) * camera.scale + size.width / 2, (y - camera.y) * camera.scale + size.height / 2];
}

/** @param {number} left @param {number} top @returns {[number, number]} */
export function toMap(left, top) {
  const { camera } = state;
  return [(left - size.width / 2) / camera.scale + camera.x, (top - size.height / 2) / camera.scale + camera.y];
}

/** The pixel at the middle of a cell. @param {Spot} cell */
export const middleOf = ([x, y]) => toScreen(x + 0.5, y + 0.5);

/** Whether a pixel is in the window, or within a margin round it. @param {[number, number]} point */
export const isInWindow = ([x, y], margin = 0) =>
  x >= -margin && y >= -margin && x < size.width + margin && y < size.height + margin;

/** @param {number} left @param {number} top @returns {[number, number]} */
export function cellAt(left, top) {
  const [x, y] = toMap(left, top);
  return [Math.floor(x), Math.floor(y)];
}

/** @param {Spot} cell */
export function isOnMap([x, y]) {
  const map = facet();
  return map !== undefined && x >= 0 && y >= 0 && x < map.width && y < map.height;
}

/** @param {Box} box @param {Spot} cell */
export const holds = ([west, north, east, south], [x, y]) => x >= west && x <= east && y >= north && y <= south;

/** The least box around some others. @param {Box[]} boxes @returns {Box} */
export function around(boxes) {
  const { min, max } = Math;
  return boxes.reduce((a, b) => [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])]);
}

/** @param {Spot} cell @returns {Box} */
export const boxOf = ([x, y]) => [x, y, x, y];

/** A camera that fits a box into a width and a height. @param {Box} box @param {number[]} room @param {number} most */
function fitting([west, north, east, south], [width, height], most) {
  const scale = Math.min(width / (east - west + 1), height / (south - north + 1), most);
  return { x: (west + east + 1) / 2, y: (north + south + 1) / 2, scale: clampScale(scale) };
}

/** A camera that shows all of a box, clear of the cards. @param {Box} box */
export function framing(box) {
  if (narrow.matches) return fitting(box, [size.width * 0.7, innerHeight * 0.3], CLOSE_SCALE);
  const room = Math.max(size.width / 4, size.width - CARDS_WIDTH - 2 * MARGIN);
  const camera = fitting(box, [room, size.height * 0.7], CLOSE_SCALE);
  // It stays in the middle unless it would reach under the cards.
  const free = Math.max(room / 2 - CARDS_WIDTH / 2, CLOSE_SCALE) / camera.scale;
  return { ...camera, x: Math.max(camera.x, box[2] + 1 - free) };
}

function wholeMap() {
  const map = facet();
  return map && fitting([0, 0, map.width - 1, map.height - 1], [size.width * 0.96, size.height * 0.96], MOST_SCALE);
}

/** Moves the map by some pixels, and zooms about a point. @param {number} dx @param {number} dy */
export function move(dx, dy, factor = 1, [left, top] = [0, 0]) {
  const [map, whole] = [facet(), wholeMap()];
  if (!map || !whole || !state.camera.scale) return;
  const [x, y] = toMap(left - dx, top - dy);
  const scale = clamp(state.camera.scale * factor, Math.min(whole.scale / 2, state.camera.scale), MOST_SCALE);
  const camera = {
    x: clamp(x - (left - size.width / 2) / scale, 0, map.width),
    y: clamp(y - (top - size.height / 2) / scale, 0, map.height),
    scale,
  };
  update({ camera });
}

export function halt() {
  cancelAnimationFrame(glide.frame);
  Object.assign(glide, { dx: 0, dy: 0, factor: 1, frame: 0 });
}

/** @param {number} dx @param {number} dy */
export function glideBy(dx, dy, ease = EASE_MS) {
  Object.assign(glide, { dx: glide.dx + dx, dy: glide.dy + dy, ease });
  startGliding();
}

/** @param {number} factor */
export function zoomBy(factor, about = [size.width / 2, size.height / 2]) {
  Object.assign(glide, { factor: glide.factor * factor, about, ease: EASE_MS });
  startGliding();
}

function startGliding() {
  let [last, camera] = [performance.now(), state.camera];
  const step = () => {
    // Something else has set the camera, as going to a place does.
    if (state.camera !== camera) return halt();
    const now = performance.now();
    const isOver = wantsStillness.matches || Math.hypot(glide.dx, glide.dy, 300 * Math.log(glide.factor)) < 1;
    const share = isOver ? 1 : 1 - Math.exp((last - now) / glide.ease);
    const [dx, dy, factor] = [glide.dx * share, glide.dy * share, glide.factor ** share];
    move(dx, dy, factor, [glide.about[0], glide.about[1]]);
    [last, camera] = [now, state.camera];
    const frame = isOver ? 0 : requestAnimationFrame(step);
    Object.assign(glide, { dx: glide.dx - dx, dy: glide.dy - dy, factor: glide.factor / factor, frame });
  };
  glide.frame ||= requestAnimationFrame(step);
}

/** A card that opens may cover the chosen cell, or push it out of the window, so the cell is then brought back. */
function resize() {
  const cell = state.cell && state.camera.scale && isInWindow(middleOf(state.cell)) ? state.cell : null;
  Object.assign(size, { width: canvas.clientWidth, height: canvas.clientHeight });
  update({ camera: { ...state.camera } });
  if (!cell) return;
  const [[x, y], { left, top }] = [middleOf(cell), canvas.getBoundingClientRect()];
  const isCovered = document.elementFromPoint(left + x, top + y)?.closest("#cards");
  if (isCovered || !isInWindow([x, y], -40))
    update({ camera: { ...state.camera, x: cell[0] + 0.5, y: cell[1] + 0.5 } });
}

export function startCamera() {
  const observer = new ResizeObserver(resize);
  for (const element of [canvas, part("inspector")]) observer.observe(element);
  watch(
    () => [facet(), state.camera],
    () => {
      const camera = state.camera.scale ? undefined : wholeMap();
      if (camera) update({ camera });
    },
  );
}
