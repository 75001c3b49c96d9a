// The choice of map, mover and floor.

import { clamp } from "./camera.js";
import { byId, part } from "./dom.js";
import { switchTo } from "./navigation.js";
import { mapAt, state, update, watch } from "./state.js";
import { describeCell } from "./tiles.js";

/** @import { Floor } from "./types.js" */

const maps = byId("maps", HTMLSelectElement);
const mover = byId("mover", HTMLSelectElement);
const slider = byId("height", HTMLInputElement);
const number = byId("height-number", HTMLInputElement);

/** The height of a stair. */
const FLOOR_STEP = 5;
const STOREY = 20;

/** The chosen cell follows, and so gives up the height that it was given. @param {Floor} floor */
function setFloor(floor) {
  update({ floor, cell: state.cell && [state.cell[0], state.cell[1]] });
}

/** Raises or lowers the cut. The first cut is near the floor of the chosen cell, or of the middle one. @param {1 | -1} way */
export function shiftFloor(way) {
  const { floor, inspection, camera } = state;
  if (floor === (way > 0 ? "top" : "lowest")) return;
  const z = inspection.value?.z ?? describeCell([Math.floor(camera.x), Math.floor(camera.y)])?.z ?? 0;
  const from = floor === "top" ? z + STOREY : floor === "lowest" ? z : floor;
  setFloor(clamp(from + way * FLOOR_STEP, -999, 999));
}

function showMaps() {
  const open = state.shard.value?.maps.filter(({ isOpen }) => isOpen) ?? [];
  maps.replaceChildren(...open.map(({ index, name }) => new Option(name, String(index))));
  maps.value = String(state.map);
  document.title = [mapAt(state.map)?.name, "swb view"].filter((word) => word).join(" · ");
}

/** What the list of movers calls one. @param {string} words */
export const moverName = (words) => [...mover.options].find(({ value }) => value === words)?.text ?? words;

function showMover() {
  // The address can name any mover that the command line can.
  if (![...mover.options].some(({ value }) => value === state.mover)) mover.add(new Option(state.mover, state.mover));
  mover.value = state.mover;
}

function showFloor() {
  const { floor } = state;
  const isCut = typeof floor === "number";
  part("floor-top").ariaPressed = String(floor === "top");
  part("floor-lowest").ariaPressed = String(floor === "lowest");
  slider.value = isCut ? String(floor) : floor === "top" ? slider.max : slider.min;
  slider.classList.toggle("idle", !isCut);
  if (number.valueAsNumber !== floor) number.value = isCut ? String(floor) : "";
}

export function startToolbar() {
  maps.addEventListener("change", () => switchTo(Number(maps.value)));
  mover.addEventListener("change", () => update({ mover: mover.value, marked: null }));
  part("floor-top").addEventListener("click", () => setFloor("top"));
  part("floor-lowest").addEventListener("click", () => setFloor("lowest"));
  for (const input of [slider, number]) {
    input.addEventListener("input", () => input.value && input.validity.valid && setFloor(input.valueAsNumber));
  }
  watch(() => [state.shard, state.map], showMaps);
  watch(() => [state.mover], showMover);
  watch(() => [state.floor], showFloor);
}
