// Moving about the map, and choosing what it shows.

import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  addMap,
  addressed,
  clickCell,
  colourOf,
  drawn,
  edit,
  pixelOf,
  says,
  search,
  setTeleporters,
  view,
} from "./support.js";

const [WATER, BLOCKED, GRASS] = [
  [86, 140, 196],
  [48, 44, 46],
  [122, 168, 98],
];
const TOWN = "#at=100,130&zoom=16";

test("the whole map is drawn, and the mouse and the keys move it", async (t) => {
  const { page } = await view(t, "#colours=heights");
  assert.deepEqual(await colourOf(page, 3, 3), WATER);
  const whole = await addressed(page, ({ at }) => at === "128,112");

  const square = await pixelOf(page, 100, 130);
  await page.mouse.move(...square);
  await says(page, "footer", /100, 130, 0\s*ground · Town/);
  await page.mouse.wheel(0, -340);
  await addressed(page, ({ zoom }) => Math.abs(zoom / whole.zoom - 4) < 0.01);
  await says(page, "#coordinates", "100, 130, 0");

  await page.mouse.down();
  await page.mouse.move(square[0] + 200, square[1] + 90, { steps: 4 });
  const dragged = await pixelOf(page, 100, 130);
  assert.ok(Math.hypot(dragged[0] - square[0] - 200, dragged[1] - square[1] - 90) < 8, String(dragged));
  await page.mouse.up();
  assert.ok(await page.isHidden("#inspector"), "a drag is no click");

  await page.keyboard.press("0");
  await addressed(page, ({ at, zoom }) => at === whole.at && zoom === whole.zoom);
  await page.keyboard.press("ArrowRight");
  await addressed(page, ({ at }) => Number.parseFloat(at) > 150);
  await page.keyboard.press("+");
  await addressed(page, ({ zoom }) => Math.abs(zoom / whole.zoom - 2) < 0.01);
});

test("two fingers zoom, and a tap inspects", async (t) => {
  const { page } = await view(t, TOWN, { hasTouch: true });
  const input = await page.context().newCDPSession(page);
  const [x, y] = await pixelOf(page, 100, 130);
  const touch = (type, ...sides) =>
    input.send("Input.dispatchTouchEvent", { type, touchPoints: sides.map((dx) => ({ x: x + dx, y })) });
  await touch("touchStart", -50, 50);
  await touch("touchMove", -100, 100);
  await addressed(page, ({ zoom }) => zoom === "32");
  await touch("touchCancel");
  await page.touchscreen.tap(...(await pixelOf(page, 101, 131)));
  await says(page, "#inspector", "Cell 101, 131");
});

test("coordinates are read in the forms that people paste", async (t) => {
  const { page } = await view(t);
  const parse = (text) => page.evaluate(async (it) => (await import("./coordinates.js")).parseCoordinates(it), text);
  for (const text of [
    "1496 1628 -10",
    "(1496, 1628, −10)",
    "[go 1496 1628 -10",
    "1496\t1628\t-10\r\n",
    "new Point3D(1496, 1628, -10);",
    '"location": [1496,1628,-10],',
    '{ "id": 6, "y": 1628, "x": 1496, "z": -10 }',
    '<go name="Britain 2" x="1496" y="1628" z="-10" />',
    "X: 1496 Y: 1628 Z: -10",
    "0x5D8 0x65C -10",
    "x1496 y1628 z-10",
    "12/29 20:15 stuck at (1496, 1628, -10) Tokuno",
    "Page 3 of 2026-12-29, 8:15 pm: I am at 1496 1628 -10.",
  ]) {
    assert.deepEqual(await parse(text), [1496, 1628, -10], text);
  }
  assert.deepEqual(await parse("1496,1628"), [1496, 1628]);
  assert.deepEqual(await parse("45° 0'N, 90° 0'E"), [1323 + 1280, 1624 - 512]);
  for (const text of ["", "1496", "Level 2", "1 2 3 4"]) assert.equal(await parse(text), undefined, text);

  await search(page, "9000 9000");
  await says(page, "#matches", "off this map, which is 256 × 224");
});

test("going to places fills the history, and the address brings a view back", async (t) => {
  const { page } = await view(t);
  await search(page, "[go 90 122 0");
  await says(page, "#inspector", "[go 90 122 0");
  await addressed(page, ({ at, floor }) => at === "90.5,122.5" && floor === "lowest");
  await search(page, "top of the");
  await says(page, "#inspector", "[go 108 122 40");
  await page.selectOption("#mover", "player,doors");
  await page.check("#layer-regions");
  await addressed(page, ({ mover, layers }) => mover === "player,doors" && layers?.includes("regions"));

  await page.reload();
  await says(page, "#inspector", "[go 108 122 40");
  assert.equal(await page.inputValue("#mover"), "player,doors");
  assert.ok(await page.isChecked("#layer-regions"));
  await page.goBack();
  await says(page, "#inspector", "[go 90 122 0");
});

