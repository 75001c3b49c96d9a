// The list of the audit's findings, with its filters.

import { jump } from "./address.js";
import { about, keepAsking } from "./api.js";
import { around, boxOf, framing, isOnMap } from "./camera.js";
import { button, byId, capitalised, counted, fill, make, part } from "./dom.js";
import { gameCommand, goCommand, placeButton } from "./inspector.js";
import { showBox, switchTo } from "./navigation.js";
import { mapAt, mapName, state, update, watch } from "./state.js";
import { placeWords } from "./words.js";

/** @import { Finding, FindingShape } from "./types.js" */

const PAGE = 100;
const MOST_SOURCES = 12;
const text = byId("finding-text", HTMLInputElement);
const kind = byId("finding-kind", HTMLSelectElement);
const all = byId("finding-all", HTMLInputElement);
let shown = PAGE;
/** Whether the camera should take in the chosen finding's pocket and bounds, once they are known. */
let isToBeFramed = false;

/** @param {Finding} finding */
const fails = ({ severity, accepted }) => severity !== "harmless" && accepted === null;

/** Those that belong to no map are listed with every map. @param {Finding} finding */
const isHere = ({ map }) => map === state.map || map === null;

/** @param {Finding} finding */
function choose({ key, at }) {
  if (key === state.finding) return update({ finding: null });
  isToBeFramed = true;
  jump({ finding: key, marked: null, cell: at, ...(at && { camera: framing(boxOf(at)) }) });
}

/** Places that are off the map, and so would show nothing, are left out. */
function frame() {
  const [shape, { cell }] = [state.findingShape.value, state];
  if (!shape || !isToBeFramed || state.findingShape.isOld) return;
  isToBeFramed = false;
  const trap = shape.trap.filter(({ map }) => map === state.map).map(({ box }) => box);
  const places = shape.map === state.map ? shape.places.filter(isOnMap).map(boxOf) : [];
  if (cell) update({ camera: framing(around([boxOf(cell), ...places, ...trap, ...shape.boxes])) });
}

/** The teleporters from home, and the trap on each map. The finding stays chosen on the way. @param {FindingShape} shape */
function way({ start, wayIn, trap }) {
  const kept = { finding: state.finding };
  const legs = wayIn.map(({ from, to }) =>
    make("li", "", placeButton(from, placeWords(from), kept), " → ", placeButton(to, placeWords(to), kept)),
  );
  const parts = trap
    .filter(({ map }) => mapAt(map)?.isOpen && (legs.length > 0 || trap.length > 1))
    .map(({ map, box }) => button(() => showBox(box, map, kept), `Show the area on ${mapName(map)}`));
  return [
    legs.length > 0 && make("h3", "", "The way in"),
    legs.length > 0 && start && make("p", "row", "From home at", placeButton(start, placeWords(start), kept)),
    legs.length > 0 && make("ol", "way", ...legs),
    parts.length > 0 && make("div", "row", ...parts),
  ];
}

/** @param {Finding} finding */
function entry(finding) {
  const { key, kind, severity, at, text, remedy, commands, sources, accepted } = finding;
  const isChosen = key === state.finding;
  const name = make("b", accepted === null ? severity : "accepted", kind);
  const title = make("span", "row", name, make("code", "", at?.join(", ")));
  const head = button(() => choose(finding), title, make("span", "text", text));
  Object.assign(head, { ariaExpanded: String(isChosen), title: accepted === null ? severity : "accepted" });
  const more = () => [
    remedy && make("p", "", make("b", "", "Remedy: "), remedy),
    accepted !== null && make("p", "", make("b", "", "Accepted. "), accepted),
    ...sources.slice(0, MOST_SOURCES).map((source) => make("code", "", source)),
    sources.length > MOST_SOURCES && make("small", "", `and ${sources.length - MOST_SOURCES} more`),
    ...commands.map(gameCommand),
    at && !commands.some((command) => /^.go /i.test(command)) && goCommand(at),
    ...(state.findingShape.value ? way(state.findingShape.value) : []),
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

/** A button for each other map that has findings. The one with the worst comes first. @param {Finding[]} findings */
function otherMaps(findings) {
  const elsewhere = findings.filter((it) => fails(it) && !isHere(it) && mapAt(it.map)?.isOpen);
  const groups = [...Map.groupBy(elsewhere, ({ map }) => Number(map))];
  const buttons = groups.map(([map, { length }]) => button(() => switchTo(map), `${mapName(map)} (${length})`));
  fill(part("finding-maps"), ...(buttons.length > 0 ? ["Also on", ...buttons] : []));
}

/** @param {string} progress */
const showProgress = (progress) => fill(part("audit-progress"), progress);

function show() {
  const [{ value, error, isOld }, list] = [state.findings, part("finding-list")];
  otherMaps(value?.findings ?? []);
  const unread = [...(state.shard.value?.errors ?? []), ...(value?.errors ?? [])];
  const findings = value?.findings.filter((finding) => isHere(finding) || finding.key === state.finding);
  const count = findings && !isOld ? String(findings.filter((it) => fails(it) && isHere(it)).length) : error ? "" : "…";
  part("findings-count").textContent = count + (error || unread.length > 0 ? "!" : "");
  const troubles = [...unread.map((it) => `not audited: ${it}`), ...(error ? [error] : [])];
  fill(part("finding-errors"), ...troubles.map((it) => make("p", "note bad", capitalised(it))));
  if (!findings) return fill(list);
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
  const clean = troubles.length > 0 ? "The rest has no findings" : "The audit finds nothing on this map";
  const nothing = offered.length > 0 ? "No finding passes these filters." : `${clean}${others}.`;
  fill(
    list,
    make("ul", "", ...passing.slice(0, shown).map(entry)),
    passing.length === 0 && make("p", "note", nothing),
    passing.length > shown && make("p", "note", button(showMore, `Show more of the other ${passing.length - shown}`)),
  );
}

export function startFindings() {
  keepAsking(
    // Unless the list is open, the audit waits its turn behind the regions.
    () => {
      const isDue = state.tab === "findings" || state.regions.value || state.regions.error || state.findings.value;
      return state.hasPicture && isDue ? about("findings", { reading: state.news?.reading }) : null;
    },
    (findings) => update({ findings }),
    () => state.shard.value?.source,
    showProgress,
  );
  keepAsking(
    () => {
      const isListed = state.findings.value?.findings.some(({ key }) => key === state.finding);
      return isListed ? about("finding", { key: state.finding, reading: state.news?.reading }) : null;
    },
    (findingShape) => update({ findingShape }),
  );
  for (const filter of [text, kind, all]) filter.addEventListener("input", show);
  watch(() => [state.findings, state.finding, state.findingShape, state.shard, state.map], show);
  watch(() => [state.findingShape], frame);
  watch(
    () => [state.findings],
    () => showProgress(state.findings.isOld && !state.findings.error ? "Auditing the shard…" : ""),
  );
}
