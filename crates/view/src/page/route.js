// The card for the route between two places.

import { jump } from "./address.js";
import { about, keepAsking } from "./api.js";
import { around, boxOf, canvas } from "./camera.js";
import { button, capitalised, choice, counted, make, part, showCard } from "./dom.js";
import { goTo, showBox } from "./navigation.js";
import { facet, isSame, roomForCards, state, update, watch } from "./state.js";
import { moverName } from "./toolbar.js";
import { stuckWords } from "./words.js";

/** @import { Journey } from "./types.js" */

/** An end with more room than this is on an island or a continent, and is hardly shut in. */
export const MOST_ENCLOSED = 5000;
/** From further away nobody can aim at one cell, so an end moves off a tree or a wall to the nearest place to stand. */
const EXACT_SCALE = 6;

const close = () => jump({ from: null, to: null, picking: null });

/** The focus goes to the map, where Enter picks. A route stays until an end is picked. @param {typeof state.picking} picking */
function pick(picking) {
  update({ picking, cell: null, ...roomForCards() });
  canvas.focus();
}

export const togglePicking = () => pick(state.picking ? null : "new");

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

/** @param {NonNullable<Journey["enclosure"]>} enclosure */
function enclosureWords({ end, size }) {
  const room = counted(size, "position");
  if (size > MOST_ENCLOSED) return `No walk joins the two. The ${end} is on the smaller side, which has ${room}.`;
  return `The ${end} is enclosed: ${end === "start" ? `it leads to only ${room}` : `it is reached from only ${room}`}.`;
}

/** What is in the way, and who would get past it. */
function hindranceLines() {
  const { value, error } = state.hindrance;
  const isPlain = Boolean(state.journey.value?.reasons.length);
  if (value === null) return isPlain ? [] : [make("p", "dim", "No single door, house, ledge or water is to blame.")];
  if (!value) return [make("p", "dim", capitalised(error ?? "looking for what is in the way…"))];
  const { text, at, mover } = value;
  const offer = mover && button(() => update({ mover }), `Try as: ${moverName(mover)}`);
  return [
    make("p", "", `${capitalised(text)}.`),
    make(
      "div",
      "row",
      offer,
      button(() => goTo(at), "Show it"),
    ),
  ];
}

/** @param {Journey} journey */
function details({ outcome, cost, isCheapest, positions, floorChanges, reasons, enclosure }) {
  const remarks = reasons.map((reason) => make("p", "", `${capitalised(reason)}.`));
  if (outcome === "gave-up") return [make("b", "bad", "The search gave up at its limit."), ...remarks];
  if (outcome === "unreachable") {
    const room = enclosure && enclosure.size > 0 && make("p", "", enclosureWords(enclosure));
    const why = state.hindrance.value
      ? [...hindranceLines(), ...remarks, room]
      : [...remarks, room, ...hindranceLines()];
    return [make("b", "bad", "There is no route."), ...why];
  }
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
  /** @param {"from" | "to"} end @param {string} letter */
  const endButton = (end, letter) =>
    Object.assign(
      choice(picking === end, () => pick(end), make("b", "", letter), ` ${state[end]?.join(", ") ?? "…"}`),
      { title: "Pick this end again" },
    );
  const swap = Object.assign(
    button(() => update({ from: to, to: from }), "⇄"),
    { ariaLabel: "Swap the ends", title: "Swap the ends", disabled: !(from && to) },
  );
  const end = picking === "to" ? "goal" : "start";
  const asking = state.usesKeys ? `Move to the ${end}, and press Enter.` : `Pick the ${end} on the map.`;
  const waiting = picking ? asking : from && to ? "Searching…" : "Pick the other end with its button.";
  const stuck = facet()?.stuck.find(({ at, goal }) => isSame(at, from) && isSame(goal, to));
  const isFree = stuck?.mover === state.mover && journey.value?.outcome === "found";
  showCard(
    "route",
    from || to || picking ? "Route" : null,
    close,
    stuck && make("p", "", `${stuckWords(stuck)}, on its way to B.`),
    isFree && make("p", "", "There is a way now. Others may have stood in it, or it was too long for the server."),
    ...(journey.value && !picking ? details(journey.value) : [make("p", "dim", capitalised(journey.error ?? waiting))]),
    make("div", "ends", endButton("from", "A"), swap, endButton("to", "B")),
    make("small", "", `Mover: ${moverName(state.mover)}`),
  );
}

/** @param {string} name */
function aboutEnds(name) {
  const { from, to, mover } = state;
  return from?.length === 3 && to?.length === 3 ? about(name, { from, to, mover }) : null;
}

export function startRoute() {
  part("pick-route").addEventListener("click", togglePicking);
  fixHeight("from");
  fixHeight("to");
  keepAsking(
    () => aboutEnds("route"),
    (journey) => update({ journey }),
  );
  keepAsking(
    () => (state.journey.value?.outcome === "unreachable" ? aboutEnds("hindrance") : null),
    (hindrance) => update({ hindrance }),
  );
  watch(() => [state.from, state.to, state.picking, state.journey, state.hindrance, state.usesKeys], show);
}
