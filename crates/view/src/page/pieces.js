// Fetches the tiles and the squares of cells that the picture needs, a few at a time, and keeps the recent ones.

import { ask, wording } from "./api.js";
import { state, update } from "./state.js";

/** A browser has six connections to a server, and the news and the slow answers need some. */
const MOST_AT_ONCE = 3;
/** Beyond those in view. A tile takes a quarter of a megabyte. */
const MOST_SPARE = 400;

/**
 * A place in the picture. It keeps its last content until the next has come, so nothing flickers after a save.
 * @typedef {{ url?: string, content?: unknown, error?: string, isLoading?: boolean }} Piece
 * @typedef {(response: Response) => Promise<unknown>} Decode
 */

/** The last to be used comes last. @type {Map<string, Piece>} */
const pieces = new Map();
/** What the last picture asked for, the most urgent first. @type {{ piece: Piece, url: string, decode: Decode }[]} */
let wanted = [];
let loading = 0;

export function beginPicture() {
  wanted = [];
}

/**
 * Asks for the content of a place, and gives what is there so far.
 * @template T
 * @param {string} place @param {string} url @param {(response: Response) => Promise<T>} decode
 */
export function want(place, url, decode) {
  const piece = pieces.get(place) ?? {};
  pieces.delete(place);
  pieces.set(place, piece);
  wanted.push({ piece, url, decode });
  return { content: /** @type {T | undefined} */ (piece.content), isCurrent: piece.url === url && !piece.error };
}

/** What a place holds, if it came from this address. @param {string} place @param {string} url */
export function peek(place, url) {
  const piece = pieces.get(place);
  return piece?.url === url ? piece.content : undefined;
}

/** Starts on what is missing, and tells how the picture stands. */
export function endPicture() {
  for (const [place, piece] of pieces) {
    if (pieces.size <= wanted.length + MOST_SPARE) break;
    pieces.delete(place);
    release(piece);
  }
  loadMore();
  const error = wanted.find(({ piece, url }) => piece.url === url && piece.error)?.piece.error;
  return { isComplete: wanted.every(({ piece, url }) => piece.url === url), error };
}

export function retryFailures() {
  for (const piece of pieces.values()) {
    if (piece.error) Object.assign(piece, { url: undefined, error: undefined });
  }
}

/** @param {Piece} piece */
function release({ content }) {
  if (content instanceof ImageBitmap) content.close();
}

function loadMore() {
  for (const { piece, url, decode } of wanted) {
    if (loading < MOST_AT_ONCE && piece.url !== url && !piece.isLoading && !state.isStopped) load(piece, url, decode);
  }
}

/** @param {Piece} piece @param {string} url @param {Decode} decode */
async function load(piece, url, decode) {
  loading += 1;
  piece.isLoading = true;
  try {
    const content = await decode(await ask(url));
    release(piece);
    Object.assign(piece, { content, error: undefined });
  } catch (error) {
    piece.error = wording(error);
  }
  loading -= 1;
  Object.assign(piece, { url, isLoading: false });
  update({ arrivals: state.arrivals + 1 });
  loadMore();
}
