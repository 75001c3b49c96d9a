// The box for going to coordinates, a named place or a region.

import { around, canvas, isOnMap } from "./camera.js";
import { parseCoordinates } from "./coordinates.js";
import { byId, fill, make, part } from "./dom.js";
import { goTo, showBox } from "./navigation.js";
import { facet, mapName, state } from "./state.js";

/** @typedef {{ title: string, detail: string, go?: () => void }} Match One that cannot be gone to only explains. */

const MOST_MATCHES = 9;
const input = byId("query", HTMLInputElement);
const list = part("matches");
/** @type {Match[]} */
let matches = [];
let chosen = 0;

/** Letter case, accents and apostrophes do not count. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

/** A map's name among the coordinates chooses that map. @param {string} text @returns {Match[]} */
function matchCoordinates(text) {
  const named = state.shard.value?.maps.find(({ name }) => name && plain(text).includes(plain(name)));
  const [spot, map] = [parseCoordinates(plain(text).replace(plain(named?.name ?? ""), " ")), named?.index ?? state.map];
  if (!spot) return [];
  const [title, size] = [spot.join(", "), `${facet()?.width} × ${facet()?.height}`];
  if (map === state.map && !isOnMap(spot)) return [{ title, detail: `is off this map, which is ${size}` }];
  return [{ title, detail: `on ${mapName(map)}`, go: () => goTo(spot, map) }];
}

/** @param {string} text @returns {Match[]} */
function matchNames(text) {
  const wanted = plain(text).replace(/^\[?go\s+/, "");
  const words = wanted.split(/\s+/);
  const found = (state.shard.value?.names ?? []).flatMap((entry) => {
    const [name, detail] = [plain(entry.name), `${mapName(entry.map)} › ${entry.within}`.replace(/ › $/, "")];
    if (!words.every((word) => name.includes(word) || plain(detail).includes(word))) return [];
    const fit = [name === wanted, name.startsWith(wanted), name.includes(wanted), true].indexOf(true);
    const { at, boxes = [], map } = entry;
    const go = () => (at ? goTo(at, map) : showBox(around(boxes), map));
    return [{ title: entry.name, detail, go, rank: 2 * fit + Number(map !== state.map) }];
  });
  return found.sort((a, b) => a.rank - b.rank).slice(0, MOST_MATCHES);
}

function search() {
  const text = input.value.trim();
  const found = text ? [...matchCoordinates(text), ...matchNames(text)] : [];
  const nothing = { title: "Nothing found", detail: "Type X Y or X Y Z, or the name of a place or a region." };
  show(text && found.length === 0 ? [nothing] : found, 0);
}

/** @param {Match[]} found @param {number} place */
function show(found, place) {
  [matches, chosen] = [found, place];
  const items = matches.map((match, number) => {
    const item = make("li", "", match.title, make("small", "", match.detail));
    if (match.go)
      Object.assign(item, { id: `match-${number}`, role: "option", ariaSelected: String(number === chosen) });
    // The list closes as the box loses the focus, which is before a click would come.
    item.addEventListener("mousedown", (event) => take(event, match));
    return item;
  });
  fill(list, ...items);
  list.hidden = items.length === 0;
  input.ariaExpanded = String(!list.hidden);
  input.setAttribute("aria-activedescendant", items[chosen]?.id ?? "");
}

/** @param {Event} event @param {Match | undefined} match */
function take(event, match) {
  event.preventDefault();
  if (!match?.go) return;
  match.go();
  input.value = "";
  canvas.focus();
}

export function startSearch() {
  input.addEventListener("input", search);
  input.addEventListener("focus", search);
  input.addEventListener("blur", () => show([], 0));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (event.key === "Escape") canvas.focus();
    if (step === undefined || matches.length === 0) return;
    event.preventDefault();
    show(matches, (chosen + step) % matches.length);
  });
  part("search").addEventListener("submit", (event) => take(event, matches[chosen]));
}
