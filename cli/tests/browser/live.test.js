// The page while files are saved, and while the server is away.

import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addressed, colourOf, edit, raiseRock, says, serve, view } from "./support.js";

const VIEW = "#map=0&at=108,135&zoom=14";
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
  edit(join(folder, "Data/Decoration/Sample/town.cfg"), (text) => text.replace("100 150 0\n", ""));
  await says(page, "#toast", "1 cell changed");
  await says(page, "#finding-list", "dead-teleporter");
  assert.doesNotMatch(await page.textContent("#finding-list"), /shut-in/);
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
  await says(page, "#live", "Live");
  assert.ok(await page.isHidden("#banner"));
});

test("the page says when the server has stopped, and carries on when it is back", async (t) => {
  const { page, folder, server } = await view(t, VIEW);
  await server.stop();
  await says(page, "#banner", "The server has stopped");
  raiseRock(folder, [[101, 133]]);
  await serve(t, folder, new URL(server.address).port);
  await says(page, "#live", "Live");
  await page.goto(`${server.address}#at=101.5,133.5&zoom=14`);
  await says(page, "#under", "blocked");
});
