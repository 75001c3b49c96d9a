// Going to the place that was pasted or named, and finding things.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  addMap,
  addressed,
  answered,
  clickCell,
  colourOf,
  edit,
  pixelOf,
  says,
  search,
  setTeleporters,
  view,
} from "./support.js";

const TOWN = "#at=104,130&zoom=16";

/** The edge of a line is blended with what lies under it. */
const isTurquoise = ([red, green, blue]) => red < 100 && green > 170 && blue > 140;

test("a pasted height is the one explained, and another map's place is not taken for this one's", async (t) => {
  const { page } = await view(t, TOWN, { prepare: (folder) => addMap(folder, 33, "Far Isle", 33) });
  await search(page, "[go 92 120 7");
  await says(page, "#inspector", /\[go 92 120 7.*No place to stand at z 7: nothing carries.*from z 7/);
  await page.reload();
  await says(page, "#inspector", "[go 92 120 7");
  await search(page, "84 122 25");
  await says(page, "#inspector", /\[go 84 122 25.*"stone wall" \(z 20 to 40\) is in the way/);

  // While the answer is on its way, the card has no command for the floor that was in view.
  await page.keyboard.press("Escape");
  await clickCell(page, 92, 120);
  await says(page, "#inspector", "[go 92 120 0");
  await page.route("**/api/inspect*", () => {});
  await search(page, "92 120 13");
  assert.equal(await page.textContent("#inspector .command"), "[go 92 120 13");

  for (const [text, name] of [
    ["Trammel 100 130", "Trammel"],
    ["100 130 on far isle", "Far Isle"],
    ["(100, 130, 0) [Ter Mur]", "TerMur"],
  ]) {
    await search(page, text);
    await says(page, "#matches", `is on ${name}, which is not open here`);
  }
  await addressed(page, ({ cell }) => cell === "92,120,13");
});

test("a region shows its outline and its own place, and a finding off the map shows its entry", async (t) => {
  const prepare = (folder) => {
    edit(join(folder, "Data/regions.json"), (text) =>
      text.replace('"Area"', '"GoLocation": { "x": 99, "y": 131, "z": 0 }, "Area"'),
    );
    setTeleporters(folder, ["Sample", [101, 133, 0], "Sample", [5000, 3000, 0]]);
    edit(join(folder, "Data/Spawns/shared/island.json"), (text) => text.replace("[190, 130, 0]", "[900, 900, 0]"));
  };
  const { page } = await view(t, `${TOWN}&cell=90,126&layers=terrain`, { prepare });
  await search(page, "TOWN");
  await says(page, "#inspector", "[go 99 131 0");
  await addressed(page, ({ zoom, region }) => zoom < 10 && region === "Town");
  assert.ok(isTurquoise(await colourOf(page, 75.4, 140)));

  await page.click("#tab-findings");
  await page.click("#finding-list >> text=900, 900");
  await page.waitForSelector("#inspector", { state: "hidden" });
  await page.click("#finding-list >> text=5000, 3000");
  await answered(page, "findingShape");
  await says(page, "#inspector", "[go 101 133 0");
  await addressed(page, ({ at, zoom }) => at === "101.5,133.5" && zoom === "20");
});

test("of two things on one cell, the one on the floor in view is followed, and the card tells of both", async (t) => {
  const prepare = (folder) => {
    addMap(folder, 33, "Far Isle", 33);
    const ways = [
      [0, "Sample", [100, 133, 0]],
      [20, "Sample", [170, 130, 0]],
      [40, "Far Isle", [5, 6, 7]],
    ];
    setTeleporters(folder, ...ways.map(([z, map, to]) => ["Sample", [110, 123, z], map, to]));
    const spawner = (z, name, $type) => ({
      $type,
      location: [92, 122, z],
      map: "Sample",
      homeRange: 2,
      entries: [{ name }],
    });
    const spawners = [spawner(0, "Rat", "Spawner"), spawner(20, "Bat", "ProximitySpawner")];
    writeFileSync(join(folder, "Data/Spawns/shared/island.json"), JSON.stringify(spawners));
  };
  const { page } = await view(t, TOWN, { prepare });
  await page.mouse.move(...(await pixelOf(page, 92, 122)));
  await says(page, "#tip", "Spawner of Bat");
  await clickCell(page, 92, 122);
  await says(page, "#inspector", /Spawner of Rat.*Bounds: 90, 120 to 94, 124.*Spawner of Bat/);
  await clickCell(page, 110, 123);
  await says(page, "#inspector", /Teleporter to 100, 133, 0.*Teleporter to 5, 6, 7 on Far Isle \(not open here\)/);
  await page.fill("#height-number", "20");
  await clickCell(page, 110, 123);
  await says(page, "#inspector", "[go 170 130 0");
  await page.goBack();
  await page.click("#floor-lowest");
  await page.mouse.move(...(await pixelOf(page, 92, 122)));
  await says(page, "#tip", "Spawner of Rat");
  await clickCell(page, 110, 123);
  await says(page, "#inspector", "[go 100 133 0");
});

test("two findings of one kind at one place open one at a time", async (t) => {
  const prepare = (folder) => {
    const spawner = ($type) => [{ $type, location: [900, 900, 0], map: "Sample", entries: [{ name: "Rat" }] }];
    for (const type of ["Spawner", "ProximitySpawner"]) {
      writeFileSync(join(folder, `Data/Spawns/shared/${type}.json`), JSON.stringify(spawner(type)));
    }
  };
  const { page } = await view(t, "", { prepare });
  await page.click("#tab-findings");
  for (const [number, file] of ["ProximitySpawner", "Spawner"].entries()) {
    await page.locator("#finding-list .entry > button", { hasText: "900, 900" }).nth(number).click();
    await says(page, "#finding-list .chosen", `/${file}.json`);
    assert.equal(await page.locator("#finding-list .chosen").count(), 1);
  }
});

test("the box finds things on every map, marks them and steps through them", async (t) => {
  const prepare = (folder) => {
    addMap(folder, 32, "Twin");
    addMap(folder, 33, "Far Isle", 33);
    const spawners = [
      ["Sample", "OrcCaptain"],
      ["Twin", "SpawnedOrcishLord"],
      ["Far Isle", "Orc"],
      ["Sample", "Sorceress"],
    ];
    const entry = ([map, name], number) => ({
      $type: "Spawner",
      location: [100 + number, 134, 0],
      map,
      entries: [{ name }],
    });
    writeFileSync(join(folder, "Data/Spawns/shared/orcs.json"), JSON.stringify(spawners.map(entry)));
  };
  const { page } = await view(t, "", { prepare });
  await page.fill("#query", "orc");
  await says(page, "#matches", "2 spawnerson Sample, Twin; 1 on maps that are not open");
  await page.keyboard.press("Enter");
  await says(page, "#found", /1 of 2.*Spawner of OrcCaptain/);
  assert.ok(isTurquoise(await colourOf(page, 100.68, 134)));
  await page.keyboard.press("n");
  await says(page, "#found", /2 of 2.*SpawnedOrcishLord.*on Twin/);
  await page.reload();
  await page.click("#found >> text=Next");
  await addressed(page, ({ map, cell }) => map === "0" && cell === "100,134,0");

  await search(page, "darkwood");
  await says(page, "#found", "3 doors");
});
