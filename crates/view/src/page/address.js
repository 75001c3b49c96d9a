// Keeps the view in the address, so that reloading, Back and bookmarks work.

import { clampScale } from "./camera.js";
import { defaultView, LAYERS, state, update, watch } from "./state.js";

/** @import { Spot } from "./types.js" */

/** Browsers limit how often a page may change its address. */
const SETTLE_MS = 200;
let timer = 0;

function toHash() {
  const { map, source, camera, floor, mover, colours, layers, cell, from, to, finding, region, find } = state;
  const usual = defaultView();
  const digits = camera.scale > 4 ? 2 : 0;
  const entries = Object.entries({
    map,
    source,
    at: camera.scale ? [camera.x, camera.y].map((value) => Number(value.toFixed(digits))) : null,
    zoom: camera.scale ? Number(camera.scale.toPrecision(4)) : null,
    floor: floor === usual.floor ? null : floor,
    mover: mover === usual.mover ? null : mover,
    colours: colours === usual.colours ? null : colours,
    layers: String(layers) === String(usual.layers) ? null : layers,
    cell,
    from,
    to,
    // A finding's key begins with its map, which mostly goes without saying.
    finding: finding?.replace(new RegExp(`^${map}:`), "") ?? null,
    region,
    find,
  });
  const given = entries.filter(([, value]) => value !== null).map(([key, value]) => [key, String(value)]);
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",").replaceAll("%40", "@");
}

/** Whatever makes no sense keeps its default. */
function fromHash() {
  const [values, view] = [new URLSearchParams(location.hash.slice(1)), defaultView()];
  /** @param {string} name @param {RegExp} form */
  const numbers = (name, form) => values.get(name)?.match(form)?.[0].split(",").map(Number);
  /** @param {string} name */
  const spot = (name) => /** @type {Spot | null} */ (numbers(name, /^\d{1,5},\d{1,5}(,-?\d{1,4})?$/) ?? null);
  const at = numbers("at", /^-?\d{1,6}(\.\d+)?,-?\d{1,6}(\.\d+)?$/);
  if (at) view.camera = { x: at[0], y: at[1], scale: clampScale(Number(values.get("zoom")) || 16) };
  view.map = numbers("map", /^\d{1,9}$/)?.[0] ?? null;
  view.floor = numbers("floor", /^-?\d{1,4}$/)?.[0] ?? (values.get("floor") === "lowest" ? "lowest" : "top");
  view.mover = values.get("mover")?.match(/^[a-z,-]{1,80}$/i)?.[0] ?? view.mover;
  if (values.has("layers")) view.layers = LAYERS.filter((layer) => values.get("layers")?.split(",").includes(layer));
  view.source = /** @type {const} */ (["live", "files"]).find((source) => source === values.get("source")) ?? null;
  if (values.get("colours") === "heights") view.colours = "heights";
  view.finding = values.get("finding")?.replace(/^(?!.*:)/, `${view.map ?? 0}:`) ?? null;
  [view.region, view.find] = [values.get("region"), values.get("find")];
  return { ...view, cell: spot("cell"), from: spot("from"), to: spot("to") };
}

function record() {
  clearTimeout(timer);
  if (state.map !== null) history.replaceState(null, "", toHash());
}

/** Changes the view in a way that Back undoes. @param {Partial<typeof state>} change */
export function jump(change) {
  record();
  update(change);
  if (toHash() !== location.hash) history.pushState(null, "", toHash());
}

export function startAddress() {
  const read = () => {
    const view = fromHash();
    update({ ...view, picking: view.from && !view.to ? "to" : null, marked: null });
    if (view.finding) update({ tab: "findings" });
  };
  read();
  addEventListener("popstate", read);
  watch(() => [toHash()], soon);
}

function soon() {
  clearTimeout(timer);
  timer = setTimeout(record, SETTLE_MS);
}
