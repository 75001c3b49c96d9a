// Going to places, and what a click on the map does.

import { jump } from "./address.js";
import { boxOf, CLOSE_SCALE, cellAt, framing, isOnMap, middleOf } from "./camera.js";
import { toast } from "./live.js";
import { defaultView, facet, isShown, mapName, state, update } from "./state.js";

/** @import { Box, Position, Spot } from "./types.js" */

/** A marker can be hit from this many pixels away, however small its cell is. */
const REACH = 7;

/** What belongs to one map is dropped on the way to another. @param {number | null} map */
function arrivalOn(map) {
  return map === state.map ? {} : { map, cell: null, from: null, to: null, finding: null, picking: null, marked: null };
}

/** Shows a cell close up, on its floor if it has a height, and inspects it. @param {Spot} spot */
export function goTo(spot, map = state.map) {
  const camera = { ...framing(boxOf(spot)), scale: Math.max(CLOSE_SCALE, state.camera.scale) };
  jump({ ...arrivalOn(map), camera, cell: spot });
}

/** @param {Box} box */
export function showBox(box, map = state.map) {
  jump({ ...arrivalOn(map), camera: framing(box, 0.7) });
}

export function showWholeMap() {
  jump({ camera: defaultView().camera });
}

/** @param {number} map */
export function switchTo(map) {
  jump({ ...arrivalOn(map), camera: defaultView().camera });
}

/**
 * The marker that is nearest to a pixel, if one is near.
 * @template {{ at: Position }} T
 * @param {T[]} markers @param {[number, number]} point
 */
export function markerAt(markers, [left, top]) {
  let [nearest, least] = [/** @type {T | undefined} */ (undefined), Math.max(REACH, state.camera.scale / 2)];
  for (const marker of markers) {
    const [x, y] = middleOf(marker.at);
    const distance = Math.max(Math.abs(x - left), Math.abs(y - top));
    if (distance < least) [nearest, least] = [marker, distance];
  }
  return nearest;
}

/** @param {[number, number]} point */
export function teleporterAt(point) {
  return isShown("teleporters") && !state.picking ? markerAt(facet()?.teleporters ?? [], point) : undefined;
}

/** @param {[number, number]} point @param {boolean} onlyInspects */
export function choose(point, onlyInspects) {
  const [cell, teleporter] = [cellAt(...point), onlyInspects ? undefined : teleporterAt(point)];
  if (teleporter && mapName(teleporter.toMap) !== undefined) {
    goTo(teleporter.to, teleporter.toMap);
  } else if (!isOnMap(cell)) {
    update({ cell: null });
  } else if (state.picking) {
    setEnd(state.picking, cell);
  } else {
    if (teleporter) toast("This teleporter leads to a map that is not open here.");
    update({ cell: teleporter?.at ?? cell });
  }
}

/** Sets one end of the route, and asks for the other if that is missing. @param {"from" | "to"} end @param {Spot} spot */
export function setEnd(end, spot) {
  const other = end === "from" ? "to" : "from";
  update({ [end]: spot, picking: state[other] ? null : other, cell: null, marked: null });
}

/** Takes away the last thing that was put on the map. */
export function clear() {
  if (state.cell && !state.picking) update({ cell: null });
  else if (state.picking || state.from || state.to) update({ from: null, to: null, picking: null });
  else update({ finding: null, marked: null });
}
