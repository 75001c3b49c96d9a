// All that the page knows. Each other module changes it with `update` and follows it with `watch`.

/** @import { Answer, Facet, Finding, FindingShape, Floor, Inspection, Journey } from "./types.js" */
/** @import { News, Position, RegionChanges, Shard, Spot } from "./types.js" */

export const LAYERS = /** @type {const} */ ([
  "terrain",
  "regions",
  "steps",
  "things",
  "spawners",
  "teleporters",
  "changes",
]);
/** @typedef {(typeof LAYERS)[number]} Layer */

/** What the user has chosen, which the address holds. */
export const defaultView = () => ({
  /** @type {number | null} */
  map: null,
  /** The middle of the window in cells, and the pixels along a cell. A scale of 0 asks for the whole map. */
  camera: { x: 0, y: 0, scale: 0 },
  /** @type {Floor} */
  floor: "top",
  mover: "creature,doors",
  /** @type {Layer[]} */
  layers: LAYERS.filter((layer) => layer !== "regions"),
  /** The cell that is inspected. With a height, the floor is still to be chosen so that it shows. @type {Spot | null} */
  cell: null,
  /** @type {Spot | null} */
  from: null,
  /** @type {Spot | null} */
  to: null,
  /** The key of the chosen finding. @type {string | null} */
  finding: null,
});

export const state = {
  ...defaultView(),
  /** The end of the route that the next click sets. @type {"from" | "to" | null} */
  picking: null,
  /** A position whose whole region is marked. @type {Position | null} */
  marked: null,
  /** Where the pointer is, in pixels. @type {[number, number] | null} */
  pointer: null,
  /** @type {"layers" | "findings" | "changes"} */
  tab: "layers",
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
  /** @type {Answer<Finding[]>} */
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

/** @param {number | null} index */
export const mapName = (index) => state.shard.value?.maps.find((map) => map.index === index)?.name;

/** @param {Layer} layer */
export const isShown = (layer) => state.layers.includes(layer);
