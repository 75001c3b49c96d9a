// What the tips, the cards and the lists call the shard's things.

import { ago, capitalised, counted } from "./dom.js";
import { mapAt, mapName, state } from "./state.js";

/** @import { House, Place, Spawner, Stuck, Teleporter, Thing } from "./types.js" */

/** The map is named unless it is the one in view. @param {Place} place */
export function placeWords({ map, at }) {
  if (map === state.map) return at.join(", ");
  const remark = mapAt(map)?.isOpen ? "" : mapAt(map) ? " (not open here)" : " (no such map)";
  return `${at.join(", ")} on ${mapName(map)}${remark}`;
}

/** @param {Teleporter} teleporter */
export function teleporterWords({ to, isGate }) {
  const ends = to.length === 1 ? placeWords(to[0]) : to.length > 1 ? `${to.length} places` : "where its code says";
  return `${isGate ? "Moongate" : "Teleporter"} to ${ends}`;
}

/** @param {Spawner} spawner */
export const spawnerWords = ({ entries }) => `Spawner of ${entries.join(", ") || "nothing"}`;

/** @param {Thing} thing */
export const thingWords = (thing) => (thing === "multi" ? "part of a house" : thing);

/** @param {House} house */
export const houseWords = (house) => (house.private.length > 0 ? `${house.type}, private` : house.type);

/** @param {Stuck} place */
export function stuckWords({ who, times, last }) {
  return `${capitalised(who)} was stuck here ${counted(times, "time")}${last === null ? "" : ` (last: ${ago(last)})`}`;
}
