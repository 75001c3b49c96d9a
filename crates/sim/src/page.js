"use strict";
// Text from the scenario reaches the page only through textContent and fillText.

/**
 * @typedef {keyof typeof COLOURS} Kind
 * @typedef {[x: number, y: number]} Point
 * @typedef {[x: number, y: number, z: number, label: number, target: number | null, isFaint: boolean]} Frame
 * @typedef {[time: number, frame: Frame | null][]} Track
 * @typedef {{ name: string, kind: Kind, track: Track, button: HTMLElement, state: HTMLElement }} Mobile
 * @typedef {{ surfaces: [z: number, isBuilt: boolean][], water: boolean }} Look
 * @typedef {{ x: number, y: number, cells: number[], eye?: number, picture?: HTMLCanvasElement }} Patch
 * @typedef {{ x: number, y: number, kind: Kind, changes: number[] }} Item
 * @typedef {NonNullable<ReturnType<typeof poseOf>>} Pose
 * @typedef {{ x: number, row: number, half: number }} NamePlace
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {HTMLCanvasElement} surface */
const penOf = (surface) => /** @type {CanvasRenderingContext2D} */ (surface.getContext("2d"));

/**
 * @type {{ title: string, length: number, labels: string[], mobiles: Mobile[], items: Item[],
 *   notes: [time: number, text: string][], terrain: { side: number, looks: Look[], patches: Patch[] } }}
 */
const run = JSON.parse(byId("run").textContent);
const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const slider = /** @type {HTMLInputElement} */ (byId("time"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const pen = penOf(canvas);

const COLOURS = {
  player: "#4db8ff",
  pet: "#ffe14d",
  familiar: "#d98cff",
  wild: "#ff5c4d",
  ground: "#7aa862",
  floor: "#b9a58a",
  upstairs: "#e8d3ac",
  water: "#568cc4",
  blocked: "#302c2e",
  door: "#c2561c",
  obstacle: "#6b5a48",
};
const GLIDE_MS = 100;
const TRAIL_MS = 4000;
const HEADROOM = 15;
/** Browsers limit how often a page may change its address. */
const SETTLE_MS = 200;
let timer = 0;

const view = {
  time: 0,
  isPlaying: true,
  x: 0,
  y: 0,
  scale: 10,
  followed: /** @type {Mobile | null} */ (null),
  isFitted: true,
};

/**
 * The place of the last entry that begins at or before a time, or -1.
 * @param {[number, unknown][]} entries @param {number} time
 */
function latest(entries, time) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle][0] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {Frame | null} from @param {Frame | null} to */
const isStep = (from, to) => from && to && Math.abs(from[0] - to[0]) <= 1 && Math.abs(from[1] - to[1]) <= 1;

/** @param {Mobile} mobile */
function poseOf({ track }) {
  const index = Math.max(0, latest(track, view.time));
  const [since, pose] = track[index];
  if (!pose) return null;
  const [x, y, z, label, target, isFaint] = pose;
  const before = track[index - 1]?.[1];
  const lag = view.isPlaying && isStep(before, pose) ? Math.max(0, 1 - (view.time - since) / GLIDE_MS) : 0;
  /** @type {Point} */
  const shown = lag && before ? [x + (before[0] - x) * lag, y + (before[1] - y) * lag] : [x, y];
  return { index, x, y, z, shown, label: run.labels[label], target, isFaint };
}

/**
 * The surface of a cell that is seen from a height: the highest in reach, or else the lowest.
 * @param {Look} look @param {number} eye
 */
function surfaceOf({ surfaces }, eye) {
  return surfaces.findLast(([z]) => z <= eye + HEADROOM) ?? surfaces[0];
}

/** @param {Patch} patch @param {number} eye */
function pictureOf(patch, eye) {
  if (patch.picture && patch.eye === eye) return patch.picture;
  const { side, looks } = run.terrain;
  patch.eye = eye;
  patch.picture ??= Object.assign(document.createElement("canvas"), { width: side, height: side });
  const brush = penOf(patch.picture);
  for (const [number, place] of patch.cells.entries()) {
    const look = looks[place];
    const surface = surfaceOf(look, eye);
    /** @param {string} colour */
    const fill = (colour) => {
      brush.fillStyle = colour;
      brush.fillRect(number % side, Math.floor(number / side), 1, 1);
    };
    if (!surface) {
      fill(look.water ? COLOURS.water : COLOURS.blocked);
      continue;
    }
    const [z, isBuilt] = surface;
    fill(!isBuilt ? COLOURS.ground : surface === look.surfaces[0] ? COLOURS.floor : COLOURS.upstairs);
    fill(`rgba(255, 255, 255, ${Math.min(0.6, Math.max(0, z / (isBuilt ? 60 : 130)))})`);
  }
  return patch.picture;
}

function fit() {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [, pose] of run.mobiles.flatMap((mobile) => mobile.track)) {
    if (!pose) continue;
    [left, top] = [Math.min(left, pose[0]), Math.min(top, pose[1])];
    [right, bottom] = [Math.max(right, pose[0]), Math.max(bottom, pose[1])];
  }
  if (left > right) return;
  view.x = (left + right) / 2;
  view.y = (top + bottom) / 2;
  view.scale = Math.min(32, canvas.clientWidth / (right - left + 10), canvas.clientHeight / (bottom - top + 10));
}

