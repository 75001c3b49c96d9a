// Paints the map again whenever anything has changed, a layer over a layer.

import { canvas, size, toScreen } from "./camera.js";
import { part } from "./dom.js";
import { drawMarks } from "./marks.js";
import { beginPicture, endPicture, retryFailures } from "./pieces.js";
import { showPointer } from "./pointer.js";
import { MOST_ENCLOSED } from "./route.js";
import { facet, hasGameColours, isShown, state, update, watch } from "./state.js";
import { COLOURS, hatching } from "./symbols.js";
import { drawCells, drawTiles } from "./tiles.js";

/** @import { Facet } from "./types.js" */

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** From further away, single items are too small to see. */
export const THINGS_SCALE = 1;
/** From further away, hatching would hide the colours. */
const HATCH_SCALE = 6;
/** So many of the areas that a save cut off or joined are filled in, besides the one that is chosen. */
const AREAS_FILLED = 3;
let isDue = false;

/** The positions whose whole regions are marked. */
function markedPlaces() {
  const areas = isShown("changes") && !state.marked ? (state.regions.value?.areas ?? []) : [];
  const cutOff = areas.filter(({ kind }) => kind === "cut-off").slice(0, AREAS_FILLED);
  const enclosure = state.journey.value?.enclosure;
  const enclosed = enclosure && enclosure.size <= MOST_ENCLOSED ? enclosure.at : null;
  return [state.marked, enclosed, ...cutOff.map(({ at }) => at)].filter((at) => at);
}

/** @param {Facet} map */
function drawLayers(map) {
  const { mover, floor, camera } = state;
  // The server passes over the colours' digest, which is there so that the address changes with their file.
  const terrain = hasGameColours() ? { layer: "colours", digest: state.shard.value?.colours } : { layer: "terrain" };
  const hasRegions = state.regions.value !== undefined;
  Object.assign(pen, { fillStyle: isShown("terrain") ? "#1b2129" : "#5d6875" });
  const under = hasGameColours() && camera.scale >= HATCH_SCALE ? hatching(pen, toScreen(0, 0)) : undefined;
  pen.save();
  // The last tiles reach past the map's edge.
  pen.beginPath();
  pen.rect(...toScreen(0, 0), map.width * camera.scale, map.height * camera.scale);
  pen.fill();
  pen.clip();
  if (isShown("terrain")) drawTiles(pen, map, { ...terrain, mover, floor }, { under });
  pen.restore();
  pen.globalAlpha = 0.92;
  if (isShown("regions") && hasRegions) drawTiles(pen, map, { layer: "regions", mover, floor });
  if (isShown("things") && camera.scale >= THINGS_SCALE) drawTiles(pen, map, { layer: "things", mover, floor });
  pen.globalAlpha = 0.55;
  for (const at of hasRegions ? markedPlaces() : [])
    drawTiles(pen, map, { layer: "region", mover, at }, { colour: COLOURS.region });
  if (isShown("changes") && map.changed?.count) drawTiles(pen, map, { layer: "changes" }, { colour: COLOURS.change });
  if (state.findingShape.value?.trap.some((part) => part.map === map.index)) {
    drawTiles(
      pen,
      map,
      { layer: "trap", key: state.finding, reading: state.news?.reading },
      { colour: COLOURS.finding },
    );
  }
  pen.globalAlpha = 1;
  drawCells(pen, map);
  drawMarks(pen, map);
}

function paint() {
  isDue = false;
  const [width, height] = [size.width, size.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, size.width, size.height);
  const map = facet();
  if (!map || !state.shard.value || !state.camera.scale) return;
  beginPicture();
  drawLayers(map);
  showPointer();
  const { isComplete, error } = endPicture();
  canvas.ariaBusy = String(!isComplete);
  const progress = error ? `Cannot draw: ${error}` : isComplete ? "" : "Drawing…";
  part("busy").textContent = state.isStopped ? "" : progress;
  if (isComplete && !state.hasPicture) update({ hasPicture: true });
}

export function startPainter() {
  watch(() => [state.isStopped, state.news], retryFailures);
  watch(
    () => Object.values(state),
    () => {
      canvas.ariaBusy = "true";
      if (!isDue) requestAnimationFrame(paint);
      isDue = true;
    },
  );
}
