// The list of the places where creatures and players were stuck, the worst first.

import { button, fill, make, part } from "./dom.js";
import { explainStuck } from "./navigation.js";
import { facet, isSame, state, update, watch } from "./state.js";
import { stuckWords } from "./words.js";

/** @import { Stuck } from "./types.js" */

const MOST_LISTED = 200;

/** @param {Stuck} place */
function entry(place) {
  const { at, goal } = place;
  const isChosen = goal ? isSame(at, state.from) && isSame(goal, state.to) : isSame(at, state.cell);
  const where = make("code", "", goal ? `${at.join(", ")} → ${goal.join(", ")}` : at.join(", "));
  const head = button(() => explainStuck(place), make("span", "row", stuckWords(place)), where);
  return make("li", isChosen ? "entry chosen" : "entry", head);
}

function show() {
  const map = facet();
  if (!map) return;
  part("tab-stuck").hidden = map.source !== "live";
  if (map.source !== "live" && state.tab === "stuck") update({ tab: "layers" });
  part("stuck-count").textContent = map.stuck.length > 0 ? String(map.stuck.length) : "";
  fill(
    part("stuck"),
    make("ul", "", ...map.stuck.slice(0, MOST_LISTED).map(entry)),
    map.stuck.length === 0 && make("p", "note", "Nobody has been stuck on this map lately."),
    map.stuck.length > MOST_LISTED && make("p", "note", "The lesser places are only on the map."),
  );
}

export function startStuck() {
  watch(() => [facet(), state.from, state.to, state.cell], show);
}
