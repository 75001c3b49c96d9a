// The live world: its snapshot, its houses and its stuck places. And traps, which can span maps.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import {
  addMap,
  addressed,
  answered,
  clickCell,
  colourOf,
  drawn,
  edit,
  pixelOf,
  saveWorld,
  says,
  search,
  setTeleporters,
  view,
} from "./support.js";

const TOWN = "#at=108,135&zoom=12";
const HOUR_AGO = new Date(Date.now() - 3_600_000);
const HOUSE = {
  kind: "multi",
  serial: 0x40000010,
  class: "SmallHouse",
  at: [127, 152, 0],
  id: 100,
  private: [[123, 148, 132, 157]],
};
const DOOR = { kind: "item", serial: 0x40000011, class: "MetalDoor", at: [123, 125, 0], id: 6, locked: true };
const GATE = {
  kind: "teleporter",
  serial: 0x40000012,
  class: "PublicMoongate",
  at: [104, 133, 0],
  id: 3948,
  range: 1,
  public: true,
  to: [
    [0, 170, 130, 0],
    [0, 104, 133, 0],
  ],
};

test("it follows each save of the world, says how old that is, and switches to the files", async (t) => {
  const { page, folder } = await view(t, TOWN);
  await says(page, "#source", "Data files");
  const grass = await colourOf(page, 127, 152);
  saveWorld(folder, [DOOR], HOUR_AGO);
  await says(page, "#source", /^Live, 6\d min ago/);
  await says(page, "#newer", /Data.* is newer than the live world/);

  const sunken = {
    kind: "teleporter",
    serial: 0x40000013,
    class: "Teleporter",
    at: [102, 135, -30],
    id: 7107,
    to: [[0, 170, 130, 0]],
  };
  saveWorld(folder, [DOOR, HOUSE, GATE, sunken], new Date(Date.now() + 2000));
  await says(page, "#toast", /cells, the teleporters, and the houses changed/);
  await says(page, "#source", "Live, just now");
  assert.equal(await page.inputValue("#source"), "live");
  assert.ok(await page.isHidden("#newer"));
  await page.click("#tab-findings");
  await says(page, "#finding-list", /dead-teleporter102, 135/);
  await page.mouse.move(...(await pixelOf(page, 127, 152)));
  await says(page, "#tip", "SmallHouse, private0x40000010");
  await clickCell(page, 104, 133);
  await says(page, "#inspector", "Moongate to 2 places");
  for (const [text, found] of [
    ["0x40000011", "MetalDoor"],
    ["1073741840", "SmallHouse"],
    ["moongate", "PublicMoongate"],
  ]) {
    await search(page, text);
    await says(page, "#found", found);
  }

  await page.goto(page.url().replace(/#.*/, `${TOWN}&layers=terrain`));
  assert.notDeepEqual(await colourOf(page, 127, 152), grass);
  await page.selectOption("#source", "files");
  await says(page, "#finding-list", "shut-in");
  assert.deepEqual(await colourOf(page, 127, 152), grass);
  await page.goBack();
  truncateSync(join(folder, "swb-live/snapshot.jsonl.gz"), 200);
  await says(page, "#banner", /last good state.*snapshot\.jsonl\.gz/);
  assert.notDeepEqual(await colourOf(page, 127, 152), grass);
});

test("a stuck place glows, and choosing it shows the goal and why there is no way", async (t) => {
  const stuck = (at, times, more) => ({
    kind: "stuck",
    at,
    times,
    last: `${HOUR_AGO.toISOString().slice(0, 19)}Z`,
    ...more,
  });
  const places = [
    stuck([123, 127, 0], 40, { who: "creature", class: "Orc", goal: [123, 122, 0] }),
    stuck([120, 157, 0], 9, { who: "creature", class: "Lich", goal: [127, 152, 2] }),
    stuck([86, 152, 0], 2, { who: "player" }),
  ];
  const { page } = await view(t, TOWN, { prepare: (folder) => saveWorld(folder, [DOOR, HOUSE, ...places]) });
  const [near, far] = [await colourOf(page, 124, 127), await colourOf(page, 131, 127)];
  assert.ok(near[0] > far[0] + 80, `${near} against ${far}`);
  await clickCell(page, 123, 127);
  await says(
    page,
    "#route",
    /Orc was stuck here 40 times \(last: 6\d min ago.*A locked door \(MetalDoor 0x40000011\) .* \(123, 125, 0/,
  );
  await page.click("#route >> text=Try as: Ghost");
  await says(page, "#route .figures", "5steps");

  await page.click("#tab-stuck");
  await page.click("#stuck >> text=Lich");
  await says(page, "#route", /A private house \(SmallHouse 0x40000010\) keeps wild creatures out.*Try as: Pet/);
  await page.click("#stuck >> text=A player");
  await says(page, "#inspector", /\[go 86 152 0.*A player was stuck here 2 times.*In a region of 16 positions/);
});

test("a trap is drawn with the way into it, across maps", async (t) => {
  const prepare = (folder) => {
    addMap(folder, 32, "Twin");
    edit(join(folder, "Data/regions.json"), (text) =>
      text.replace(
        "[",
        `[{ "$type": "TownRegion", "Map": "Twin", "Name": "Other", "Area": [{ "x1": 100, "y1": 128, "x2": 104, "y2": 132 }] },`,
      ),
    );
    const vault = [86, 152, 0];
    setTeleporters(folder, ["Sample", [101, 133, 0], "Twin", vault], ["Twin", [87, 153, 0], "Sample", vault]);
  };
  const { page } = await view(t, "#map=32&layers=terrain", { prepare });
  await page.click("#tab-findings");
  await page.click("#finding-list .entry > button >> text=bad-landing");
  await says(page, "#finding-list .way", "101, 133, 0 on Sample → 86, 152, 0");
  const isTinted = () => colourOf(page, 88, 154).then(([red, green]) => red > green + 50);
  await answered(page, "findingShape");
  assert.ok(await isTinted());
  await page.click("text=Show the area on Sample");
  await addressed(page, ({ map, finding }) => map === "0" && finding === "32:bad-landing@86,152,0");
  await says(page, "#finding-list .way", "101, 133, 0 → 86, 152, 0 on Twin");
  await answered(page, "findingShape");
  assert.ok(await isTinted());
  await page.click("#finding-maps >> text=Twin");
  await addressed(page, ({ map }) => map === "32");
});

test("the picture does not wait for the audit, which says how far it has come", async (t) => {
  const { page } = await view(t);
  await page.route("**/api/findings*", async (request) => {
    await setTimeout(100);
    await request.fulfill({ status: 202, body: "Auditing Sample: 40%" });
  });
  await page.reload();
  await page.click("#tab-findings");
  await says(page, "#audit-progress", "40%");
  await search(page, "90 125");
  await says(page, "#inspector", "wooden door");
  await drawn(page);
  await page.unrouteAll({ behavior: "wait" });
  await says(page, "#finding-list", "dead-teleporter");
  assert.ok(await page.isHidden("#audit-progress"));
});

test("a snapshot that cannot be read gives no findings, and a whole one's names stay text", async (t) => {
  const prepare = (folder) => {
    saveWorld(folder, [DOOR]);
    truncateSync(join(folder, "swb-live/snapshot.jsonl.gz"), 100);
  };
  const { page, folder } = await view(t, `${TOWN}&cell=127,152`, { prepare });
  await page.click("#tab-findings");
  await says(page, "#findings", /Not audited: .*snapshot\.jsonl\.gz/);
  await says(page, "#findings-count", "0!");

  const name = "<img src=x onerror=alert(1)>";
  const things = [
    { ...HOUSE, class: name },
    { ...GATE, class: name, at: [102, 135, -30], range: undefined, public: false },
    { kind: "region", name, is: "town", bounds: [[76, 112, -128, 134, 160, 128]] },
    { kind: "stuck", at: [127, 152, 2], times: 1, last: "2026-01-01T00:00:00Z", who: "creature", class: name },
  ];
  saveWorld(folder, things, new Date(), { commandPrefix: "." });
  await says(page, "#inspector", /\.go 127 152.*<img.* was stuck here.*<img.*, private/);
  await says(page, "#under", name);
  await page.click("#finding-list >> text=dead-teleporter");
  await says(page, "#finding-list .chosen", name);
  const commands = (await page.textContent("#finding-list .chosen")).match(/\.\w+ 0x40000012/g);
  assert.equal(commands.length, 1, "the remedy does not repeat the command");
  await search(page, "onerror");
  assert.equal(await page.locator("img").count(), 1, "only the page's own icon");
});
