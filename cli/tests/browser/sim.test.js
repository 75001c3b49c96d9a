// The page that `swb sim` writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { newFolder, newPage, says, swb } from "./support.js";

async function play(t, hash, change = (scenario) => scenario) {
  const folder = newFolder(t);
  const [scenario, html] = [join(folder, "scenario.json"), join(folder, "run.html")];
  writeFileSync(scenario, change(swb("sim", "--print-scenario")));
  swb("sim", "--sample", scenario, "--html", html);
  const page = await newPage(t, pathToFileURL(html).href);
  await page.goto(pathToFileURL(html).href + hash);
  return page;
}

const picture = (page) => page.evaluate(() => document.getElementById("map").toDataURL());

test("the run plays by itself, pauses, and can be wound", async (t) => {
  const page = await play(t, "");
  await page.waitForFunction(() => Number(document.getElementById("time").value) > 200);
  await page.keyboard.press("Space");
  await says(page, "#play", "Play");

  await page.fill("#time", "0");
  await says(page, "#mobiles li", /Alice.*95, 131, 0/);
  const start = await picture(page);
  await page.keyboard.press("ArrowRight");
  await says(page, "#clock", /^1\.0+ \/ 35/);
  await page.fill("#time", "35000");
  await says(page, "#mobiles li", /Alice.*86, 123, 20/);
  assert.notEqual(await picture(page), start);
  assert.notEqual(await page.textContent("#notes"), "");
});

test("a link opens at a time, and a mobile can be followed", async (t) => {
  const page = await play(t, "#t=30");
  await says(page, "#clock", /^30\.0+ \//);
  const all = await picture(page);
  await page.click("#mobiles >> text=Alice");
  await says(page, '#mobiles [aria-pressed="true"]', "Alice");
  assert.notEqual(await picture(page), all);
  await page.click("#fit");
  assert.equal(await picture(page), all);
});

test("a name stays text", async (t) => {
  const name = "</script><img src=x>";
  const page = await play(t, "#t=1", (scenario) => scenario.replaceAll("Rex", name));
  await says(page, "#mobiles", name);
  assert.equal(await page.locator("img").count(), 0);
});

test("the address follows the time and the time the address, and a phone has room for the slider", async (t) => {
  const page = await play(t, "#t=1");
  await page.evaluate(() => location.assign("#t=12.5"));
  await says(page, "#clock", /^12\.5 /);
  await page.fill("#time", "20000");
  await page.waitForURL(/#t=20$/);
  await page.setViewportSize({ width: 390, height: 720 });
  assert.ok((await page.locator("#time").boundingBox()).width > 300);
});
