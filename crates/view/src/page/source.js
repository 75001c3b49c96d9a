// Says whether the live world or the data files are shown, and how old the live world is, and switches between them.

import { jump } from "./address.js";
import { ago, button, byId, cross, fill, make, part } from "./dom.js";
import { state, watch } from "./state.js";

/** @import { Source } from "./types.js" */

const list = byId("source", HTMLSelectElement);
/** The file whose notice was closed. @type {string | null} */
let dismissed = null;

function show() {
  const shard = state.shard.value;
  if (!shard) return;
  const { source, sources, taken, newerFile } = shard;
  const names = { live: taken === null ? "Live world" : `Live, ${ago(taken)}`, files: "Data files" };
  list.replaceChildren(...sources.map((it) => new Option(names[it], it, false, it === source)));
  list.hidden = sources.length === 0;
  list.title = taken === null ? "" : `The live world as it was at ${new Date(taken * 1000).toLocaleString()}`;

  const dismiss = () => {
    dismissed = newerFile;
    show();
  };
  const words = make("span", "", `${newerFile} is newer than the live world, which may not have it yet.`);
  const isDue = source === "live" && newerFile !== null && newerFile !== dismissed;
  fill(
    part("newer"),
    ...(isDue ? [words, button(() => jump({ source: "files" }), "Show the files"), cross(dismiss)] : []),
  );
  part("newer").hidden = !isDue;
}

export function startSource() {
  list.addEventListener("change", () => jump({ source: /** @type {Source} */ (list.value) }));
  watch(() => [state.shard], show);
  // The age goes on rising. New options would close the list while it is open.
  setInterval(() => list.matches(":focus") || show(), 20_000);
}