/** @type {(x: number, y: number) => Point} */
const toScreen = (x, y) => [
  canvas.clientWidth / 2 + (x - view.x) * view.scale,
  canvas.clientHeight / 2 + (y - view.y) * view.scale,
];

/** @param {number} eye */
function drawMap(eye) {
  const side = run.terrain.side;
  for (const patch of run.terrain.patches) {
    const [left, top] = toScreen(patch.x - 0.5, patch.y - 0.5).map(Math.round);
    const [right, bottom] = toScreen(patch.x + side - 0.5, patch.y + side - 0.5).map(Math.round);
    if (right < 0 || bottom < 0 || left > canvas.clientWidth || top > canvas.clientHeight) continue;
    pen.drawImage(pictureOf(patch, eye), left, top, right - left, bottom - top);
  }
  for (const item of run.items) {
    const isThere = item.changes.filter((time) => time <= view.time).length % 2 === 0;
    /** @type {[...Point, number, number]} */
    const square = [...toScreen(item.x - 0.4, item.y - 0.4), view.scale * 0.8, view.scale * 0.8];
    pen.fillStyle = pen.strokeStyle = COLOURS[item.kind];
    pen.lineWidth = 1;
    if (isThere) pen.fillRect(...square);
    else if (item.kind === "door") pen.strokeRect(...square);
  }
}

/** @param {Point[]} points @param {string} colour @param {number[]} dashes */
function drawLine(points, colour, dashes) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...toScreen(...point));
  pen.setLineDash(dashes);
  pen.strokeStyle = colour;
  pen.lineWidth = 2;
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {Mobile} mobile @param {Pose} pose @param {(Pose | null)[]} poses */
function drawLines({ track, kind }, pose, poses) {
  const trail = [pose.shown];
  for (let index = pose.index; track[index][0] > view.time - TRAIL_MS; index--) {
    const before = track[index - 1]?.[1];
    if (!before || !isStep(before, track[index][1])) break;
    trail.push([before[0], before[1]]);
  }
  drawLine(trail, `${COLOURS[kind]}90`, []);
  const target = poses[pose.target ?? -1];
  if (target) drawLine([pose.shown, target.shown], "#7a0f08", [3, 4]);
}

/** @param {Mobile} mobile @param {Pose} pose */
function drawDot(mobile, pose) {
  pen.globalAlpha = pose.isFaint ? 0.45 : 1;
  pen.beginPath();
  pen.arc(...toScreen(...pose.shown), Math.max(3, view.scale * 0.42), 0, 2 * Math.PI);
  pen.fillStyle = COLOURS[mobile.kind];
  pen.strokeStyle = mobile === view.followed ? "#fff" : "#111";
  pen.lineWidth = 1.5;
  pen.fill();
  pen.stroke();
  pen.globalAlpha = 1;
}

/**
 * Above the dot, or else below it, unless other names are in both places.
 * @param {Mobile} mobile @param {Pose} pose @param {NamePlace[]} taken
 */
function drawName(mobile, pose, taken) {
  const [x, y] = toScreen(...pose.shown);
  if (x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight) return;
  const [half, gap] = [pen.measureText(mobile.name).width / 2, Math.max(3, view.scale * 0.42) + 9];
  /** @param {number} row */
  const isFree = (row) =>
    taken.every((other) => Math.abs(other.row - row) > 13 || Math.abs(other.x - x) > other.half + half);
  const row = [y - gap, y + gap].find(isFree);
  if (row === undefined) return;
  taken.push({ x, row, half });
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = ["#111", "#fff", 3];
  pen.strokeText(mobile.name, x, row);
  pen.fillText(mobile.name, x, row);
}

/** @param {Element} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} time */
const seconds = (time) => (time / 1000).toFixed(1);

