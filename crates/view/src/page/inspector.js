// The card for the chosen cell, which says what `swb inspect` does.

import { about, keepAsking } from "./api.js";
import { holds } from "./camera.js";
import { button, capitalised, choice, counted, make, showCard } from "./dom.js";
import { toast } from "./live.js";
import { explainStuck, goTo, setEnd } from "./navigation.js";
import { BODY_HEIGHT, facet, hasGameColours, isSame, mapAt, state, update, watch } from "./state.js";
import { houseWords, placeWords, spawnerWords, stuckWords, teleporterWords } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Floor, Inspection, Marker, Place, Position, Report, Spawner, Spot } from "./types.js" */
/** @import { StepReport, TileReport } from "./types.js" */

/** The directions as they lie on the map, row by row. */
const COMPASS = ["NW", "N", "NE", "W", "", "E", "SW", "S", "SE"];
const ARROWS = "↖↑↗← →↙↓↘";

/** @param {number[]} heights @param {number} z */
const nearest = (heights, z) => heights.toSorted((a, b) => Math.abs(a - z) - Math.abs(b - z))[0];

/** A command to type in the game, with a button to copy it. @param {string} text */
export function gameCommand(text) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast(`Copied ${text}`),
      () => toast("The browser refused to copy. Select the command, and copy it by hand."),
    );
  return make("div", "row", make("code", "command wide", text), button(copy, "Copy"));
}

/** @param {Spot} at */
export const goCommand = (at) => gameCommand(`${state.shard.value?.commandPrefix}go ${at.join(" ")}`);

/** @param {number} number @param {number} digits */
const hexadecimal = (number, digits) => `0x${number.toString(16).toUpperCase().padStart(digits, "0")}`;

/** @param {TileReport} tile @param {string} heights @param {string[]} more */
function tileLine({ kind = "land", id, name, flags, decoration }, heights, ...more) {
  const facts = [`${kind.replace("-", " ")} ${hexadecimal(id, 4)}`, ...more, ...flags].join(", ");
  const { type, file, line, serial } = decoration ?? {};
  const source = decoration && make("small", "", `${type}, ${file ? `${file}:${line}` : hexadecimal(serial ?? 0, 8)}`);
  return make(
    "li",
    "",
    make("span", "", name || "no name"),
    make("code", "", heights),
    make("small", "", facts),
    source,
  );
}

/** All that is on the cell, from the top down. @param {Report} report */
function stack({ land, tiles, mobiles }) {
  const slope = land.low === land.high ? [] : [`corners from ${land.low} to ${land.high}`];
  return make(
    "ul",
    "stack",
    ...mobiles.map((z) => make("li", "", make("span", "", "a mobile"), make("code", "", `z ${z}`))),
    ...tiles
      .toSorted((a, b) => b.z - a.z)
      .map((tile) => tileLine(tile, tile.top === tile.z ? `z ${tile.z}` : `z ${tile.z} to ${tile.top}`)),
    tileLine(land, `z ${land.z}`, ...slope, ...(land.present ? [] : ["no ground here"])),
  );
}

/** @param {{ z: number, steps: StepReport[] }} floor */
function steps({ z, steps }) {
  const ways = COMPASS.map((direction, place) => {
    const step = steps.find((step) => step.direction === direction);
    if (!step) return make("div", "here", `from z ${z}`);
    if (step.blocked) return make("div", "blocked", `${direction} blocked`);
    return make("div", "", `${ARROWS[place]} z ${step.landing}`);
  });
  const blocked = Map.groupBy(steps, (step) => step.blocked?.reason);
  blocked.delete(undefined);
  const reasons = [...blocked].map(([reason, ways]) =>
    make("li", "", make("b", "", ways.map(({ direction }) => direction).join(", ")), ` ${reason}`),
  );
  return [make("div", "compass", ...ways), reasons.length > 0 && make("ul", "reasons", ...reasons)];
}

/** @param {Spawner} spawner */
function boundsWords({ boxes, heights }) {
  if (boxes.length === 0) return "It has no bounds.";
  const [[west, north, east, south], others] = [boxes[0], boxes.length - 1];
  const more = others > 0 ? `, and ${others} more` : heights ? `, z ${heights[0]} to ${heights[1]}` : "";
  return `Bounds: ${west}, ${north} to ${east}, ${south}${more}.`;
}

/** @param {Place} place @param {string} words */
export function placeButton({ map, at }, words, change = {}) {
  const open = mapAt(map)?.isOpen ? mapAt(map) : undefined;
  return Object.assign(
    button(() => goTo(at, open?.index, change), words),
    { disabled: !open },
  );
}

