// Starts the real program and a headless browser, on a copy of the sample shard.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { gzipSync } from "node:zlib";

const { chromium } = createRequire(import.meta.url)("playwright-core");

/** Only a test that is going to fail waits this long. */
const PATIENCE_MS = 60_000;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
after(() => browser.close());

export const swb = (...words) => execFileSync(process.env.SWB, words, { encoding: "utf8", stdio: "pipe" });

export function newFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "swb-browser-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The test fails if the page throws an error, or asks for anything that does not start with `home`. */
export async function newPage(test, home, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export async function serve(test, folder, port = "0") {
  const words = ["view", "--shard", folder, "--port", port, "--no-open"];
  const env = { ...process.env, XDG_STATE_HOME: folder, LOCALAPPDATA: folder };
  const server = spawn(process.env.SWB, words, { stdio: ["ignore", "pipe", "ignore"], env });
  test.after(() => server.kill());
  for await (const address of createInterface(server.stdout)) {
    return { address, stop: () => server.kill() && once(server, "exit") };
  }
  throw new Error("swb view ended without an address");
}

/** Opens the viewer on a new sample shard, which `prepare` may change first. */
export async function view(test, hash = "", { prepare, ...options } = {}) {
  const folder = newFolder(test);
  swb("sample", folder);
  prepare?.(folder);
  const server = await serve(test, folder);
  const page = await newPage(test, server.address, options);
  await page.goto(server.address + hash);
  await drawn(page);
  return { page, folder, server };
}

export const drawn = (page) => page.waitForSelector('#map[aria-busy="false"]');

/** Waits until a part of the page has a text. */
export const says = (page, part, text) => page.locator(part, { hasText: text }).first().waitFor();

/** Waits until the values in the address satisfy `holds`, and gives them. */
export async function addressed(page, holds) {
  const values = (url) => Object.fromEntries(new URLSearchParams(url.hash.slice(1)));
  await page.waitForURL((url) => Boolean(holds(values(url))));
  return values(new URL(page.url()));
}

/** The place in the window of a cell's middle. */
export async function pixelOf(page, x, y) {
  const box = await page.locator("#map").boundingBox();
  const [left, top] = await page.evaluate(async (cell) => (await import("./camera.js")).middleOf(cell), [x, y]);
  return [box.x + left, box.y + top];
}

export const clickCell = async (page, x, y) => page.mouse.click(...(await pixelOf(page, x, y)));

/** The colour of a cell's middle, once all is drawn. */
export async function colourOf(page, x, y) {
  await drawn(page);
  const read = async (cell) => {
    const { canvas, middleOf } = await import("./camera.js");
    return [
      ...canvas
        .getContext("2d")
        .getImageData(...middleOf(cell), 1, 1)
        .data.slice(0, 3),
    ];
  };
  return page.evaluate(read, [x, y]);
}

export async function search(page, text) {
  await page.fill("#query", text);
  await page.keyboard.press("Enter");
}

/** Waits until the page has an answer, by its name in `state.js`. */
export const answered = (page, name) =>
  page.evaluate(async (name) => {
    const { state, watch } = await import("./state.js");
    await new Promise((wake) =>
      watch(
        () => [state[name]],
        () => state[name].value && !state[name].isOld && wake(),
      ),
    );
  }, name);

/** Defines one more map, which has the sample's land unless `fileIndex` says otherwise. */
export function addMap(folder, index, name, fileIndex = 0, size = { width: 256, height: 224 }) {
  const map = { index, id: index, fileIndex, name, ...size };
  edit(join(folder, "Data/map-definitions.json"), (text) => JSON.stringify([...JSON.parse(text), map]));
}

/** Replaces the teleporters' file. Each way is a map and a place, and then another. */
export function setTeleporters(folder, ...ways) {
  const entry = ([map, loc, toMap, to]) => ({ src: { map, loc }, dst: { map: toMap, loc: to }, back: false });
  writeFileSync(join(folder, "Data/teleporters.json"), JSON.stringify(ways.map(entry)));
}

/** Replaces the shard's snapshot in one step, as the plug-in does. The things are on map 0. */
export function saveWorld(folder, things, taken = new Date(), more = {}) {
  const maps = [{ index: 0, name: "Sample", fileIndex: 0, width: 256, height: 224 }];
  const first = {
    kind: "snapshot",
    version: 1,
    rules: "modernuo",
    taken: `${taken.toISOString().slice(0, 19)}Z`,
    maps,
    ...more,
  };
  const lines = [first, ...things.map((thing) => ({ map: 0, ...thing })), { kind: "end" }];
  mkdirSync(join(folder, "swb-live"), { recursive: true });
  writeFileSync(join(folder, "draft"), gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join("")));
  renameSync(join(folder, "draft"), join(folder, "swb-live/snapshot.jsonl.gz"));
}

export function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

/** Turns cells of the sample into impassable rock, in place, as a map editor would. */
export function raiseRock(folder, cells) {
  const [ROCK, BLOCKS_DOWN, path] = [5, 28, join(folder, "Client/map0.mul")];
  const land = readFileSync(path);
  for (const [x, y] of cells) {
    land.writeUInt16LE(ROCK, ((x >> 3) * BLOCKS_DOWN + (y >> 3)) * 196 + 4 + ((y % 8) * 8 + (x % 8)) * 3);
  }
  writeFileSync(path, land);
}
