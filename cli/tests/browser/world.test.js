// The live world: its snapshot, its houses and its stuck places. And traps, which can span maps.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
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
  await says(page, "#source :checked", /Live, 6\d min ago/);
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
  await says(page, "#source :checked", "Live, just now");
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
    /Orc was stuck here 40 times, last 6\d min ago.*A locked door at .?123, 125, 0.*MetalDoor 0x40000011/,
  );
  await page.click("#route >> text=Try as: Ghost");
  await says(page, "#route .figures", "5steps");

  await page.click("#tab-stuck");
  await page.click("#stuck >> text=Lich");
  await says(page, "#route", /A private house keeps wild creatures out.*SmallHouse 0x40000010.*Try as: Pet/);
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
  const isTinted = async () => (await colourOf(page, 88, 151))[0] > 200;
  assert.ok(await isTinted());
  await page.click("text=The trap on Sample");
  await addressed(page, ({ map, finding }) => map === "0" && finding === "32:bad-landing@86,152,0");
  await says(page, "#finding-list .way", "101, 133, 0 → 86, 152, 0 on Twin");
  await answered(page, "findingShape");
  assert.ok(await isTinted());
});
