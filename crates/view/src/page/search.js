// The box for going to coordinates, a named place or a region, and for finding things.

import { aboutShard, keepAsking } from "./api.js";
import { around, boxOf, canvas } from "./camera.js";
import { parseCoordinates } from "./coordinates.js";
import { byId, fill, make, part } from "./dom.js";
import { foundWords, startFinding } from "./found.js";
import { goTo, showBox } from "./navigation.js";
import { facet, mapAt, mapName, roomForCards, state, update } from "./state.js";

/** @import { Answer, Found, Name } from "./types.js" */
/** @typedef {{ title: string, detail: string, go?: () => void }} Match One that cannot be gone to only explains. */

const MOST_MATCHES = 8;
/** A place on one of these is never taken for one on the map in view, even if the shard has no such map. */
const STOCK_MAPS = ["Felucca", "Trammel", "Ilshenar", "Malas", "Tokuno", "TerMur"];
const input = byId("query", HTMLInputElement);
const list = part("matches");
/** @type {Match[]} */
let matches = [];
let chosen = 0;
/** The things that the text in the box finds. @type {Answer<Found>} */
let things = {};
/** Whether Enter was pressed before they were known. */
let isEnterDue = false;

/** Letter case, accents and apostrophes do not count. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

/** Matches a map's name as a word, with or without its spaces. @param {string} name */
function pattern(name) {
  const letters = [...plain(name).replace(/\s/g, "")].map((letter) => letter.replace(/\W/, "\\$&"));
  return new RegExp(`(?<![a-z])${letters.join(" ?")}(?![a-z])`);
}

/** A map's name among the coordinates chooses that map. @param {string} text @returns {Match[]} */
function matchCoordinates(text) {
  const maps = state.shard.value?.maps.toSorted((a, b) => Number(b.isOpen) - Number(a.isOpen)) ?? [];
  const names = [...maps.map(({ name }) => name), ...STOCK_MAPS].filter((name) => /\D/.test(name));
  const name = names.sort((a, b) => b.length - a.length).find((name) => pattern(name).test(plain(text)));
  const spot = parseCoordinates(name ? plain(text).replace(pattern(name), "|") : text);
  if (!spot) return [];
  const [title, map] = [spot.join(", "), name ? maps.find((map) => map.name === name) : mapAt(state.map)];
  if (!map?.isOpen) return [{ title, detail: `is on ${name}, which is not open here` }];
  const own = map.index === state.map ? facet() : undefined;
  const [width, height] = own ? [own.width, own.height] : (map.size ?? [Infinity, Infinity]);
  if (spot[0] < 0 || spot[1] < 0 || spot[0] >= width || spot[1] >= height) {
    return [{ title, detail: `is off ${own ? "this map" : map.name}, which is ${width} × ${height}` }];
  }
  return [{ title, detail: `on ${map.name}`, go: () => goTo(spot, map.index) }];
}

/** A region is outlined, and the cell that `[go` leads to is inspected. @param {Name} entry */
function visit({ name, map, at, boxes }) {
  if (!boxes) return at && goTo(at, map);
  const [west, north, east, south] = boxes[0];
  const cell = at ?? [(west + east + 1) >> 1, (north + south + 1) >> 1];
  showBox(around([...boxes, boxOf(cell)]), map, { cell, region: name, ...roomForCards() });
}

/** @param {string} text @returns {Match[]} */
function matchNames(text) {
  const wanted = plain(text).replace(/^\[?go\s+/, "");
  const words = wanted.split(/\s+/);
  const found = (state.shard.value?.names ?? []).flatMap((entry) => {
    const [name, detail] = [plain(entry.name), `${mapName(entry.map)} › ${entry.within}`.replace(/ › $/, "")];
    if (!words.every((word) => name.includes(word) || plain(detail).includes(word))) return [];
    const fit = [name === wanted, name.startsWith(wanted), name.includes(wanted), true].indexOf(true);
    return [{ title: entry.name, detail, go: () => visit(entry), rank: 2 * fit + Number(entry.map !== state.map) }];
  });
  return found.sort((a, b) => a.rank - b.rank).slice(0, MOST_MATCHES);
}

/** @param {string} text @returns {Match[]} */
function matchThings(text) {
  const found = things.value;
  if (!found || found.things.length + found.elsewhere === 0) return [];
  const [title, detail] = foundWords(found);
  return [{ title, detail, go: found.things.length > 0 ? () => startFinding(text, found) : undefined }];
}

function search() {
  const text = input.value.trim();
  if (!text || document.activeElement !== input) return show([], 0);
  const [spots, names, isLooking] = [matchCoordinates(text), matchNames(text), !things.value && !things.error];
  // A place of just that name comes before the things, and the other places after them.
  const exact = names.filter(({ title }) => plain(title) === plain(text));
  const found = [...spots, ...exact, ...matchThings(text), ...names.slice(exact.length)];
  const help = "Type X Y Z, a place, a region, what a spawner spawns, a class or a serial.";
  show(
    found.length > 0 ? found : [{ title: isLooking ? "Looking…" : "Nothing found", detail: things.error ?? help }],
    0,
  );
  if (isEnterDue && (!isLooking || spots.length + exact.length > 0)) take(matches[0]);
}

/** @param {Match[]} found @param {number} place */
function show(found, place) {
  [matches, chosen] = [found, place];
  const items = matches.map((match, number) => {
    const item = make("li", "", match.title, make("small", "", match.detail));
    if (match.go)
      Object.assign(item, { id: `match-${number}`, role: "option", ariaSelected: String(number === chosen) });
    // The list closes as the box loses the focus, which is before a click would come.
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      take(match);
    });
    return item;
  });
  fill(list, ...items);
  list.hidden = items.length === 0;
  input.ariaExpanded = String(!list.hidden);
  input.setAttribute("aria-activedescendant", items[chosen]?.id ?? "");
}

/** @param {Match | undefined} match */
function take(match) {
  isEnterDue = false;
  if (!match?.go) return;
  match.go();
  input.value = "";
  canvas.focus();
}

export function startSearch() {
  keepAsking(
    () => (input.value.trim() ? aboutShard("find", { text: input.value.trim() }) : null),
    (answer) => {
      things = answer;
      search();
    },
  );
  input.addEventListener("input", () => {
    isEnterDue = false;
    // No state holds the text, so the question has to be looked at again.
    update({});
  });
  input.addEventListener("focus", search);
  input.addEventListener("blur", () => show([], 0));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (step === undefined || matches.length === 0) return;
    event.preventDefault();
    show(matches, (chosen + step) % matches.length);
  });
  part("search").addEventListener("submit", (event) => {
    event.preventDefault();
    isEnterDue = true;
    if (chosen > 0) take(matches[chosen]);
    else search();
  });
}
