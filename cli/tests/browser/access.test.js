// Every job with the keyboard alone, and on a phone; several tabs; and a port that is forwarded.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";

import {
  addMap,
  addressed,
  answered,
  colourOf,
  drawn,
  newFolder,
  newPage,
  pixelOf,
  says,
  search,
  serve,
  swb,
  view,
} from "./support.js";

const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

test("the keyboard alone picks a route to the very cell, and a card keeps the focus", async (t) => {
  const { page } = await view(t, "#at=92.5,121.5&zoom=20&layers=terrain");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("PageUp", "Tab");
  assert.equal(await page.getAttribute("#floor-top", "aria-pressed"), "true");
  assert.ok(Math.min(...(await colourOf(page, 92.75, 121))) > 200, "the middle cell has sights");
  await page.focus("#pick-route");
  await press("Enter", "Enter", "Shift+ArrowUp", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter");
  await addressed(page, ({ from, to }) => from === "92,121,20" && to === "90,120,20");

  await press("Escape", "Enter");
  await says(page, "#inspector", "[go 90 120 20");
  await press("c");
  assert.equal(await focused(page), "Copy");
  await press("Tab", "Enter");
  await says(page, "#inspector .here", "from z 0");
  assert.equal(await focused(page), "z 0");
  await press("Escape");
  assert.equal(await focused(page), "map");

  await says(page, "#findings-count", /\d/);
  await press("f", "Enter");
  await answered(page, "findingShape");
  const chosen = await page.textContent("#finding-list .chosen > button");
  assert.equal(await focused(page), chosen);
  await press("ArrowDown");
  assert.equal(await focused(page), await page.textContent("#finding-list .chosen + li > button"));
});

test("on a phone the header is one row, and neither the answer nor the chosen cell is hidden", async (t) => {
  const phone = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
  const { page } = await view(t, "#at=100,130&zoom=16", phone);
  const isOnTop = (id, [x, y]) =>
    page.evaluate(([id, x, y]) => !!document.elementFromPoint(x, y)?.closest(id), [id, x, y]);
  assert.ok((await page.locator("header").boundingBox()).height < 56);
  await page.touchscreen.tap(...(await pixelOf(page, 104, 146)));
  await says(page, "#inspector", "[go 104 146 0");
  await drawn(page);
  assert.ok(await isOnTop("#map", await pixelOf(page, 104, 146)));

  await page.tap("text=Route from here");
  await page.tap("#tab-layers");
  await page.selectOption("#mover", "creature");
  await search(page, "123 122 0");
  await page.tap("text=Route to here");
  const { x, y, height } = await page.locator("text=Try as: Monster").boundingBox();
  assert.ok(await isOnTop("#route", [x + 5, y + height - 2]));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("tabs with several movers are each answered, also through a port with another number", async (t) => {
  const { server } = await view(t);
  const own = new URL(server.address);
  const forwarder = createServer((near) => {
    const far = connect(own.port, own.hostname);
    for (const end of [near, far]) end.on("error", () => end.destroy());
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(forwarder, "listening");
  t.after(() => forwarder.close());
  const address = server.address.replace(`:${own.port}/`, `:${forwarder.address().port}/`);
  const visit = async (mover) => {
    const page = await newPage(t, address);
    await page.goto(`${address}#mover=${mover}&layers=regions&cell=100,133`);
    await says(page, "#inspector", "In a region of");
    await says(page, "#findings-count", /\d/);
    await drawn(page);
  };
  await Promise.all(["player", "creature,swim", "pet,doors"].map(visit));
  const head = await fetch(address, { method: "HEAD" });
  assert.deepEqual([head.status, head.headers.get("content-type")], [200, "text/html; charset=utf-8"]);
});

test("two tabs on maps that do not both fit in memory are each answered", async (t) => {
  const folder = newFolder(t);
  swb("sample", folder);
  for (const index of [32, 33]) addMap(folder, index, `Vast ${index}`, 0, { width: 4608, height: 4096 });
  const server = await serve(t, folder);
  const visit = async (map) => {
    const page = await newPage(t, server.address);
    // The audit keeps no map in memory, and would only make the test slow.
    await page.route("**/api/findings*", () => {});
    await page.goto(`${server.address}#map=${map}&at=100,130&zoom=8`);
    await answered(page, "regions");
  };
  await Promise.all([32, 33].map(visit));
});