/** The shard's things on a cell, on every floor. @param {Spot} cell */
function markers([x, y]) {
  const { stuck = [], teleporters = [], spawners = [], houses = [] } = facet() ?? {};
  /** @param {{ at: Position }} marker */
  const isHere = ({ at }) => isSame(at, [x, y]);
  /** @param {Marker} marker @param {string} words @param {Child[]} more */
  const entry = ({ at, type, label }, words, ...more) =>
    make("div", "marker", make("p", "", words), make("small", "", `${type} at z ${at[2]}, ${label}`), ...more);
  return [
    ...stuck.filter(isHere).map((it) => {
      const why = it.goal && button(() => explainStuck(it), `Why it cannot get to ${it.goal.join(", ")}`);
      return make("div", "marker", make("p", "", `${stuckWords(it)}.`), why);
    }),
    ...teleporters.filter(isHere).map((it) => {
      const ways = it.to.map((to) => placeButton(to, it.to.length === 1 ? "Follow" : placeWords(to)));
      return entry(it, teleporterWords(it), make("div", "row", ...ways));
    }),
    ...spawners.filter(isHere).map((it) => entry(it, spawnerWords(it), make("small", "", boundsWords(it)))),
    ...houses.filter(({ box }) => holds(box, [x, y])).map((it) => entry(it, houseWords(it))),
  ];
}

/** @param {Inspection} inspection @param {Position} at */
function details({ z, fault, nearest, regionSize, report }, at) {
  const { x, y, surfaces, floors } = report;
  const choices = surfaces.map((height) => choice(height === z, () => update({ cell: [x, y, height] }), `z ${height}`));
  const isElsewhere = fault && nearest && !isSame(nearest, [x, y]);
  const instead = isElsewhere && button(() => goTo(nearest), `Nearest place: ${nearest.join(", ")}`);
  const ends = [button(() => setEnd("from", at), "Route from here"), button(() => setEnd("to", at), "Route to here")];
  return [
    fault && make("p", "bad", `No place to stand at z ${z}: ${fault}.`),
    instead,
    choices.length > (fault ? 0 : 1) &&
      make("div", "row", make("h3", "", "Floors"), make("div", "segments", ...choices)),
    ...markers(at),
    make("div", "row", ...ends),
    ...steps(floors.find((floor) => floor.z === z) ?? floors[0]),
    regionSize !== null && make("p", "dim", `In a region of ${counted(regionSize, "position")}.`),
    make("h3", "", "On this cell"),
    stack(report),
  ];
}

/** The floor in view, or another if that would hide the inspected height. @param {Inspection} inspection @returns {Floor} */
function floorThatShows({ z, shown, report: { surfaces, tiles } }) {
  const height = nearest(surfaces, z) ?? z;
  // The game's colours show a roof even where nobody can stand on it.
  const isRoofed = hasGameColours() && tiles.some((tile) => tile.z >= height + BODY_HEIGHT);
  const isInView = height === shown || surfaces.length === 0;
  if (isInView && !(isRoofed && state.floor === "top")) return state.floor;
  return height === surfaces.at(-1) && !isRoofed ? "top" : height === surfaces[0] ? "lowest" : height;
}

function show() {
  const [{ cell }, { value, error, isOld }] = [state, state.inspection];
  const close = () => update({ cell: null });
  if (!cell) return showCard("inspector", null, close);
  const [[x, y, given], title] = [cell, `Cell ${cell[0]}, ${cell[1]}`];
  if (error || !value || !isSame(cell, [value.report.x, value.report.y])) {
    return showCard("inspector", title, close, make("p", "dim", capitalised(error ?? "looking…")));
  }
  if (given === value.z && !isOld) update({ floor: floorThatShows(value) });
  /** @type {Position} */
  const at = [x, y, given ?? value.z];
  // The height of an old answer may be that of another floor.
  const command = goCommand(isOld ? cell : at);
  showCard("inspector", title, close, command, ...details(value, at));
}

export function startInspector() {
  keepAsking(
    () => {
      const { cell, mover, floor, regions } = state;
      // The answer says more once the regions are there.
      return cell && about("inspect", { at: cell, mover, floor, regions: Boolean(regions.value) });
    },
    (inspection) => update({ inspection }),
    () => `${state.map} ${state.cell?.slice(0, 2)}`,
  );
  watch(() => [state.cell, state.inspection], show);
}
