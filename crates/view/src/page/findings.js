// The list of the audit's findings, with its filters.

import { jump } from "./address.js";
import { about, keepAsking } from "./api.js";
import { around, boxOf, framing } from "./camera.js";
import { button, byId, capitalised, counted, fill, make, part } from "./dom.js";
import { goCommand } from "./inspector.js";
import { state, update, watch } from "./state.js";

/** @import { Finding } from "./types.js" */

const PAGE = 100;
const text = byId("finding-text", HTMLInputElement);
const kind = byId("finding-kind", HTMLSelectElement);
const all = byId("finding-all", HTMLInputElement);
let shown = PAGE;
/** Whether the camera should take in the chosen finding's pocket and bounds, once they are known. */
let isToBeFramed = false;

/** @param {Finding} finding */
const fails = ({ severity, accepted }) => severity !== "harmless" && accepted === null;

/** @param {Finding} finding */
function choose({ key, at }) {
  if (key === state.finding) return update({ finding: null });
  isToBeFramed = true;
  jump({ finding: key, marked: null, ...(at && { camera: framing(boxOf(at)), cell: at }) });
}

function frame() {
  const shape = state.findingShape.value;
  if (!shape || !isToBeFramed) return;
  isToBeFramed = false;
  const boxes = [...shape.places, ...shape.pocket].map(boxOf).concat(shape.boxes);
  if (boxes.length > 0 && state.cell) update({ camera: framing(around(boxes)) });
}

/** @param {Finding} finding */
function entry(finding) {
  const { key, kind, severity, at, text, remedy, sources, accepted } = finding;
  const isChosen = key === state.finding;
  const name = make("b", accepted === null ? severity : "accepted", kind);
  const title = make("span", "row", name, make("code", "", at?.join(", ")));
  const head = button(() => choose(finding), title, make("span", "text", text));
  Object.assign(head, { ariaExpanded: String(isChosen), title: accepted === null ? severity : "accepted" });
  const more = () => [
    remedy && make("p", "", make("b", "", "Remedy: "), remedy),
    accepted !== null && make("p", "", make("b", "", "Accepted. "), accepted),
    ...sources.map((source) => make("code", "", source)),
    at && goCommand(at),
  ];
  return make("li", isChosen ? "entry chosen" : "entry", head, isChosen && make("div", "more", ...more()));
}

/** @param {Finding[]} findings */
function showKinds(findings) {
  const [chosen, kinds] = [kind.value, Map.groupBy(findings, (finding) => finding.kind)];
  const options = [...kinds].map(([name, group]) => new Option(`${name} (${group.length})`, name));
  kind.replaceChildren(new Option(`Every kind (${findings.length})`, ""), ...options);
  kind.value = kinds.has(chosen) ? chosen : "";
}

function show() {
  const [{ value: findings, error }, list] = [state.findings, part("finding-list")];
  part("findings-count").textContent = findings ? String(findings.filter(fails).length) : error ? "!" : "…";
  if (!findings) return fill(list, make("p", "note", capitalised(error ?? "auditing this map…")));
  const offered = findings.filter((finding) => all.checked || fails(finding) || finding.key === state.finding);
  showKinds(offered);
  const words = text.value.toLowerCase().split(/\s+/);
  const passing = offered.filter((it) => {
    const said = [it.kind, it.severity, it.text, it.remedy, it.at?.join(", "), ...it.sources].join(" ").toLowerCase();
    return [it.kind, ""].includes(kind.value) && words.every((word) => said.includes(word));
  });
  shown = Math.max(shown, passing.findIndex(({ key }) => key === state.finding) + 1);
  const showMore = () => {
    shown += PAGE;
    show();
  };
  const others = findings.length > 0 ? `, but for ${counted(findings.length, "harmless or accepted finding")}` : "";
  const nothing =
    offered.length > 0 ? "No finding passes these filters." : `The audit finds nothing on this map${others}.`;
  const hadFocus = list.contains(document.activeElement);
  fill(
    list,
    make("ul", "", ...passing.slice(0, shown).map(entry)),
    passing.length === 0 && make("p", "note", nothing),
    passing.length > shown && make("p", "note", button(showMore, `Show more of the other ${passing.length - shown}`)),
  );
  const chosen = list.querySelector(".chosen > button");
  if (hadFocus && chosen instanceof HTMLElement) chosen.focus({ preventScroll: true });
}

export function startFindings() {
  keepAsking(
    // Unless the list is open, the audit waits its turn behind the regions.
    () => {
      const isDue = state.tab === "findings" || state.regions.value || state.regions.error || state.findings.value;
      return state.hasPicture && isDue ? about("findings", {}) : null;
    },
    (findings) => update({ findings }),
  );
  keepAsking(
    () => (state.finding && state.findings.value ? about("finding", { key: state.finding }) : null),
    (findingShape) => update({ findingShape }),
  );
  for (const filter of [text, kind, all]) filter.addEventListener("input", show);
  watch(() => [state.findings, state.finding], show);
  watch(() => [state.findingShape], frame);
}
