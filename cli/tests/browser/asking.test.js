// Asking about cells, routes and the audit's findings.

import assert from "node:assert/strict";
import { test } from "node:test";

import { addressed, answered, clickCell, colourOf, says, swb, view } from "./support.js";

const TOWN = "#at=108,135&zoom=14";

test("a click tells what is on a cell, and gives a command to copy", async (t) => {
  const { page } = await view(t, `${TOWN}&mover=creature`, { permissions: ["clipboard-read", "clipboard-write"] });
  await clickCell(page, 90, 126);
  await says(page, "#inspector", "Cell 90, 126");
  await says(page, "#inspector .reasons", /wooden door.*town\.cfg:3/);
  await page.click("#inspector >> text=Copy");
  await says(page, "#toast", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "[go 90 126 0");

  await clickCell(page, 92, 120);
  await says(page, "#inspector", "[go 92 120 20");
  await page.click("#inspector .segments >> text=z 0");
  await says(page, "#inspector", "[go 92 120 0");
  await page.keyboard.press("Escape");
  await page.waitForSelector("#inspector", { state: "hidden" });
});

test("two clicks give the route that the command line gives, or the reason for none", async (t) => {
  const { page, folder } = await view(t, `${TOWN}&mover=creature`);
  await page.click("#pick-route");
  await clickCell(page, 100, 133);
  await says(page, "#route", "Pick the goal");
  await clickCell(page, 92, 120);
  await says(page, "#route", /There is no route.*A closed door .*town\.cfg:3.* at \(90, 125, 0.*The goal is enclosed/);

  await page.click("#route >> text=Try as: Monster, opens doors");
  const asked = ["--shard", folder, "100", "133", "0", "92", "120", "20"];
  const [cost, steps] = swb("route", ...asked).split(/\s/);
  await says(page, "#route .figures", `${cost}cost${steps.length}steps1change of floor`);
  await says(page, "#route", "Up to z 20");
  await addressed(page, ({ from, to }) => from === "100,133,0" && to === "92,120,20");

  await page.click("#route >> text=92, 120, 20");
  await clickCell(page, 84, 122);
  await says(page, "#route", "is inside static 0x0001");
});

test("the findings can be filtered, and choosing one shows its pocket", async (t) => {
  const { page } = await view(t, "#layers=terrain");
  await page.click("#tab-findings");
  await says(page, "#finding-list", "dead-teleporter");
  const entries = page.locator("#finding-list .entry");
  const failing = await entries.count();
  assert.equal(await page.textContent("#findings-count"), String(failing));
  await page.check("#finding-all");
  assert.ok((await entries.count()) > failing);

  await page.fill("#finding-text", "no such words");
  await says(page, "#finding-list", "No finding passes");
  await page.fill("#finding-text", "");
  await page.selectOption("#finding-kind", "shut-in");
  assert.equal(await entries.count(), 1);
  await entries.first().click();
  await addressed(page, ({ finding, zoom }) => finding === "shut-in@100,152,0" && zoom >= 14);
  await answered(page, "findingShape");
  const [inside, outside] = [await colourOf(page, 101, 153), await colourOf(page, 104, 153)];
  assert.ok(inside[0] > outside[0] + 50, `the pen is tinted: ${inside} against ${outside}`);

  await page.reload();
  await says(page, "#finding-list .chosen", "[go ");
});

test("where there is no route, it names the one thing in the way, and who would pass", async (t) => {
  const { page, server } = await view(t);
  const ask = (from, to, mover = "creature,doors") =>
    page.goto(`${server.address}#from=${from}&to=${to}&mover=${mover}`);
  await ask("100,133,0", "86,152,0");
  await says(page, "#route", /The goal is enclosed: it is reached from only 16 positions.*No single door/);
  await ask("97,139,0", "100,133,0");
  await says(page, "#route", /A ledge is one way: there is a step from .?9\d, 1\d\d, 3.? to .?9\d, 1\d\d, 0/);
  // Out of one house and into another: the door to blame is the one that the mover gets to.
  await ask("88,122,0", "123,122,0", "creature");
  await says(page, "#route", /A closed door .* at \(90, 125, 0/);
  await ask("100,133,0", "30,196");
  await says(page, "#route", "Water is in the way");
  await page.click("#route >> text=Try as: Swimmer");
  await says(page, "#route .figures", "steps");
});

test("a finished route outlives R and Esc, and Back brings back one that was closed", async (t) => {
  const { page } = await view(t, `${TOWN}&from=100,133,0&to=104,133,0`);
  const stands = () => says(page, "#route .figures", "4steps");
  for (const begin of [
    () => page.keyboard.press("r"),
    () => page.click("#pick-route"),
    () => page.click(".ends button"),
  ]) {
    await stands();
    await begin();
    await says(page, "#route", "the start");
    await page.keyboard.press("Escape");
  }
  await stands();
  await page.keyboard.press("Escape");
  await page.waitForSelector("#route", { state: "hidden" });
  await page.goBack();
  await stands();
});
