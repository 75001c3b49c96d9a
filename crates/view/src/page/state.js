// All that the page knows. Each other module changes it with `update` and follows it with `watch`.

/** @import { Answer, Audit, Facet, FindingShape, Floor, Found, Hindrance, Inspection } from "./types.js" */
/** @import { Journey, News, Position, RegionChanges, Shard, Source, Spot } from "./types.js" */

export const LAYERS = /** @type {const} */ ([
  "terrain",
  "regions",
  "steps",
  "things",
  "houses",
  "spawners",
  "teleporters",
  "stuck",
  "changes",
]);
/** @typedef {(typeof LAYERS)[number]} Layer */

/** The room that a body needs over its floor. */
export const BODY_HEIGHT = 16;

/** What the user has chosen, which the address holds. */
export const defaultView = () => ({
  /** @type {number | null} */
  map: null,
  /** With none, the program chooses. @type {Source | null} */
  source: null,
  /** The middle of the window in cells, and the pixels along a cell. A scale of 0 asks for the whole map. */
  camera: { x: 0, y: 0, scale: 0 },
  /** @type {Floor} */
  floor: "top",
  mover: "creature,doors",
  /** The colours of the terrain, if the client has the game's. @type {"game" | "heights"} */
  colours: "game",
  /** @type {Layer[]} */
  layers: LAYERS.filter((layer) => layer !== "regions"),
  /** The cell that is inspected. Without a height, it is inspected on the floor in view. @type {Spot | null} */
  cell: null,
  /** @type {Spot | null} */
  from: null,
  /** @type {Spot | null} */
  to: null,
  /** The key of the chosen finding. @type {string | null} */
  finding: null,
  /** The name of the region that is outlined. @type {string | null} */
  region: null,
  /** What things are sought by. @type {string | null} */
  find: null,
});

/** A narrow window has room for the panel or for the cards, and not for both. `style.css` has the same width. */
export const narrow = matchMedia("(max-width: 760px)");

export const state = {
  ...defaultView(),
  /** The end of the route that the next click sets, or the start of a new one. @type {"from" | "to" | "new" | null} */
  picking: null,
  /** A position whose whole region is marked. @type {Position | null} */
  marked: null,
  /** Where the pointer is, in pixels. @type {[number, number] | null} */
  pointer: null,
  /** Whether a key was used since the pointer was. */
  usesKeys: false,
  /** @type {"layers" | "findings" | "stuck" | "changes"} */
  tab: "layers",
  isPanelOpen: !narrow.matches,
  isStopped: false,
  /** Whether a picture has been complete since the map was read. Slow work waits for that. */
  hasPicture: false,
  /** Rises whenever a tile or a square of cells arrives. */
  arrivals: 0,

  /** @type {News | null} */
  news: null,
  /** @type {Answer<Shard>} */
  shard: {},
  /** @type {Answer<Facet>} */
  facet: {},
  /** It has a value once the mover's regions can be drawn. @type {Answer<RegionChanges>} */
  regions: {},
  /** @type {Answer<Inspection>} */
  inspection: {},
  /** @type {Answer<Journey>} */
  journey: {},
  /** @type {Answer<Hindrance | null>} */
  hindrance: {},
  /** @type {Answer<Found>} */
  found: {},
  /** @type {Answer<Audit>} */
  findings: {},
  /** @type {Answer<FindingShape>} */
  findingShape: {},
};

/** @type {{ read: () => unknown[], react: () => void, last: unknown[] | null }[]} */
const watchers = [];
let isDue = false;

/** @param {Partial<typeof state>} change */
export function update(change) {
  Object.assign(state, change);
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const watcher of watchers) {
      const [now, last] = [watcher.read(), watcher.last];
      watcher.last = now;
      if (!last || now.some((value, index) => value !== last[index])) watcher.react();
    }
  });
}

/**
 * Calls `react` soon, and again whenever one of the values that `read` gives is another.
 * @param {() => unknown[]} read @param {() => void} react
 */
export function watch(read, react) {
  watchers.push({ read, react, last: null });
  update({});
}

/** The map that is chosen, once it has been read. */
export const facet = () => (state.facet.value?.index === state.map ? state.facet.value : undefined);

/** The change that lets the cards be seen. */
export const roomForCards = () => (narrow.matches ? { isPanelOpen: false } : {});

/** @param {number | string | null} index A text is the name of a map that the shard does not have. */
export const mapAt = (index) => state.shard.value?.maps.find((map) => map.index === index);

/** @param {number | string | null} index */
export const mapName = (index) => mapAt(index)?.name ?? (typeof index === "string" ? index : `map ${index}`);

/** @param {Layer} layer */
export const isShown = (layer) => state.layers.includes(layer);

export const hasGameColours = () => state.colours === "game" && Boolean(state.shard.value?.colours);

/** Whether two places are the same, as far as both have a height. @param {Spot | null} a @param {Spot | null} b */
export const isSame = (a, b) => Boolean(a && b && a.every((value, axis) => value === (b[axis] ?? value)));
