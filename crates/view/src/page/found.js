// The card for the things that the box has found, which steps through them.

import { jump } from "./address.js";
import { aboutShard, keepAsking } from "./api.js";
import { around, boxOf } from "./camera.js";
import { button, capitalised, counted, make, showCard } from "./dom.js";
import { goTo, showBox } from "./navigation.js";
import { isSame, mapName, roomForCards, state, update, watch } from "./state.js";

/** @import { Found } from "./types.js" */

/** The number of the thing that was last stepped to. */
let current = -1;

/** How many things there are of each kind, and where. @param {Found} found */
export function foundWords({ counts, things, elsewhere }) {
  const kinds = Object.entries(counts).map(([kind, count]) => counted(count, kind));
  const maps = [...new Set(things.map(({ map }) => mapName(map)))];
  const where = [maps.length > 0 && `on ${maps.join(", ")}`, elsewhere > 0 && `${elsewhere} on maps that are not open`];
  return [kinds.join(", ") || "None here", where.filter((words) => words).join("; ")];
}

/** Shows those on the map in view, or else on the first map that has any. @param {string} find @param {Found} found */
export function startFinding(find, { things }) {
  const { map, at } = things.find(({ map }) => map === state.map) ?? things[0];
  const [here, more] = [things.filter((thing) => thing.map === map), { find, ...roomForCards() }];
  current = -1;
  if (here.length === 1) goTo(at, map, more);
  else showBox(around(here.map(({ at }) => boxOf(at))), map, more);
}

/** The number of the thing whose cell is chosen, or -1. */
function chosen() {
  const things = state.found.value?.things ?? [];
  /** @param {Found["things"][number] | undefined} thing */
  const isChosen = (thing) => thing?.map === state.map && isSame(thing.at, state.cell);
  return isChosen(things[current]) ? current : things.findIndex(isChosen);
}

/** @param {1 | -1} way */
export function stepThrough(way) {
  const things = state.found.value?.things ?? [];
  if (things.length === 0) return;
  const [from, first] = [chosen() < 0 ? current : chosen(), things.findIndex(({ map }) => map === state.map)];
  current = from < 0 ? Math.max(0, first) : (from + way + things.length) % things.length;
  goTo(things[current].at, things[current].map);
}

/** @param {Found} found */
function details(found) {
  const [number, { things, counts }] = [chosen(), found];
  const [thing, all] = [things[number], Object.values(counts).reduce((a, b) => a + b, 0)];
  const [title, detail] = thing ? [thing.what, `${thing.label}, on ${mapName(thing.map)}`] : foundWords(found);
  const place = thing ? `${number + 1} of ${things.length}` : "";
  const steps = [button(() => stepThrough(-1), "Previous"), button(() => stepThrough(1), "Next")];
  return [
    things.length > 1 && make("div", "row", ...steps, make("span", "dim", place)),
    make("p", "", title, " ", make("small", "", detail)),
    all > things.length && make("p", "dim", `Only the first ${things.length} are marked. Type more, to find fewer.`),
  ];
}

function show() {
  const [{ find }, { value, error }] = [state, state.found];
  const lines = value ? details(value) : [make("p", "dim", capitalised(error ?? "looking…"))];
  showCard("found", find && `Found: ${find}`, () => jump({ find: null }), ...lines);
}

export function startFound() {
  keepAsking(
    () => (state.find ? aboutShard("find", { text: state.find }) : null),
    (found) => update({ found }),
    () => state.find,
  );
  watch(() => [state.find, state.found, state.cell, state.map], show);
}
