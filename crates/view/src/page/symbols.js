// The marks on the map, which the legend draws with the same code. Each differs from the others in shape, so that none
// is told by its colour alone.

/** @import { Thing } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const INK = "#14181d";
export const COLOURS = {
  spawner: "#f0e442",
  teleporter: "#7d3cff",
  change: "#ff2fb4",
  region: "#6a28d9",
  route: "#ffffff",
  chosen: "#ffffff",
  finding: "#ff5a36",
  gate: "#38b6ff",
  house: "#e0b4f5",
  found: "#3ff5d0",
  stuck: "#ff3b1f",
};

/** The cell that each direction leads to, from north, clockwise. */
const OFFSETS = [0, 1, 2, 3, 4, 5, 6, 7].map((way) =>
  [Math.sin((way * Math.PI) / 4), -Math.cos((way * Math.PI) / 4)].map(Math.round),
);

/** Strokes the current path over a dark edge, so that it shows on any ground. @param {Pen} pen @param {string} colour */
export function strokeEdged(pen, colour, width = 2) {
  Object.assign(pen, { lineJoin: "round", lineCap: "round", strokeStyle: INK, lineWidth: width + 2.5 }).stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function spawnerMark(pen, x, y, radius) {
  pen.beginPath();
  pen.moveTo(x, y - radius);
  pen.lineTo(x + radius, y + radius * 0.8);
  pen.lineTo(x - radius, y + radius * 0.8);
  pen.closePath();
  Object.assign(pen, { fillStyle: COLOURS.spawner }).fill();
  Object.assign(pen, { strokeStyle: INK, lineWidth: radius > 4 ? 1.5 : 0.75 }).stroke();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function teleporterMark(pen, x, y, radius) {
  pen.beginPath();
  for (const [dx, dy] of OFFSETS.filter((_, way) => way % 2 === 0)) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.closePath();
  Object.assign(pen, { fillStyle: COLOURS.teleporter }).fill();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: radius > 4 ? 1.5 : 1 }).stroke();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function gateMark(pen, x, y, radius) {
  pen.beginPath();
  pen.ellipse(x, y, radius * 0.8, radius * 1.25, 0, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: COLOURS.gate }).fill();
  strokeEdged(pen, "#fff", 1.25);
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function stuckMark(pen, x, y, radius) {
  const arm = radius * 0.65;
  pen.beginPath();
  for (const side of [-arm, arm]) {
    pen.moveTo(x - arm, y - side);
    pen.lineTo(x + arm, y + side);
  }
  strokeEdged(pen, "#fff", radius > 4 ? 2.5 : 1.25);
}

/** A glow that adds up with those near it. @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function heatMark(pen, x, y, radius) {
  const glow = pen.createRadialGradient(x, y, 0, x, y, radius);
  glow.addColorStop(0, "#ffd23fd0");
  glow.addColorStop(0.4, `${COLOURS.stuck}a0`);
  glow.addColorStop(1, `${COLOURS.stuck}00`);
  Object.assign(pen, { fillStyle: glow }).fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** A pill with a few letters in it. @param {Pen} pen @param {number} x @param {number} y @param {string} text */
export function badge(pen, x, y, text, colour = "#fff") {
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const width = Math.max(20, pen.measureText(text).width + 12);
  pen.beginPath();
  pen.roundRect(x - width / 2, y - 10, width, 20, 10);
  Object.assign(pen, { fillStyle: INK }).fill();
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 }).stroke();
  Object.assign(pen, { fillStyle: "#fff" }).fillText(text, x, y + 0.5);
}

const HATCH = 5;
const hatchSheet = new OffscreenCanvas(HATCH, HATCH);
const hatchPen = /** @type {OffscreenCanvasRenderingContext2D} */ (hatchSheet.getContext("2d"));
hatchPen.fillRect(0, 0, HATCH, HATCH);
for (let x = 0; x < HATCH; x++) Object.assign(hatchPen, { fillStyle: "#ccc" }).fillRect(x, HATCH - 1 - x, 1, 1);

/**
 * What shows through a blocked cell. Darkness alone would not do, since the game has dark colours of its own.
 * @param {Pen} pen @param {number[]} corner A pixel that the lines move with.
 */
export function hatching(pen, corner = [0, 0]) {
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(hatchSheet, "repeat"));
  pattern.setTransform(new DOMMatrix().translate(...corner.map((place) => Math.round(place) % HATCH)));
  return pattern;
}

/** The marks of many cells, gathered so that they can be drawn in a few strokes. A cell is one unit across. */
export class CellMarks {
  spokes = new Path2D();
  /** Those of the cells that are open all round, which are drawn faintly so that the others stand out. */
  plainSpokes = new Path2D();
  arrows = new Path2D();
  things = new Path2D();

  /** A spoke for each open direction, and an arrowhead where there is no way back. */
  addSteps(x = 0, y = 0, open = 0, oneWay = 0) {
    const spokes = open === 0xff && !oneWay ? this.plainSpokes : this.spokes;
    OFFSETS.forEach(([dx, dy], way) => {
      if (!(open & (1 << way))) return;
      const [unitX, unitY] = [dx, dy].map((offset) => offset / Math.hypot(dx, dy));
      spokes.moveTo(x + 0.5, y + 0.5);
      spokes.lineTo(x + 0.5 + unitX * 0.36, y + 0.5 + unitY * 0.36);
      if (!(oneWay & (1 << way))) return;
      const [tipX, tipY] = [x + 0.5 + unitX * 0.54, y + 0.5 + unitY * 0.54];
      const [alongX, alongY] = [unitX * 0.25, unitY * 0.25];
      this.arrows.moveTo(tipX, tipY);
      this.arrows.lineTo(tipX - alongX - alongY / 2, tipY - alongY + alongX / 2);
      this.arrows.lineTo(tipX - alongX + alongY / 2, tipY - alongY - alongX / 2);
      this.arrows.closePath();
    });
  }

  /** @param {number} x @param {number} y @param {Thing} thing */
  addThing(x, y, thing) {
    if (thing === "item") this.things.rect(x + 0.27, y + 0.27, 0.46, 0.46);
    if (thing === "door") this.things.roundRect(x + 0.28, y + 0.16, 0.44, 0.68, [0.22, 0.22, 0, 0]);
    if (thing === "mobile") this.things.roundRect(x + 0.22, y + 0.22, 0.56, 0.56, 0.28);
  }

  /** @param {Pen} pen @param {number} scale The pixels along a cell. */
  drawSteps(pen, scale, isOnDark = false) {
    const [faint, strong] = isOnDark ? ["#ffffff0e", "#ffffff68"] : [`${INK}26`, `${INK}90`];
    Object.assign(pen, { strokeStyle: faint, lineWidth: 1 / scale, lineCap: "butt" }).stroke(this.plainSpokes);
    Object.assign(pen, { strokeStyle: strong }).stroke(this.spokes);
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1.5 / scale, lineJoin: "round" }).stroke(this.arrows);
    Object.assign(pen, { fillStyle: "#fff" }).fill(this.arrows);
  }

  /** @param {Pen} pen @param {number} scale The pixels along a cell. */
  drawThings(pen, scale) {
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1.5 / scale }).stroke(this.things);
  }
}
