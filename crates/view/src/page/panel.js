// The panel and its tabs: beside the map, or in a narrow window under it.

import { part } from "./dom.js";
import { narrow, state, update, watch } from "./state.js";

const TABS = /** @type {const} */ (["layers", "findings", "stuck", "changes"]);

function show() {
  part("panel").classList.toggle("open", state.isPanelOpen);
  part("toggle-panel").ariaExpanded = String(state.isPanelOpen);
  for (const tab of TABS) {
    part(`tab-${tab}`).ariaSelected = String(tab === state.tab && state.isPanelOpen);
    part(tab).hidden = tab !== state.tab;
  }
}

/** A narrow header has no room for the map, the mover and the floor. */
function arrange() {
  if (narrow.matches) part("layers").prepend(part("choices"));
  else part("live").before(part("choices"));
  update({ isPanelOpen: !narrow.matches });
}

export function startPanel() {
  arrange();
  narrow.addEventListener("change", arrange);
  part("toggle-panel").addEventListener("click", () => update({ isPanelOpen: !state.isPanelOpen }));
  for (const tab of TABS) {
    part(`tab-${tab}`).addEventListener("click", () => {
      update({ tab, isPanelOpen: !(narrow.matches && state.isPanelOpen && tab === state.tab) });
    });
  }
  // The camera takes the map's size from the start.
  show();
  watch(() => [state.tab, state.isPanelOpen], show);
}
