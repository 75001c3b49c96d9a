// Going to places, and what a click on the map does.

import { jump } from "./address.js";
import { around, boxOf, CLOSE_SCALE, cellAt, framing, isOnMap, middleOf } from "./camera.js";
import { defaultView, facet, isShown, mapAt, roomForCards, state, update } from "./state.js";

/** @import { Box, Facet, Position, Spot, Stuck } from "./types.js" */
/** @typedef {Partial<typeof state>} Change */

/** A marker can be hit from this many pixels away, however small its cell is. */
const REACH = 7;
/** A marker may lie so far above the floor that it belongs to. */
const ABOVE_FLOOR = 4;

/** What belongs to one map is dropped on the way to another. @param {number | null} map @returns {Change} */
function arrivalOn(map) {
  const always = { map, cell: null, region: null };
  return map === state.map ? always : { ...always, from: null, to: null, finding: null, picking: null, marked: null };
}

/** Shows a cell close up, on its floor if it has a height, and inspects it. @param {Spot} spot @param {Change} [more] */
export function goTo(spot, map = state.map, more = roomForCards()) {
  const camera = { ...framing(boxOf(spot)), scale: Math.max(CLOSE_SCALE, state.camera.scale) };
  jump({ ...arrivalOn(map), camera, cell: spot, ...more });
}

/** @param {Box} box @param {Change} [more] */
export function showBox(box, map = state.map, more = {}) {
  jump({ ...arrivalOn(map), camera: framing(box), ...more });
}

export function showWholeMap() {
  jump({ camera: defaultView().camera });
}

/** @param {number} map */
export function switchTo(map) {
  jump({ ...arrivalOn(map), camera: defaultView().camera });
}

/** Asks for the route that a stuck creature wanted, or inspects the place of one that had no goal. @param {Stuck} place */
export function explainStuck({ at, goal, mover }) {
  const more = { mover, from: goal && at, to: goal, picking: null, ...roomForCards() };
  if (goal) showBox(around([at, goal].map(boxOf)), state.map, more);
  else goTo(at, state.map, more);
}

/** Of the markers on one cell, the one with the least is on the floor in view. @param {Position} at */
function distanceFromFloor([, , z]) {
  const { floor } = state;
  if (typeof floor !== "number") return floor === "top" ? -z : z;
  return z <= floor + ABOVE_FLOOR ? floor + ABOVE_FLOOR - z : 0xffff + z;
}

/**
 * The marker of a layer that is nearest to a pixel, if one is near and the layer is shown.
 * @template {"spawners" | "teleporters" | "stuck"} L
 * @param {L} layer @param {[number, number]} point @returns {Facet[L][number] | undefined}
 */
export function markerAt(layer, [left, top]) {
  const reach = Math.max(REACH, state.camera.scale / 2);
  const near = (isShown(layer) ? (facet()?.[layer] ?? []) : []).flatMap((marker) => {
    const [x, y] = middleOf(marker.at);
    const distance = Math.max(Math.abs(x - left), Math.abs(y - top));
    return distance < reach ? [{ marker, distance, height: distanceFromFloor(marker.at) }] : [];
  });
  return near.sort((a, b) => a.distance - b.distance || a.height - b.height)[0]?.marker;
}

/** @param {[number, number]} point @param {boolean} staysHere Whether a teleporter is inspected, and not followed. */
export function choose(point, staysHere) {
  const [cell, stuck, teleporter] = [cellAt(...point), markerAt("stuck", point), markerAt("teleporters", point)];
  const to = teleporter?.to.length === 1 && !staysHere ? teleporter.to[0] : undefined;
  const toMap = to && mapAt(to.map);
  if (state.picking) {
    if (isOnMap(cell)) setEnd(state.picking, cell);
  } else if (stuck) {
    explainStuck(stuck);
  } else if (to && toMap?.isOpen && (toMap.index !== state.map || isOnMap(to.at))) {
    goTo(to.at, toMap.index);
  } else {
    // Close up, a spawner's cell is inspected on the floor in view like any other.
    const spawner = state.camera.scale < 2 * REACH ? markerAt("spawners", point) : undefined;
    update({ cell: isOnMap(cell) ? ((teleporter ?? spawner)?.at ?? cell) : null, ...roomForCards() });
  }
}

/** Sets one end of the route, and asks for the other if that is missing. @param {"from" | "to" | "new"} end @param {Spot} spot */
export function setEnd(end, spot) {
  const [from, to] = end === "to" ? [state.from, spot] : [spot, end === "new" ? null : state.to];
  jump({ from, to, picking: !from ? "from" : !to ? "to" : null, cell: null, marked: null });
}

/** Takes away the last thing that was put on the map. */
export function clear() {
  if (state.picking && Boolean(state.from) === Boolean(state.to)) update({ picking: null });
  else if (state.cell && !state.picking) update({ cell: null });
  else if (state.from || state.to) jump({ from: null, to: null, picking: null });
  else jump({ finding: null, marked: null, region: null, find: null });
}
