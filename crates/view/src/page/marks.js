// Draws what lies over the terrain: houses, markers, changes, and all that the user has chosen.

import { boxOf, cellAt, clamp, isInWindow, middleOf, size, toScreen } from "./camera.js";
import { markerAt } from "./navigation.js";
import { BODY_HEIGHT, isSame, isShown, mapName, state } from "./state.js";
import { badge, COLOURS, gateMark, heatMark, spawnerMark, strokeEdged, stuckMark, teleporterMark } from "./symbols.js";
import { DETAIL_SCALE } from "./tiles.js";

/** @import { Box, Facet, Position, Spot } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** From further away, the bounds of all spawners would hide the map. */
const BOUNDS_SCALE = 1.5;

/** A mark may reach into the window from just outside it. @param {{ at: Spot }} marker */
const isNear = ({ at }) => isInWindow(middleOf(at), 60);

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
  for (const { at } of markers.filter(isNear)) {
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
    Object.assign(pen, { strokeStyle: `${COLOURS.spawner}80`, lineWidth: 1, lineCap: "butt" }).stroke();
    pen.setLineDash([]);
  }
  const pointed =
    (state.pointer && markerAt("spawners", state.pointer)) ?? spawners.find(({ at }) => isSame(at, state.cell));
  if (pointed) drawBounds(pen, pointed.boxes, COLOURS.spawner);
  drawMarkers(pen, spawners, spawnerMark, radius);
}

/** @param {Pen} pen @param {Facet} map @param {number} radius */
function drawTeleporters(pen, { teleporters, index }, radius) {
  const pointed = state.pointer && markerAt("teleporters", state.pointer);
  for (const { map, at } of pointed?.to ?? []) {
    if (pointed && map === index) drawLine(pen, [pointed.at, at], "#c9adff", 2);
  }
  const { gates = [], others = [] } = Object.groupBy(teleporters, ({ isGate }) => (isGate ? "gates" : "others"));
  drawMarkers(pen, others, teleporterMark, radius * 1.15);
  drawMarkers(pen, gates, gateMark, Math.max(5, radius * 1.15));
}

/** @param {Pen} pen @param {Facet} map */
function drawHouses(pen, { houses }) {
  trace(
    pen,
    houses.flatMap((house) => house.private),
  );
  Object.assign(pen, { fillStyle: `${COLOURS.house}${state.camera.scale < 4 ? "50" : "28"}` }).fill();
  trace(
    pen,
    houses.map(({ box }) => box),
  );
  strokeEdged(pen, COLOURS.house, state.camera.scale < 2 ? 1 : 1.5);
}

