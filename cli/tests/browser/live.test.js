// The page while files are saved, and while the server is away.

import assert from "node:assert/strict";
import { readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addressed, answered, colourOf, edit, raiseRock, says, serve, view } from "./support.js";

const VIEW = "#map=0&at=108,135&zoom=14&colours=heights";
const [SPAWNERS, TOWN] = ["Data/Spawns/shared/island.json", "Data/Decoration/Sample/town.cfg"];
const BLOCKED = [48, 44, 46];

test("a save shows in place, with what it cut off and what the next one joined", async (t) => {
  const { page, folder } = await view(t, VIEW);
  await page.click("#tab-changes");
  await says(page, "#changes", "Nothing has changed yet");
  await says(page, "#findings-count", /\d/);
  const [land, before] = [readFileSync(join(folder, "Client/map0.mul")), await colourOf(page, 101, 133)];

  // Round the outside of the warehouse's door, and one cell in the open.
  raiseRock(folder, [
    [109, 136],
    [110, 136],
    [111, 136],
    [101, 133],
  ]);
  await says(page, "#changes", "4 cells");
  await says(page, "#changes", "88 positions cut off");
  const marked = await colourOf(page, 101, 133);
  assert.ok(marked[0] > marked[1] + 100, `the cell is marked: ${marked}`);
  await addressed(page, ({ at, zoom }) => at === "108,135" && zoom === "14");

  // Neither another mover nor a save that changes no cell makes it forget.
  await page.selectOption("#mover", "player,doors");
  edit(join(folder, SPAWNERS), (text) => text.replace("InnKeeper", "Barkeeper"));
  await says(page, "#toast", "Updated: the spawners changed.");
  await says(page, "#changes", /88 positions cut off110, 137, 0.*4 cells/);
  await page.click("#tab-layers");
  await page.uncheck("#layer-changes");
  assert.deepEqual(await colourOf(page, 101, 133), BLOCKED);

  writeFileSync(join(folder, "Client/map0.mul"), land);
  await page.click("#tab-changes");
  await says(page, "#changes", "88 positions joined");
  assert.deepEqual(await colourOf(page, 101, 133), before);
});

test("a change to the decoration reaches the map and the audit", async (t) => {
  const { page, folder } = await view(t, VIEW);
  await page.click("#tab-findings");
  await says(page, "#finding-list", "shut-in");
  edit(join(folder, TOWN), (text) => text.replace("100 150 0\n", ""));
  await says(page, "#toast", "1 cell changed");
  await page.locator("#finding-list b", { hasText: "shut-in" }).waitFor({ state: "detached" });
  await says(page, "#finding-list", "dead-teleporter");
});

test("a half-written file leaves the last good state, and a message", async (t) => {
  const { page, folder } = await view(t, VIEW);
  const path = join(folder, "Client/statics0.mul");
  const whole = readFileSync(path);
  truncateSync(path, 70);
  await says(page, "#banner", /last good state.*statics0\.mul/);
  await page.reload();
  assert.deepEqual(await colourOf(page, 121, 140), BLOCKED);
  writeFileSync(path, whole);
  await says(page, "#live", "Watching");
  assert.ok(await page.isHidden("#banner"));
});

test("the page says when the server has stopped, and carries on when it is back", async (t) => {
  const { page, folder, server } = await view(t, VIEW);
  await server.stop();
  await says(page, "#banner", "The server has stopped");
  raiseRock(folder, [[101, 133]]);
  await serve(t, folder, new URL(server.address).port);
  await says(page, "#live", "Watching");
  await page.goto(`${server.address}#at=101.5,133.5&zoom=14`);
  await says(page, "#under", "blocked");
});

test("a file that cannot be read is named where the findings are, and so are the audit's warnings", async (t) => {
  let whole;
  const prepare = (folder) => {
    whole = readFileSync(join(folder, SPAWNERS), "utf8");
    writeFileSync(join(folder, SPAWNERS), whole.slice(0, 300));
  };
  const { page, folder } = await view(t, VIEW, { prepare });
  await page.click("#tab-findings");
  await says(page, "#live", "Incomplete");
  await says(page, "#findings", /Not audited: .*island\.json/);
  await says(page, "#findings-count", /\d!/);

  writeFileSync(join(folder, SPAWNERS), whole.replace('"homeRange": 15', '"HomeRange": 15'));
  await says(page, "#warnings", "HomeRange");
  await says(page, "#live", "Watching");
  assert.equal(await page.textContent("#finding-errors"), "");
});

test("an emptied or half-written data file leaves the last good state, and one that has gone is followed", async (t) => {
  const accepted = JSON.stringify({
    accepted: [{ kind: "shut-in", map: 0, places: [[100, 152, 0]], reason: "a pen" }],
  });
  const prepare = (folder) => writeFileSync(join(folder, "Data/swb-audit.json"), accepted);
  const { page, folder } = await view(t, VIEW, { prepare, viewport: { width: 1280, height: 400 } });
  await page.click("#tab-findings");
  await says(page, "#finding-list", "dead-teleporter");
  const [list, town] = [await page.textContent("#finding-list"), readFileSync(join(folder, TOWN))];
  await page.locator("#findings").evaluate((it) => it.scrollTo(0, 150));

  writeFileSync(join(folder, TOWN), "");
  writeFileSync(join(folder, "Data/swb-audit.json"), accepted.slice(0, 40));
  await says(page, "#banner", /town\.cfg is empty.*swb-audit\.json/);
  await answered(page, "findings");
  assert.equal(await page.textContent("#finding-list"), list);
  assert.equal(await page.locator("#findings").evaluate((it) => it.scrollTop), 150);

  writeFileSync(join(folder, TOWN), town);
  writeFileSync(join(folder, "Data/swb-audit.json"), accepted);
  await says(page, "#live", "Watching");
  renameSync(join(folder, TOWN), join(folder, `${TOWN}.old`));
  await says(page, "#toast", /\d+ cells and the teleporters changed/);
  assert.ok(await page.isHidden("#banner"));
});