test("an address that makes no sense shows the whole map, or says what is wrong", async (t) => {
  const { page, server } = await view(t, "#at=NaN,1e99&zoom=-4&floor=roof&cell=x&from=1");
  await addressed(page, ({ at }) => at === "128,112");
  await page.goto(`${server.address}#map=77`);
  await says(page, "#curtain", "there is no map 77");
});

test("the floor, the mover and the layers change the picture", async (t) => {
  const { page } = await view(t, `${TOWN}&layers=terrain&colours=heights&mover=creature`);
  const upstairs = await colourOf(page, 90, 122);
  assert.notDeepEqual(upstairs, GRASS);
  await page.click("#floor-lowest");
  assert.deepEqual(await colourOf(page, 90, 122), GRASS);
  await page.fill("#height-number", "20");
  assert.deepEqual(await colourOf(page, 90, 122), upstairs);

  assert.deepEqual(await colourOf(page, 123, 125), BLOCKED, "the cottage's door is shut");
  await page.selectOption("#mover", "creature,doors");
  assert.deepEqual(await colourOf(page, 123, 125), GRASS);
  await page.check("#layer-things");
  assert.notDeepEqual(await colourOf(page, 123, 125), GRASS);

  await page.check("#layer-regions");
  await page.locator(".layer", { hasText: "working" }).waitFor({ state: "detached" });
  assert.notDeepEqual(await colourOf(page, 86, 151), await colourOf(page, 100, 133), "the vault is sealed");
});

test("a teleporter leads to another map, and names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const prepare = (folder) => {
    addMap(folder, 32, name);
    setTeleporters(folder, ["Sample", [101, 133, 0], name, [170, 130, 0]]);
    edit(join(folder, "Data/Locations/sample.json"), (text) => text.replace("Warehouse", name));
  };
  const { page } = await view(t, TOWN, { prepare });
  await page.mouse.move(...(await pixelOf(page, 101, 133)));
  await says(page, "#tip", `Teleporter to 170, 130, 0 on ${name}`);
  await clickCell(page, 101, 133);
  await says(page, "#inspector", "[go 170 130 0");
  assert.equal(await page.inputValue("#maps"), "32");

  await page.fill("#query", "onerror");
  await says(page, "#matches", name);
  assert.equal(await page.locator("img").count(), 1, "only the page's own icon");
  await page.selectOption("#maps", "0");
  await addressed(page, ({ map, at }) => map === "0" && at === "128,112");
  await drawn(page);
});

test("the map is in the game's colours, cut at the floor in view, until their file is spoilt", async (t) => {
  const [GAME_GRASS, FLOORBOARDS, STAIRS] = [
    [82, 131, 57],
    [156, 115, 65],
    [197, 164, 106],
  ];
  const { page, folder } = await view(t, "#at=100,130&zoom=12&layers=terrain");
  assert.deepEqual(await colourOf(page, 100, 134), GAME_GRASS);
  const wall = await Promise.all(
    [-4, -3, -2, -1, 0, 1, 2, 3].map((pixels) => colourOf(page, 84 + (pixels + 0.25) / 12, 122)),
  );
  const reds = wall.map(([red]) => red);
  assert.ok(Math.min(...reds) < 80 && Math.max(...reds) > 160, `a wall is blocked, and so is hatched: ${reds}`);
  assert.deepEqual(await colourOf(page, 107, 119), STAIRS, "the tower's second flight");
  await page.fill("#height-number", "0");
  assert.deepEqual(await colourOf(page, 107, 119), FLOORBOARDS);
  await page.click("#legend >> text=Heights");
  assert.deepEqual(await colourOf(page, 100, 134), GRASS);
  await page.click("#legend >> text=Game's colours");

  const path = join(folder, "Client/radarcol.mul");
  truncateSync(path, 2 * 0x4002);
  await says(page, "#warnings", /radarcol\.mul: is cut short: items from 0x0002/);
  assert.deepEqual(await colourOf(page, 107, 119), GAME_GRASS);
  for (const [bytes, warning] of [
    [100, "is cut short at 100 bytes"],
    [100_000, "the same colour"],
    [2_000_000, "limit"],
  ]) {
    writeFileSync(path, Buffer.alloc(bytes));
    await says(page, "#warnings", warning);
    assert.deepEqual(await colourOf(page, 100, 134), GRASS);
  }
  await says(page, "#live", "Watching");
});
