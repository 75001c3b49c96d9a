// The box for going to a named place, a region, or coordinates in any of the forms that people paste.

import { around, canvas, isOnMap } from "./camera.js";
import { byId, fill, make, part } from "./dom.js";
import { goTo, showBox } from "./navigation.js";
import { facet, mapName, state } from "./state.js";

/** @import { Spot } from "./types.js" */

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

/** Where a sextant reads zero, and the cells that a full turn spans, in Britannia and on the other facets. */
const SEXTANT = { x: 1323, y: 1624, width: 5120, height: 4096 };

/**
 * Takes `1496 1628`, `(1496, 1628, 10)`, `[go 1496 1628 10`, `new Point3D(1496, 1628, 10)`, `"x": 1496, "y": 1628`,
 * `<go x="1496" y="1628" z="10" />`, `0x5D8 0x65C`, and a sextant's `0° 21'S, 12° 9'E`.
 * @param {string} pasted @returns {Spot | undefined}
 */
function parseCoordinates(pasted) {
  const text = pasted.normalize("NFKC").replaceAll("−", "-");
  const numbers = bySextant(text) ?? byLabel(text) ?? inOrder(text);
  const [x, y, z] = numbers;
  if (numbers.length < 2 || numbers.length > 3 || Math.abs(z) > 999) return undefined;
  return z === undefined ? [x, y] : [x, y, z];
}

/** @param {string} text */
function byLabel(text) {
  const values = ["x", "y", "z"].map((axis) => text.match(`(?:^|\\W)[${axis}${axis.toUpperCase()}]["':=\\s]+(-?\\d+)`));
  return values[0] && values[1] ? values.flatMap((value) => (value ? [Number(value[1])] : [])) : undefined;
}

/** A number that is part of a word, as in Point3D, is none. @param {string} text */
function inOrder(text) {
  return [...text.matchAll(/(?<![\w.])(-?)(0x[\da-f]+|\d+)(?:\.\d+)?(?!\w)/gi)].map(
    ([, sign, digits]) => Number(digits) * (sign ? -1 : 1),
  );
}

/** @param {string} text */
function bySextant(text) {
  const [y, x] = [
    { sides: "NS", zero: SEXTANT.y, span: SEXTANT.height },
    { sides: "WE", zero: SEXTANT.x, span: SEXTANT.width },
  ].map(({ sides, zero, span }) => {
    const found = text.match(new RegExp(`(\\d+)\\s*[°o\\s]\\s*(\\d+)\\s*['’′]?\\s*([${sides}])\\b`, "i"));
    if (!found) return undefined;
    const turns = ((Number(found[1]) + Number(found[2]) / 60) / 360) * (found[3].toUpperCase() === sides[0] ? -1 : 1);
    return (((zero + Math.trunc(turns * span)) % span) + span) % span;
  });
  return x === undefined || y === undefined ? undefined : [x, y];
}
