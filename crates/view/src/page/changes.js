// The list of what the last save changed, cut off and joined.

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
  const camera = () => framing([at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach], 0.9);
  return entry(title, at, () => jump({ marked: at, camera: camera(), cell: at }));
}

function areas() {
  const { value, error } = state.regions;
  if (!value) return [make("p", "note", error ?? "Looking for areas that were cut off or joined…")];
  if (!value.isKnown) return [make("p", "note", "This is known only for the mover that was in view during the save.")];
  if (value.count === 0) return [make("p", "note", "No area was cut off or joined for this mover.")];
  const more = value.count - value.areas.length;
  return [make("ul", "", ...value.areas.map(areaEntry)), more > 0 && make("p", "note", `And ${more} smaller ones.`)];
}

function show() {
  const changed = facet()?.changed;
  part("changes-count").textContent = changed ? changed.count.toLocaleString("en", { notation: "compact" }) : "";
  if (!changed) {
    const text = "Nothing has changed yet. Save the map or one of the shard's data files, and the changes show here.";
    return fill(part("changes"), make("p", "note", text));
  }
  const groups = changed.groups.map(({ box, count }) =>
    entry(make("span", "", counted(count, "cell")), box.slice(0, 2), () => showBox(box)),
  );
  const cells = groups.length > 0 ? make("ul", "", ...groups) : make("p", "note", "The last save changed no cell.");
  fill(part("changes"), make("h3", "", "Cut off and joined"), ...areas(), make("h3", "", "Changed cells"), cells);
}

export function startChanges() {
  watch(() => [facet(), state.regions], show);
  /** @type {Facet | undefined} */
  let last;
  watch(
    () => [facet()],
    () => {
      const now = facet();
      if (now?.changed && now.index === last?.index) toast(`Updated: ${counted(now.changed.count, "cell")} changed.`);
      last = now;
    },
  );
}
