// Draws what lies over the terrain: spawners, teleporters, changes, the chosen finding, the route and the chosen cell.

import { boxOf, clamp, middleOf, size, toScreen } from "./camera.js";
import { markerAt, teleporterAt } from "./navigation.js";
import { isShown, state } from "./state.js";
import { badge, COLOURS, spawnerMark, strokeEdged, teleporterMark } from "./symbols.js";

/** @import { Box, Facet, Position, Spot } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** From further away, the bounds of all spawners would hide the map. */
const BOUNDS_SCALE = 1.5;
const BODY_HEIGHT = 16;

/** @param {[number, number]} point */
const isInWindow = ([x, y]) => x > -40 && y > -40 && x < size.width + 40 && y < size.height + 40;

/**
 * Makes a path of the boxes that are in the window, each grown by some pixels. Their far sides are brought near, since a
 * long dashed line is slow to draw.
 * @param {Pen} pen @param {Box[]} boxes
 */
function trace(pen, boxes, margin = 0) {
  pen.beginPath();
  for (const [west, north, east, south] of boxes) {
    const [left, top, right, bottom] = [...toScreen(west, north), ...toScreen(east + 1, south + 1)].map((edge, side) =>
      clamp(edge + (side < 2 ? -margin : margin), -9, (side % 2 ? size.height : size.width) + 9),
    );
    if (left < right && top < bottom) pen.rect(left, top, right - left, bottom - top);
  }
}

/** @param {Pen} pen @param {Box[]} boxes @param {string} colour */
function drawBounds(pen, boxes, colour) {
  trace(pen, boxes);
  Object.assign(pen, { fillStyle: `${colour}2c` }).fill();
  strokeEdged(pen, colour);
}

/**
 * Those that are above the cut are drawn faintly.
 * @param {Pen} pen @param {{ at: Position }[]} markers @param {typeof spawnerMark} mark @param {number} radius
 */
function drawMarkers(pen, markers, mark, radius) {
  for (const { at } of markers.filter(({ at }) => isInWindow(middleOf(at)))) {
    pen.globalAlpha = typeof state.floor === "number" && at[2] >= state.floor + BODY_HEIGHT ? 0.35 : 1;
    mark(pen, ...middleOf(at), radius);
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Facet} map @param {number} radius */
function drawSpawners(pen, { spawners }, radius) {
  if (state.camera.scale >= BOUNDS_SCALE) {
    const bounds = spawners.flatMap((spawner) => spawner.boxes);
    trace(pen, bounds);
    pen.setLineDash([5, 4]);
    Object.assign(pen, { strokeStyle: `${COLOURS.spawner}b0`, lineWidth: 1, lineCap: "butt" }).stroke();
    pen.setLineDash([]);
  }
  const pointed = state.pointer && markerAt(spawners, state.pointer);
  if (pointed) drawBounds(pen, pointed.boxes, COLOURS.spawner);
  drawMarkers(pen, spawners, spawnerMark, radius);
}

/** @param {Pen} pen @param {Facet} map @param {number} radius */
function drawTeleporters(pen, { teleporters, index }, radius) {
  const pointed = state.pointer && teleporterAt(state.pointer);
  if (pointed?.toMap === index) drawLine(pen, [pointed.at, pointed.to], "#c9adff", 2);
  drawMarkers(pen, teleporters, teleporterMark, radius * 1.15);
}

/** @param {Pen} pen @param {Spot[]} cells @param {string} colour @param {number} width */
function drawLine(pen, cells, colour, width) {
  pen.beginPath();
  for (const cell of cells) pen.lineTo(...middleOf(cell));
  strokeEdged(pen, colour, width);
}

/** A badge that stands over a cell. @param {Pen} pen @param {Spot} cell @param {string} text @param {string} colour */
function drawLabel(pen, cell, text, colour) {
  const [x, y] = middleOf(cell);
  if (!isInWindow([x, y])) return;
  pen.beginPath();
  pen.arc(x, y, 2, -Math.PI / 2, 1.5 * Math.PI);
  pen.lineTo(x, y - 12);
  strokeEdged(pen, colour);
  badge(pen, x, y - 21, text, colour);
}

/** @param {Pen} pen @param {Facet} map */
function drawChanges(pen, { changed }) {
  trace(pen, changed?.groups.map(({ box }) => box) ?? [], 6);
  strokeEdged(pen, COLOURS.change);
  for (const { kind, at } of state.regions.value?.areas.slice(0, 30).reverse() ?? []) {
    drawLabel(pen, at, kind === "joined" ? "joined" : "cut off", COLOURS.change);
  }
}

/** @param {Pen} pen */
function drawFinding(pen) {
  const shape = state.findingShape.value;
  if (!shape) return;
  drawBounds(pen, shape.boxes, COLOURS.spawner);
  trace(pen, shape.pocket.map(boxOf));
  Object.assign(pen, { fillStyle: `${COLOURS.finding}90` }).fill();
  Object.assign(pen, { strokeStyle: "#fff8", lineWidth: state.camera.scale > 5 ? 1 : 0.2 }).stroke();
  pen.beginPath();
  for (const [x, y] of shape.places.map(middleOf)) {
    const radius = Math.max(6, state.camera.scale * 0.42);
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
  }
  strokeEdged(pen, COLOURS.finding, 2.5);
}

/** @param {Pen} pen */
function drawRoute(pen) {
  const journey = state.journey.value;
  drawLine(pen, journey?.positions ?? [], COLOURS.route, clamp(state.camera.scale / 5, 2.5, 5));
  for (const { from, at } of state.camera.scale >= 4 ? (journey?.floorChanges ?? []) : []) {
    drawLabel(pen, at, `${at[2] > from ? "↑" : "↓"} z ${at[2]}`, "#9ba8b7");
  }
  if (state.from) drawLabel(pen, state.from, "A", COLOURS.route);
  if (state.to) drawLabel(pen, state.to, "B", COLOURS.route);
}

/** @param {Pen} pen @param {Facet} map */
export function drawMarks(pen, map) {
  const radius = clamp(3.5 + Math.log2(state.camera.scale * 2) * 0.8, 2.5, 12);
  if (isShown("spawners")) drawSpawners(pen, map, radius);
  drawFinding(pen);
  if (isShown("teleporters")) drawTeleporters(pen, map, radius);
  if (isShown("changes")) drawChanges(pen, map);
  drawRoute(pen);
  if (state.cell) {
    trace(pen, [boxOf(state.cell)], Math.max(1, (10 - state.camera.scale) / 2));
    strokeEdged(pen, COLOURS.chosen);
  }
}
