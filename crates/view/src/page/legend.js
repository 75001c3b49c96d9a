// The list of layers, each with its switch and its key.

import { fill, make, part } from "./dom.js";
import { THINGS_SCALE } from "./painter.js";
import { facet, isShown, LAYERS, state, update, watch } from "./state.js";
import { CellMarks, COLOURS, spawnerMark, teleporterMark } from "./symbols.js";
import { DETAIL_SCALE } from "./tiles.js";

/** @import { KeyEntry, Shard, Thing } from "./types.js" */
/** @import { Layer } from "./state.js" */

const SWATCH = 16;

/** @type {Record<Layer, string>} */
const TITLES = {
  terrain: "Terrain",
  regions: "Regions",
  steps: "Open directions",
  things: "Decoration and scene",
  spawners: "Spawners",
  teleporters: "Teleporters",
  changes: "Last save",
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

/** @param {Shard["key"]} key @returns {Record<Layer, HTMLElement[]>} */
function keys({ ground, terrain, things, regions }) {
  const [grass, middle] = [css(ground[1]), SWATCH / 2];
  return {
    terrain: [ramp(ground), ...terrain.map((entry) => item(entry.label, css(entry)))],
    regions: regions.map((entry) => item(entry.label, css(entry))),
    steps: [
      cellItem("can step", grass, (marks) => marks.addSteps(0, 0, 0b01111101)),
      cellItem("one way", grass, (marks) => marks.addSteps(-0.15, 0, 0b100, 0b100)),
    ],
    things: things.map((entry) => {
      const thing = /** @type {Thing} */ (entry.label);
      return cellItem(thing === "multi" ? "house or boat" : thing, css(entry), (marks) => marks.addThing(0, 0, thing));
    }),
    spawners: [
      item("spawner", grass, (pen) => spawnerMark(pen, middle, middle, 6)),
      item("its bounds", grass, (pen) => {
        pen.setLineDash([3, 2]);
        Object.assign(pen, { strokeStyle: COLOURS.spawner, lineWidth: 1.5 }).strokeRect(3, 3, 10, 10);
      }),
    ],
    teleporters: [item("a click goes to its other end", grass, (pen) => teleporterMark(pen, middle, middle, 6))],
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
    () => [state.shard.value === undefined],
    () => state.shard.value && fill(key, ...keys(state.shard.value.key)[layer]),
  );
  return make("div", "layer", make("label", "", box, TITLES[layer], remark), key);
}

export function startLegend() {
  fill(part("legend"), ...LAYERS.map(section));
}
