// Says what is under the pointer, or with no pointer, in the middle of the window.

import { canvas, cellAt, holds, isOnMap, size } from "./camera.js";
import { fill, make, part } from "./dom.js";
import { markerAt } from "./navigation.js";
import { facet, isShown, mapName, narrow, state } from "./state.js";
import { describeCell } from "./tiles.js";
import { houseWords, spawnerWords, stuckWords, teleporterWords, thingWords } from "./words.js";

/** @param {[number, number]} cell */
function regionNames(cell) {
  const regions = state.shard.value?.names.filter(
    ({ map, boxes }) => map === state.map && boxes?.some((box) => holds(box, cell)),
  );
  return [...new Set(regions?.map(({ name }) => name))];
}

/** What the marker at a pixel is, and a detail. @param {[number, number]} point */
function describeMarker(point) {
  const [stuck, teleporter, spawner] = [
    markerAt("stuck", point),
    markerAt("teleporters", point),
    markerAt("spawners", point),
  ];
  canvas.classList.toggle("over-link", Boolean(stuck || teleporter) && !state.picking);
  if (stuck) return [stuckWords(stuck), "Click to see why"];
  if (teleporter) return [teleporterWords(teleporter), teleporter.label];
  if (spawner) return [spawnerWords(spawner), spawner.label];
  const house = isShown("houses") && facet()?.houses.find(({ box }) => holds(box, cellAt(...point)));
  return house ? [houseWords(house), house.label] : undefined;
}

/** @param {[number, number] | null} pointer */
function showTip(pointer) {
  const [tip, words] = [part("tip"), pointer && describeMarker(pointer)];
  tip.hidden = !words;
  if (!pointer || !words) return;
  fill(tip, words[0], make("small", "", words[1]));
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
  /** @type {[number, number]} */
  const point = state.pointer ?? [size.width / 2, size.height / 2];
  const cell = cellAt(...point);
  const found = isOnMap(cell) ? describeCell(cell) : undefined;
  part("coordinates").textContent = [...cell, ...(typeof found?.z === "number" ? [found.z] : [])].join(", ");
  const words = isOnMap(cell)
    ? [found?.look, found?.thing && thingWords(found.thing), ...regionNames(cell)]
    : ["off the map"];
  // A narrow header does not name the map.
  part("under").textContent = [narrow.matches && mapName(state.map), ...words].filter((word) => word).join(" · ");
  showTip(state.pointer);
  showScale();
}