/** @param {Pen} pen @param {Facet} map @param {number} radius */
function drawStuck(pen, { stuck }, radius) {
  for (const { at, times } of stuck.filter(isNear)) {
    heatMark(pen, ...middleOf(at), Math.min(60, (radius + 6) * (1.2 + Math.log10(Math.max(1, times)))));
  }
  drawMarkers(pen, stuck, stuckMark, radius);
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
  if (!isNear({ at: cell })) return;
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

/** @param {Pen} pen @param {Spot[]} cells @param {string} colour */
function drawRings(pen, cells, colour) {
  const radius = state.camera.scale < 0.5 ? 5 : Math.max(7, state.camera.scale * 0.7);
  pen.beginPath();
  for (const [x, y] of cells.filter((at) => isNear({ at })).map(middleOf)) {
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
  }
  strokeEdged(pen, colour, Math.min(2.5, radius / 3));
}

/** Its trap is a layer of tiles. The teleporters of the way in have the numbers of the list. @param {Pen} pen */
function drawFinding(pen) {
  const shape = state.findingShape.value;
  if (!shape) return;
  if (shape.map === state.map) {
    drawBounds(pen, shape.boxes, COLOURS.spawner);
    drawRings(pen, shape.places, COLOURS.finding);
  }
  shape.wayIn.forEach(({ from, to }, index) => {
    const [leaves, arrives] = [from.map === state.map, to.map === state.map];
    if (leaves && arrives) drawLine(pen, [from.at, to.at], COLOURS.finding, 2);
    if (leaves) drawLabel(pen, from.at, `${index + 1} →${arrives ? "" : ` ${mapName(to.map)}`}`, COLOURS.finding);
    if (arrives) drawLabel(pen, to.at, `${leaves ? "" : `${mapName(from.map)} `}→ ${index + 1}`, COLOURS.finding);
  });
}

/** Only the outer edge of the region's boxes is drawn. @param {Pen} pen */
function drawRegion(pen) {
  const named = state.shard.value?.names.filter(({ name, map }) => name === state.region && map === state.map);
  const boxes = named?.flatMap((region) => region.boxes ?? []) ?? [];
  pen.save();
  for (const box of boxes) {
    trace(pen, [box]);
    pen.rect(-20, -20, size.width + 40, size.height + 40);
    pen.clip("evenodd");
  }
  trace(pen, boxes);
  strokeEdged(pen, COLOURS.found, 5);
  pen.restore();
}

/** With the keyboard, marks the cell that Enter takes. @param {Pen} pen */
function drawSights(pen) {
  const cell = cellAt(size.width / 2, size.height / 2);
  const [[x, y], gap] = [middleOf(cell), Math.max(4, state.camera.scale / 2)];
  pen.beginPath();
  for (const [dx, dy] of [
    [0, 1],
    [1, 0],
    [0, -1],
    [-1, 0],
  ]) {
    pen.moveTo(x + dx * gap, y + dy * gap);
    pen.lineTo(x + dx * (gap + 10), y + dy * (gap + 10));
  }
  strokeEdged(pen, COLOURS.chosen);
}

/** @param {Pen} pen */
function drawRoute(pen) {
  const journey = state.journey.value;
  drawLine(pen, journey?.positions ?? [], COLOURS.route, clamp(state.camera.scale / 5, 2.5, 5));
  for (const { from, at } of state.camera.scale >= 4 ? (journey?.floorChanges ?? []) : []) {
    drawLabel(pen, at, `${at[2] > from ? "↑" : "↓"} z ${at[2]}`, "#9ba8b7");
  }
  const hindrance = state.hindrance.value;
  if (hindrance) drawLabel(pen, hindrance.at, hindrance.kind.replace("-", " "), COLOURS.finding);
  for (const [letter, end] of Object.entries({ A: state.from, B: state.to })) {
    // Close up, a label over an end would hide the next cell, which is often the one in the way.
    if (end && state.camera.scale >= DETAIL_SCALE) badge(pen, ...middleOf(end), letter);
    else if (end) drawLabel(pen, end, letter, COLOURS.route);
  }
}

/** @param {Pen} pen @param {Facet} map */
export function drawMarks(pen, map) {
  const radius = clamp(3.5 + Math.log2(state.camera.scale * 2) * 0.8, 2.5, 12);
  if (isShown("houses")) drawHouses(pen, map);
  if (state.region) drawRegion(pen);
  if (isShown("spawners")) drawSpawners(pen, map, radius);
  if (isShown("stuck")) drawStuck(pen, map, radius);
  if (isShown("teleporters")) drawTeleporters(pen, map, radius);
  drawFinding(pen);
  const found = state.found.value?.things.filter((thing) => thing.map === map.index) ?? [];
  drawRings(
    pen,
    found.map(({ at }) => at),
    COLOURS.found,
  );
  if (isShown("changes")) drawChanges(pen, map);
  drawRoute(pen);
  if (state.cell) {
    trace(pen, [boxOf(state.cell)], Math.max(1, (10 - state.camera.scale) / 2));
    strokeEdged(pen, COLOURS.chosen);
  }
  if (state.usesKeys) drawSights(pen);
}
