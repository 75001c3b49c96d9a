// The list of the cells that were last changed, and of what that cut off and joined.

import { jump } from "./address.js";
import { framing } from "./camera.js";
import { button, counted, fill, make, part } from "./dom.js";
import { toast } from "./live.js";
import { showBox } from "./navigation.js";
import { facet, state, watch } from "./state.js";

/** @import { Facet, RegionChanges } from "./types.js" */

/** @param {HTMLElement} title @param {number[]} place @param {() => void} go */
function entry(title, place, go) {
  return make("li", "entry", button(go, make("span", "row", title, make("code", "", place.join(", ")))));
}

/** @param {RegionChanges["areas"][number]} area */
function areaEntry({ kind, at, size }) {
  const title = make("b", kind, `${counted(size, "position")} ${kind.replace("-", " ")}`);
  const reach = Math.sqrt(size);
  const camera = () => framing([at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach]);
  return entry(title, at, () => jump({ marked: at, camera: camera(), cell: at }));
}

function areas() {
  const { value, error } = state.regions;
  if (!value) return [make("p", "note", error ?? "Looking for areas that were cut off or joined…")];
  if (value.count === 0) return [make("p", "note", "No area was cut off or joined for this mover.")];
  const more = value.count - value.areas.length;
  return [make("ul", "", ...value.areas.map(areaEntry)), more > 0 && make("p", "note", `And ${more} smaller ones.`)];
}

function show() {
  const changed = facet()?.changed;
  part("changes-count").textContent = changed ? changed.count.toLocaleString("en", { notation: "compact" }) : "";
  if (!changed) {
    const text =
      "Nothing has changed yet. Save the map, the shard's data files or its world, and the changed cells show here.";
    return fill(part("changes"), make("p", "note", text));
  }
  const groups = changed.groups.map(({ box, count }) =>
    entry(make("span", "", counted(count, "cell")), box.slice(0, 2), () => showBox(box)),
  );
  const cells = make("ul", "", ...groups);
  fill(part("changes"), make("h3", "", "Cut off and joined"), ...areas(), make("h3", "", "Changed cells"), cells);
}

/** An edit moves the lines of all that follows it, which is no change to those things. @param {unknown[]} things */
const withoutLines = (things) => JSON.stringify(things, (key, value) => (key === "label" ? undefined : value));

/** Says what a save did to the map. @param {Facet} before @param {Facet} now */
function announce(before, now) {
  const cells =
    now.changed && now.changed.edition !== before.changed?.edition ? [counted(now.changed.count, "cell")] : [];
  const lists = /** @type {const} */ (["spawners", "teleporters", "houses", "stuck"])
    .filter((list) => withoutLines(before[list]) !== withoutLines(now[list]))
    .map((list) => (list === "stuck" ? "the stuck places" : `the ${list}`));
  const changed = new Intl.ListFormat("en").format([...cells, ...lists]);
  if (changed) toast(`Updated: ${changed} changed.`);
}

export function startChanges() {
  watch(() => [facet(), state.regions], show);
  /** @type {Facet | undefined} */
  let last;
  watch(
    () => [facet()],
    () => {
      const now = facet();
      if (now && now.index === last?.index && now.source === last.source) announce(last, now);
      last = now;
    },
  );
}
