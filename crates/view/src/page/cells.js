// Draws single cells, close up: their open directions, and the marks of what stands on them.

import { about } from "./api.js";
import { toScreen } from "./camera.js";
import { want } from "./pieces.js";
import { isShown, state } from "./state.js";
import { CellMarks } from "./symbols.js";
import { squaresInView } from "./tiles.js";

/** @import { Facet, Square } from "./types.js" */

const SIDE = 32;
/** The pixels along a cell from which its marks can be made out. */
export const DETAIL_SCALE = 14;

/** @param {Response} response */
async function decode(response) {
  /** @type {Square} */
  const square = await response.json();
  const marks = new CellMarks();
  square.things.forEach((thing, number) => {
    const [x, y] = [number % SIDE, Math.floor(number / SIDE)];
    marks.addSteps(x, y, square.open[number], square.oneWay[number]);
    if (thing) marks.addThing(x, y, thing);
  });
  return { square, marks };
}

/** @param {number} x @param {number} y */
function wantSquare(x, y) {
  const url = about("cells", { mover: state.mover, floor: state.floor, x, y }) ?? "";
  return want([state.map, "cells", x, y].join(" "), url, decode);
}

/** What a cell of the map is on the chosen floor, once that is known. @param {[number, number]} cell */
export function describeCell([x, y]) {
  const { content, isCurrent } = wantSquare(Math.floor(x / SIDE), Math.floor(y / SIDE));
  if (!content || !isCurrent) return undefined;
  const [{ heights, looks, things }, number] = [content.square, (y % SIDE) * SIDE + (x % SIDE)];
  return { z: heights[number], look: looks[number], thing: things[number] };
}

/** @param {CanvasRenderingContext2D} pen @param {Facet} map */
export function drawCells(pen, map) {
  const { scale } = state.camera;
  if (scale < DETAIL_SCALE || !(isShown("steps") || isShown("things"))) return;
  for (const [x, y] of squaresInView(map, SIDE)) {
    const marks = wantSquare(x, y).content?.marks;
    pen.save();
    pen.translate(...toScreen(x * SIDE, y * SIDE));
    pen.scale(scale, scale);
    if (isShown("steps")) marks?.drawSteps(pen, scale);
    if (isShown("things")) marks?.drawThings(pen, scale);
    pen.restore();
  }
}
