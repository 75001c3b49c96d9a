// The choice of map, mover and floor, and the side panel with its tabs.

import { clamp } from "./camera.js";
import { byId, part } from "./dom.js";
import { switchTo } from "./navigation.js";
import { mapName, state, update, watch } from "./state.js";

const maps = byId("maps", HTMLSelectElement);
const mover = byId("mover", HTMLSelectElement);
const slider = byId("height", HTMLInputElement);
const number = byId("height-number", HTMLInputElement);

/** The height of a stair. */
const FLOOR_STEP = 5;

/** Raises or lowers the cut, starting from the inspected cell's floor if there is no cut yet. @param {number} steps */
export function shiftFloor(steps) {
  const from = typeof state.floor === "number" ? state.floor : (state.inspection.value?.z ?? 0);
  update({ floor: clamp(from + steps * FLOOR_STEP, -999, 999) });
}

function showMaps() {
  maps.replaceChildren(...(state.shard.value?.maps ?? []).map(({ index, name }) => new Option(name, String(index))));
  maps.value = String(state.map);
  document.title = [mapName(state.map), "swb view"].filter((word) => word).join(" · ");
}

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
  part("floor-top").addEventListener("click", () => update({ floor: "top" }));
  part("floor-lowest").addEventListener("click", () => update({ floor: "lowest" }));
  for (const input of [slider, number]) {
    input.addEventListener(
      "input",
      () => input.value && input.validity.valid && update({ floor: input.valueAsNumber }),
    );
  }
  watch(() => [state.shard, state.map], showMaps);
  watch(() => [state.mover], showMover);
  watch(() => [state.floor], showFloor);
}

const TABS = /** @type {const} */ (["layers", "findings", "changes"]);

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  part("panel").hidden = !isOpen;
  part("toggle-panel").ariaExpanded = String(isOpen);
}

export function startPanel() {
  setOpen(!matchMedia("(max-width: 760px)").matches);
  part("toggle-panel").addEventListener("click", () => setOpen(Boolean(part("panel").hidden)));
  for (const tab of TABS) {
    part(`tab-${tab}`).addEventListener("click", () => update({ tab }));
    watch(
      () => [state.tab],
      () => {
        part(`tab-${tab}`).ariaSelected = String(tab === state.tab);
        part(tab).hidden = tab !== state.tab;
      },
    );
  }
}
