// Draws a layer from the server's tiles, and close up, each cell's open directions and what stands on it.

import { about } from "./api.js";
import { clamp, size, toMap, toScreen } from "./camera.js";
import { peek, want } from "./pieces.js";
import { hasGameColours, isShown, state } from "./state.js";
import { CellMarks } from "./symbols.js";

/** @import { Facet, Square } from "./types.js" */

/** @typedef {{ layer: string } & Record<string, unknown>} Question */

const SIDE = 256;
const MOST_LEVEL = 8;

/**
 * The column and the row of each square of a grid that is in the window, the middle ones first.
 * @param {Facet} map @param {number} side The cells along a square.
 */
function squaresInView(map, side) {
  const [[west, north], [east, south]] = [toMap(0, 0), toMap(size.width, size.height)];
  /** @type {[number, number][]} */
  const squares = [];
  for (let y = Math.max(0, Math.floor(north / side)); y * side < Math.min(south, map.height); y++) {
    for (let x = Math.max(0, Math.floor(west / side)); x * side < Math.min(east, map.width); x++) squares.push([x, y]);
  }
  /** @param {[number, number]} square */
  const distance = ([x, y]) => Math.hypot((x + 0.5) * side - state.camera.x, (y + 0.5) * side - state.camera.y);
  return squares.sort((a, b) => distance(a) - distance(b));
}

/** A tile's place in the store, and its address. @param {Question} question @param {number[]} tile */
function identify(question, [level, x, y]) {
  const place = [state.map, question.layer, question.at ?? question.key, level, x, y].join(" ");
  return /** @type {const} */ ([place, about("tile", { ...question, level, x, y }) ?? ""]);
}

/** The edges of a tile lie on whole pixels of the screen, so that no seam shows. @param {number[]} tile */
function rectangle([level, x, y]) {
  const side = SIDE << level;
  const corners = [...toScreen(x * side, y * side), ...toScreen((x + 1) * side, (y + 1) * side)];
  const [left, top, right, bottom] = corners.map((value) => Math.round(value * devicePixelRatio) / devicePixelRatio);
  return /** @type {const} */ ([left, top, right - left, bottom - top]);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Facet} map @param {Question} question
 * @param {{ colour?: string, under?: CanvasPattern }} [look] For a layer that only marks cells, the colour to give them.
 *   For one that is partly clear, what shows through.
 */
export function drawTiles(pen, map, question, { colour, under } = {}) {
  const level = clamp(Math.round(-Math.log2(state.camera.scale)), 0, MOST_LEVEL);
  pen.imageSmoothingEnabled = state.camera.scale < 2;
  /** @param {Response} response */
  const decode = async (response) => {
    const picture = await createImageBitmap(await response.blob());
    return colour ? tinted(picture, colour) : picture;
  };
  for (const [x, y] of squaresInView(map, SIDE << level)) {
    const tile = [level, x, y];
    const { content, isCurrent } = want(...identify(question, tile), decode);
    if (!isCurrent && drawFromAbove(pen, question, tile)) continue;
    if (content && under) Object.assign(pen, { fillStyle: under }).fillRect(...rectangle(tile));
    if (content) pen.drawImage(content, ...rectangle(tile));
    else drawFromBelow(pen, question, tile);
  }
}

/**
 * Stands in for a tile with part of a coarser one, if there is one.
 * @param {CanvasRenderingContext2D} pen @param {Question} question @param {number[]} tile
 */
function drawFromAbove(pen, question, tile) {
  const [level, x, y] = tile;
  for (let up = 1; level + up <= MOST_LEVEL; up++) {
    const [coarser, part] = [peek(...identify(question, [level + up, x >> up, y >> up])), SIDE >> up];
    if (coarser instanceof ImageBitmap) {
      pen.drawImage(coarser, (x * part) % SIDE, (y * part) % SIDE, part, part, ...rectangle(tile));
      return true;
    }
  }
  return false;
}

/**
 * Stands in for a tile with those of its quarters that are there.
 * @param {CanvasRenderingContext2D} pen @param {Question} question @param {number[]} tile
 */
function drawFromBelow(pen, question, [level, x, y]) {
  for (const quarter of [0, 1, 2, 3].map((number) => [level - 1, 2 * x + (number % 2), 2 * y + (number >> 1)])) {
    const finer = peek(...identify(question, quarter));
    if (finer instanceof ImageBitmap) pen.drawImage(finer, ...rectangle(quarter));
  }
}

/** @param {ImageBitmap} picture @param {string} colour */
function tinted(picture, colour) {
  const sheet = new OffscreenCanvas(SIDE, SIDE);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
  pen.drawImage(picture, 0, 0);
  picture.close();
  Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: colour }).fillRect(0, 0, SIDE, SIDE);
  return sheet.transferToImageBitmap();
}

/** The cells along a square that the server describes. */
const SQUARE = 32;
/** The pixels along a cell from which its marks can be made out. */
export const DETAIL_SCALE = 14;

/** @param {Response} response */
async function decode(response) {
  /** @type {Square} */
  const square = await response.json();
  const marks = new CellMarks();
  square.things.forEach((thing, number) => {
    const [x, y] = [number % SQUARE, Math.floor(number / SQUARE)];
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
  const { content, isCurrent } = wantSquare(Math.floor(x / SQUARE), Math.floor(y / SQUARE));
  if (!content || !isCurrent) return undefined;
  const [{ heights, looks, things }, number] = [content.square, (y % SQUARE) * SQUARE + (x % SQUARE)];
  return { z: heights[number], look: looks[number], thing: things[number] };
}

/** @param {CanvasRenderingContext2D} pen @param {Facet} map */
export function drawCells(pen, map) {
  const { scale } = state.camera;
  const isOnDark = isShown("terrain") && hasGameColours() && !isShown("regions");
  if (scale < DETAIL_SCALE || !(isShown("steps") || isShown("things"))) return;
  for (const [x, y] of squaresInView(map, SQUARE)) {
    const marks = wantSquare(x, y).content?.marks;
    pen.save();
    pen.translate(...toScreen(x * SQUARE, y * SQUARE));
    pen.scale(scale, scale);
    if (isShown("steps")) marks?.drawSteps(pen, scale, isOnDark);
    if (isShown("things")) marks?.drawThings(pen, scale);
    pen.restore();
  }
}