/** @param {(Pose | null)[]} poses */
function showStates(poses) {
  run.mobiles.forEach((mobile, number) => {
    const pose = poses[number];
    setText(mobile.state, pose ? `${pose.label} \u00b7 ${pose.x}, ${pose.y}, ${pose.z}` : "gone");
    mobile.button.setAttribute("aria-pressed", String(mobile === view.followed));
  });
  const last = latest(run.notes, view.time);
  [...byId("notes").children].forEach((line, age) => {
    const note = run.notes[last - age];
    setText(line, note ? `${seconds(note[0])} s \u2003${note[1]}` : "");
  });
  setText(byId("clock"), `${seconds(view.time)} / ${seconds(run.length)} s`);
  setText(byId("play"), view.isPlaying ? "Pause" : "Play");
  slider.value = String(view.time);
}

function draw() {
  const poses = run.mobiles.map(poseOf);
  const followed = view.followed ? poses[run.mobiles.indexOf(view.followed)] : undefined;
  if (followed) [view.x, view.y] = followed.shown;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { imageSmoothingEnabled: false, font: "12px system-ui, sans-serif" });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  drawMap(followed?.z ?? -Infinity);
  const present = poses.flatMap((pose, number) => (pose ? [{ mobile: run.mobiles[number], pose }] : []));
  for (const { mobile, pose } of present) drawLines(mobile, pose, poses);
  for (const { mobile, pose } of present) drawDot(mobile, pose);
  /** @type {NamePlace[]} */
  const taken = [];
  for (const { mobile, pose } of present) drawName(mobile, pose, taken);
  showStates(poses);
}

/** @param {Partial<typeof view>} changes */
function change(changes) {
  Object.assign(view, changes);
  view.time = Math.min(run.length, Math.max(0, view.time));
  if (view.isFitted) fit();
  draw();
  clearTimeout(timer);
  timer = setTimeout(writeTime, SETTLE_MS);
}

/** An address that ends in #t=12.5 is of the run when paused at that second. */
function writeTime() {
  history.replaceState(null, "", view.isPlaying ? "#" : `#t=${Math.round(view.time) / 1000}`);
}

/** @param {string} address */
function readTime(address) {
  const linked = /#t=([\d.]+)$/.exec(address);
  change(linked ? { time: Number(linked[1]) * 1000 || 0, isPlaying: false } : {});
}

/** @param {HTMLElement} parent @param {string} tag */
function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

/** @param {HTMLElement} parent @param {Kind} kind @param {string} text */
function addKey(parent, kind, text) {
  add(parent, "i").style.background = COLOURS[kind];
  add(parent, "bdi", text);
}

function togglePlay() {
  const isOver = !view.isPlaying && view.time >= run.length;
  change({ isPlaying: !view.isPlaying, time: isOver ? 0 : view.time });
}

document.title = byId("title").textContent = `swb sim: ${run.title}`;
for (const kind in COLOURS) addKey(add(byId("legend"), "span"), /** @type {Kind} */ (kind), kind);
for (let line = 0; line < 8; line++) add(byId("notes"), "li");
for (const mobile of run.mobiles) {
  mobile.button = add(add(byId("mobiles"), "li"), "button");
  addKey(mobile.button, mobile.kind, mobile.name);
  mobile.state = add(mobile.button, "small");
  mobile.button.onclick = () =>
    change({ followed: view.followed === mobile ? null : mobile, isFitted: false, scale: Math.max(view.scale, 24) });
}
slider.max = String(run.length);
slider.oninput = () => change({ time: Number(slider.value), isPlaying: false });
byId("play").onclick = togglePlay;
byId("fit").onclick = () => change({ followed: null, isFitted: true });
/** @param {PointerEvent} event */
canvas.onpointermove = ({ buttons, movementX, movementY }) => {
  if (buttons !== 1) return;
  change({ x: view.x - movementX / view.scale, y: view.y - movementY / view.scale, followed: null, isFitted: false });
};
/** @param {WheelEvent} event */
canvas.onwheel = (event) => {
  event.preventDefault();
  change({ scale: Math.min(64, Math.max(0.01, view.scale * 0.999 ** event.deltaY)), isFitted: false });
};
window.onkeydown = (event) => {
  const jump = { ArrowLeft: -1000, ArrowRight: 1000 }[event.key];
  if (!jump && event.key !== " ") return;
  event.preventDefault();
  if (jump) change({ time: view.time + jump });
  else togglePlay();
};
window.onresize = () => change({});

/** @type {number | undefined} */
let lastFrame;
/** @param {number} now */
function animate(now) {
  if (view.isPlaying) {
    view.time = Math.min(run.length, view.time + Math.min(250, now - (lastFrame ?? now)) * Number(speed.value));
    view.isPlaying = view.time < run.length;
    draw();
  }
  lastFrame = now;
  requestAnimationFrame(animate);
}

// By the time that the event comes, `writeTime` may have put the old time back in the address.
window.onhashchange = ({ newURL }) => readTime(newURL);
readTime(location.href);
requestAnimationFrame(animate);
