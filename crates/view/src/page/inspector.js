// The card for the chosen cell, which says what `swb inspect` does.

import { about, keepAsking } from "./api.js";
import { button, capitalised, counted, fill, heading, make, part } from "./dom.js";
import { toast } from "./live.js";
import { setEnd } from "./navigation.js";
import { facet, state, update, watch } from "./state.js";

/** @import { Floor, Inspection, Position, Report, StepReport, TileReport } from "./types.js" */

/** The directions as they lie on the map, row by row. */
const COMPASS = ["NW", "N", "NE", "W", "", "E", "SW", "S", "SE"];
const ARROWS = "↖↑↗← →↙↓↘";

/** @param {number[]} heights @param {number} z */
const nearest = (heights, z) => heights.toSorted((a, b) => Math.abs(a - z) - Math.abs(b - z))[0];

/** The command that takes a member of staff there, with a button to copy it. @param {Position} at */
export function goCommand(at) {
  const command = `[go ${at.join(" ")}`;
  const copy = () =>
    navigator.clipboard.writeText(command).then(
      () => toast(`Copied ${command}`),
      () => toast("The browser refused to copy. Select the command, and copy it by hand."),
    );
  return make("div", "row", make("code", "command wide", command), button(copy, "Copy"));
}

/** @param {TileReport} tile @param {string} heights @param {string[]} more */
function tileLine({ kind = "land", id, name, flags, decoration }, heights, ...more) {
  const number = `0x${id.toString(16).toUpperCase().padStart(4, "0")}`;
  const facts = [`${kind.replace("-", " ")} ${number}`, ...more, ...flags].join(", ");
  const source = decoration && make("small", "", `${decoration.type}, ${decoration.file}:${decoration.line}`);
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

/** @param {Inspection} inspection */
function details({ z, regionSize, report }) {
  const { x, y, surfaces, floors } = report;
  const floor = floors.find((floor) => floor.z === z) ?? floors[0];
  /** @type {Position} */
  const at = [x, y, floor.z];
  const choices = surfaces.map((height) =>
    Object.assign(
      button(() => update({ floor: height }), `z ${height}`),
      { ariaPressed: String(height === floor.z) },
    ),
  );
  const spawners = facet()?.spawners.filter((it) => it.at[0] === x && it.at[1] === y) ?? [];
  return [
    goCommand(at),
    make(
      "div",
      "row",
      button(() => setEnd("from", at), "Route from here"),
      button(() => setEnd("to", at), "Route to here"),
    ),
    report.no_surface && make("p", "bad", `No place to stand: ${report.no_surface}.`),
    choices.length > 1 && make("div", "row", make("h3", "", "Floors"), make("div", "segments", ...choices)),
    ...steps(floor),
    regionSize !== null && make("p", "dim", `In a region of ${counted(regionSize, "position")}.`),
    make("h3", "", "On this cell"),
    ...spawners.map((it) => make("p", "", `A spawner of ${it.entries.join(", ")} `, make("small", "", it.source))),
    stack(report),
  ];
}

/**
 * After going to a position, changes the floor if it would hide that position.
 * @param {Inspection} inspection @param {number} wanted @returns {Floor}
 */
function floorThatShows({ z, report: { surfaces } }, wanted) {
  const height = nearest(surfaces, wanted);
  if (height === undefined || (height === z && (typeof state.floor !== "number" || state.floor >= z)))
    return state.floor;
  return height === surfaces.at(-1) ? "top" : height === surfaces[0] ? "lowest" : height;
}

function show() {
  const [{ cell }, { value, error }] = [state, state.inspection];
  part("inspector").hidden = !cell;
  if (!cell) return;
  const own = value?.report.x === cell[0] && value.report.y === cell[1] ? value : undefined;
  if (own && cell[2] !== undefined) update({ floor: floorThatShows(own, cell[2]), cell: [cell[0], cell[1]] });
  const title = heading(`Cell ${cell[0]}, ${cell[1]}`, () => update({ cell: null }));
  fill(part("inspector"), title, ...(own ? details(own) : [make("p", "dim", capitalised(error ?? "looking…"))]));
}

export function startInspector() {
  keepAsking(
    () => {
      const { cell, mover, floor, regions } = state;
      // The answer says more once the regions are there.
      return cell && about("inspect", { at: cell.slice(0, 2), mover, floor, regions: Boolean(regions.value) });
    },
    (inspection) => update({ inspection }),
    { keepsLast: true },
  );
  watch(() => [state.cell, state.inspection], show);
}
