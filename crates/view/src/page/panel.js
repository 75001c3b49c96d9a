// The side panel and its tabs.

import { part } from "./dom.js";
import { state, update, watch } from "./state.js";

const TABS = /** @type {const} */ (["layers", "findings", "changes"]);

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  part("panel").hidden = !isOpen;
  part("toggle-panel").ariaExpanded = String(isOpen);
}

export function startPanel() {
  setOpen(!matchMedia("(max-width: 760px)").matches);
  part("toggle-panel").addEventListener("click", () => setOpen(Boolean(part("panel").hidden)));
  for (const tab of TABS) {
    part(`tab-${tab}`).addEventListener("click", () => update({ tab }));
    watch(
      () => [state.tab],
      () => {
        part(`tab-${tab}`).ariaSelected = String(tab === state.tab);
        part(tab).hidden = tab !== state.tab;
      },
    );
  }
}
