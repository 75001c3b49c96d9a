// The list of layers, each with its switch and its key.

import { choice, fill, make, part } from "./dom.js";
import { THINGS_SCALE } from "./painter.js";
import { facet, hasGameColours, isShown, LAYERS, state, update, watch } from "./state.js";
import { CellMarks, COLOURS, gateMark, hatching, heatMark, spawnerMark, stuckMark, teleporterMark } from "./symbols.js";
import { DETAIL_SCALE } from "./tiles.js";
import { thingWords } from "./words.js";

/** @import { KeyEntry, Shard, Thing } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Layer } from "./state.js" */

const SWATCH = 16;

/** @type {Record<Layer, string>} */
const TITLES = {
  terrain: "Terrain",
  regions: "Regions",
  steps: "Open directions",
  things: "Doors and items",
  houses: "Houses and boats",
  spawners: "Spawners",
  teleporters: "Teleporters",
  stuck: "Stuck places",
  changes: "Last change",
};

/** @param {KeyEntry} entry */
const css = ({ colour }) => `rgb(${colour})`;

/** @param {string} label @param {string} ground @param {(pen: CanvasRenderingContext2D) => void} [draw] */
function item(label, ground, draw) {
  const swatch = Object.assign(make("canvas", "swatch"), { width: 3 * SWATCH, height: 3 * SWATCH });
  const pen = /** @type {CanvasRenderingContext2D} */ (swatch.getContext("2d"));
  swatch.style.background = ground;
  pen.scale(3, 3);
  draw?.(pen);
  return make("li", "", swatch, label);
}

/** @param {string} label @param {string} ground @param {(marks: CellMarks) => void} add */
function cellItem(label, ground, add) {
  return item(label, ground, (pen) => {
    const marks = new CellMarks();
    add(marks);
    pen.scale(SWATCH, SWATCH);
    marks.drawSteps(pen, SWATCH);
    marks.drawThings(pen, SWATCH);
  });
}

/** @param {KeyEntry[]} stops */
function ramp(stops) {
  const bar = make("i", "");
  bar.style.background = `linear-gradient(to right, ${stops.map(css)})`;
  return make("li", "ramp", bar, make("span", "", ...stops.map(({ label }) => make("span", "", `z ${label}`))));
}

function colourChoices() {
  const game = choice(hasGameColours(), () => update({ colours: "game" }), "Game's colours");
  const heights = choice(!hasGameColours(), () => update({ colours: "heights" }), "Heights");
  return make("li", "ramp", make("div", "segments", game, heights));
}

/** @param {Shard} shard @returns {Record<Layer, Child[]>} */
function keys({ colours, key: { ground, terrain, things, regions } }) {
  const [grass, middle] = [css(ground[1]), SWATCH / 2];
  const inGame = [
    item("blocked", grass, (pen) => {
      Object.assign(pen, { fillStyle: hatching(pen), globalAlpha: 0.7 }).fillRect(0, 0, SWATCH, SWATCH);
    }),
    item("pale: out of view", "#a3a89f"),
  ];
  const byHeight = [ramp(ground), ...terrain.map((entry) => item(entry.label, css(entry)))];
  /** @param {CanvasRenderingContext2D} pen */
  const outline = (pen) => Object.assign(pen, { strokeStyle: COLOURS.house, lineWidth: 2 }).strokeRect(2, 2, 12, 12);
  return {
    terrain: [colours !== null && colourChoices(), ...(hasGameColours() ? inGame : byHeight)],
    houses: [item("its extent", grass, outline), item("private", `${COLOURS.house}90`, outline)],
    stuck: [
      item("someone was stuck", grass, (pen) => stuckMark(pen, middle, middle, 6)),
      item("larger: more often", grass, (pen) => heatMark(pen, middle, middle, 9)),
    ],
    regions: regions.map((entry) => item(entry.label, css(entry))),
    steps: [
      cellItem("can step", grass, (marks) => marks.addSteps(0, 0, 0b01111101)),
      cellItem("one way", grass, (marks) => marks.addSteps(-0.15, 0, 0b100, 0b100)),
    ],
    things: things.map((entry) => {
      const thing = /** @type {Thing} */ (entry.label);
      return cellItem(thingWords(thing), css(entry), (marks) => marks.addThing(0, 0, thing));
    }),
    spawners: [
      item("spawner", grass, (pen) => spawnerMark(pen, middle, middle, 6)),
      item("its bounds", grass, (pen) => {
        pen.setLineDash([3, 2]);
        Object.assign(pen, { strokeStyle: COLOURS.spawner, lineWidth: 1.5 }).strokeRect(3, 3, 10, 10);
      }),
    ],
    teleporters: [
      item("teleporter", grass, (pen) => teleporterMark(pen, middle, middle, 6)),
      item("moongate", grass, (pen) => gateMark(pen, middle, middle, 5)),
    ],
    changes: [item("changed", COLOURS.change), item("cut off or enclosed", COLOURS.region)],
  };
}

/** Why a layer shows nothing just now, or else how much it has. @param {Layer} layer @returns {string} */
function remarkOf(layer) {
  const [map, { regions, camera }] = [facet(), state];
  switch (layer) {
    case "regions":
      return regions.value ? "" : (regions.error ?? "working…");
    case "steps":
      return camera.scale < DETAIL_SCALE ? "zoom in to see" : "";
    case "things":
      return camera.scale < THINGS_SCALE ? "zoom in" : "";
    case "spawners":
    case "teleporters":
    case "houses":
    case "stuck":
      return map ? (map[layer].length || "none").toLocaleString("en") : "";
    case "changes":
      return map?.changed ? "" : "none yet";
    default:
      return "";
  }
}

/** @param {Layer} layer */
function section(layer) {
  const [box, remark, key] = [
    Object.assign(make("input", ""), { type: "checkbox" }),
    make("small", ""),
    make("ul", ""),
  ];
  const whole = make("div", "layer", make("label", "", box, TITLES[layer], remark), key);
  box.id = `layer-${layer}`;
  box.addEventListener("change", () => {
    update({ layers: LAYERS.filter((other) => (other === layer ? box.checked : isShown(other))) });
  });
  watch(
    () => [isShown(layer), remarkOf(layer)],
    () => {
      box.checked = isShown(layer);
      remark.textContent = remarkOf(layer);
    },
  );
  watch(
    () => [state.shard.value?.colours, state.shard.value?.source, state.colours],
    () => {
      if (state.shard.value) fill(key, ...keys(state.shard.value)[layer]);
      // The data files know nothing of these.
      whole.hidden = (layer === "houses" || layer === "stuck") && state.shard.value?.source !== "live";
    },
  );
  return whole;
}

export function startLegend() {
  fill(part("legend"), ...LAYERS.map(section));
}
