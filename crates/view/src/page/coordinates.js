// Reads coordinates in the forms that people paste.

/** @import { Spot } from "./types.js" */

/** Where a sextant reads zero, and the cells that a full turn spans, in Britannia and on the other facets. */
const SEXTANT = { x: 1323, y: 1624, width: 5120, height: 4096 };

/**
 * Takes `1496 1628`, `(1496, 1628, 10)`, `[go 1496 1628 10`, `new Point3D(1496, 1628, 10)`, `"x": 1496, "y": 1628`,
 * `<go x="1496" y="1628" z="10" />`, `0x5D8 0x65C`, and a sextant's `0° 21'S, 12° 9'E`.
 * @param {string} pasted @returns {Spot | undefined}
 */
export function parseCoordinates(pasted) {
  const text = pasted.normalize("NFKC").replaceAll("−", "-");
  const numbers = bySextant(text) ?? byLabel(text) ?? inOrder(text);
  const [x, y, z] = numbers;
  if (numbers.length < 2 || numbers.length > 3 || Math.abs(z) > 999) return undefined;
  return z === undefined ? [x, y] : [x, y, z];
}

/** @param {string} text */
function byLabel(text) {
  const values = ["x", "y", "z"].map((axis) => text.match(`(?:^|\\W)[${axis}${axis.toUpperCase()}]["':=\\s]+(-?\\d+)`));
  return values[0] && values[1] ? values.flatMap((value) => (value ? [Number(value[1])] : [])) : undefined;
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
