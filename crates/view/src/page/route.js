// The card for the route between two places.

import { about, keepAsking } from "./api.js";
import { around, boxOf } from "./camera.js";
import { button, capitalised, fill, heading, make, part } from "./dom.js";
import { goTo, showBox } from "./navigation.js";
import { state, update, watch } from "./state.js";

/** @import { Journey } from "./types.js" */

/** From further away nobody can aim at one cell, so an end moves off a tree or a wall to the nearest place to stand. */
const EXACT_SCALE = 6;

const close = () => update({ from: null, to: null, picking: null });

export function togglePicking() {
  if (state.picking) close();
  else update({ from: null, to: null, picking: "from", cell: null });
}

/** An end that was picked with no height gets that of the floor in view, and keeps it when the floor is changed. */
function fixHeight(/** @type {"from" | "to"} */ end) {
  keepAsking(
    () =>
      state[end]?.length === 2 ? about("inspect", { at: state[end], mover: state.mover, floor: state.floor }) : null,
    ({ value, error }) => {
      const nearest = state.camera.scale < EXACT_SCALE ? value?.nearest : null;
      if (value) update({ [end]: nearest ?? [value.report.x, value.report.y, value.z] });
      if (error) update({ journey: { error } });
    },
  );
}

/** @param {Journey} journey */
function details({ outcome, cost, isCheapest, positions, floorChanges, reasons }) {
  const remarks = reasons.map((reason) => make("p", "", `${capitalised(reason)}.`));
  if (outcome === "unreachable") return [make("b", "bad", "There is no route."), ...remarks];
  if (outcome === "gave-up") return [make("b", "bad", "The search gave up at its limit."), ...remarks];
  /** @param {number} value @param {string} label */
  const figure = (value, label) => make("div", "", make("b", "", value.toLocaleString("en")), make("small", "", label));
  const figures = [
    figure(cost, "cost"),
    figure(positions.length - 1, "steps"),
    figure(floorChanges.length, floorChanges.length === 1 ? "change of floor" : "changes of floor"),
  ];
  const changes = floorChanges.map(({ from, at }) =>
    button(() => goTo(at), `${at[2] > from ? "Up" : "Down"} to z ${at[2]} at ${at[0]}, ${at[1]}`),
  );
  return [
    make("div", "figures", ...figures),
    !isCheapest && make("p", "dim", "Over this distance the cost is near the cheapest, and may not be the very least."),
    ...remarks,
    make(
      "div",
      "row",
      button(() => showBox(around(positions.map(boxOf))), "Show all"),
      ...changes,
    ),
  ];
}

function show() {
  const { from, to, picking, journey } = state;
  part("pick-route").ariaPressed = String(picking !== null);
  part("route").hidden = !(from || to || picking);
  /** @param {"from" | "to"} end @param {string} letter */
  const endButton = (end, letter) =>
    Object.assign(
      button(() => update({ picking: end }), make("b", "", letter), ` ${state[end]?.join(", ") ?? "…"}`),
      { title: "Pick this end again", ariaPressed: String(picking === end) },
    );
  const swap = Object.assign(
    button(() => update({ from: to, to: from }), "⇄"),
    { ariaLabel: "Swap the ends", title: "Swap the ends", disabled: !(from && to) },
  );
  const waiting = picking ? `Click the ${picking === "from" ? "start" : "goal"} on the map.` : "Searching…";
  fill(
    part("route"),
    heading("Route", close),
    make("div", "ends", endButton("from", "A"), swap, endButton("to", "B")),
    ...(journey.value && !picking ? details(journey.value) : [make("p", "dim", capitalised(journey.error ?? waiting))]),
  );
}

export function startRoute() {
  part("pick-route").addEventListener("click", togglePicking);
  fixHeight("from");
  fixHeight("to");
  keepAsking(
    () => {
      const { from, to, mover } = state;
      return from?.length === 3 && to?.length === 3 ? about("route", { from, to, mover }) : null;
    },
    (journey) => update({ journey }),
  );
  watch(() => [state.from, state.to, state.picking, state.journey], show);
}
