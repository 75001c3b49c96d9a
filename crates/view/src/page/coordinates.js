// Reads coordinates in the forms that people paste.

/** @import { Spot } from "./types.js" */

/** Where a sextant reads zero, and the cells that a full turn spans, in Britannia and on the other facets. */
const SEXTANT = { x: 1323, y: 1624, width: 5120, height: 4096 };

/**
 * Takes `1496 1628`, `(1496, 1628, 10)`, `[go 1496 1628 10`, `new Point3D(1496, 1628, 10)`, `"x": 1496, "y": 1628`,
 * `<go x="1496" y="1628" z="10" />`, `x1496 y1628`, `0x5D8 0x65C`, and a sextant's `0° 21'S, 12° 9'E`, also in the middle
 * of a sentence.
 * @param {string} pasted @returns {Spot | undefined}
 */
export function parseCoordinates(pasted) {
  const text = pasted.normalize("NFKC").replaceAll("−", "-");
  const readings = [bySextant(text), byLabel(text), ...inSentence(text), inOrder(text)];
  return /** @type {Spot | undefined} */ (
    readings.find((it) => it?.length === 2 || (it?.length === 3 && isHeight(it[2])))
  );
}

/** @param {number} z */
const isHeight = (z) => Math.abs(z) <= 999;

/** @param {string} text */
function byLabel(text) {
  const values = ["x", "y", "z"].map((axis) => text.match(new RegExp(`(?<![a-z])${axis}["':=\\s]*(-?\\d+)`, "i")));
  return values[0] && values[1] ? values.flatMap((value) => (value ? [Number(value[1])] : [])) : undefined;
}

/** Each run of numbers, dates and times aside. Those that follow a bracket, "go" or "at" come first. @param {string} text */
function inSentence(text) {
  const runs = text
    .replace(/\d+([:/-]\d+)+/g, "|")
    .matchAll(/([([]|\b(?:go|at))?\s*(?<![\w.])(-?\d+(?:[,\s]+-?\d+)+)(?!\.?\w)/gi);
  return [...runs].sort((a, b) => Number(!a[1]) - Number(!b[1])).map((run) => inOrder(run[2]));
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
