// Says what is under the pointer, or with no pointer, in the middle of the window.

import { canvas, cellAt, isOnMap, size } from "./camera.js";
import { fill, make, part } from "./dom.js";
import { markerAt, teleporterAt } from "./navigation.js";
import { facet, isShown, mapName, state } from "./state.js";
import { describeCell } from "./tiles.js";

/** @import { Box } from "./types.js" */

/** @param {[number, number]} cell */
function regionNames([x, y]) {
  /** @param {Box} box */
  const holds = ([west, north, east, south]) => x >= west && x <= east && y >= north && y <= south;
  const regions = state.shard.value?.names.filter(({ map, boxes }) => map === state.map && boxes?.some(holds));
  return [...new Set(regions?.map(({ name }) => name))];
}

function showTip() {
  const { pointer } = state;
  const teleporter = pointer && teleporterAt(pointer);
  const spawner = pointer && isShown("spawners") && markerAt(facet()?.spawners ?? [], pointer);
  const [tip, marker] = [part("tip"), teleporter || spawner];
  canvas.classList.toggle("over-link", Boolean(teleporter));
  tip.hidden = !marker;
  if (!pointer || !marker) return;
  let text = spawner ? `Spawner of ${spawner.entries.join(", ") || "nothing"}` : "";
  if (teleporter) {
    const map = teleporter.toMap === state.map ? "" : ` on ${mapName(teleporter.toMap) ?? "a map that is not open"}`;
    text = `Teleporter to ${teleporter.to.join(", ")}${map}`;
  }
  fill(tip, text, make("small", "", marker.source));
  tip.style.left = `${Math.min(pointer[0] + 14, size.width - tip.offsetWidth - 4)}px`;
  tip.style.top = `${Math.min(pointer[1] + 16, size.height - tip.offsetHeight - 4)}px`;
}

/** A bar of 1, 2 or 5 cells, times a power of ten. */
function showScale() {
  const most = 110 / state.camera.scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const cells = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
  part("scale").style.width = `${cells * state.camera.scale}px`;
  part("scale-label").textContent = cells === 1 ? "1 cell" : `${cells} cells`;
}

export function showPointer() {
  const cell = cellAt(...(state.pointer ?? [size.width / 2, size.height / 2]));
  const found = isOnMap(cell) ? describeCell(cell) : undefined;
  part("coordinates").textContent = [...cell, ...(typeof found?.z === "number" ? [found.z] : [])].join(", ");
  const words = isOnMap(cell) ? [found?.look, found?.thing, ...regionNames(cell)] : ["off the map"];
  part("under").textContent = words.filter((word) => word).join(" · ");
  showTip();
  showScale();
}
