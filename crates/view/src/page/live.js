// Follows the server, and says how things stand: loading, failed, stopped, or a save that cannot be shown.

import { about, aboutShard, address, ask, keepAsking } from "./api.js";
import { capitalised, fill, make, part } from "./dom.js";
import { facet, mapAt, state, update, watch } from "./state.js";

const RETRY_MS = 1500;

/** The server holds each request until it has news. A hidden page asks nothing, since a browser has few connections. */
async function listen() {
  let asking = new AbortController();
  document.addEventListener("visibilitychange", () => asking.abort());
  for (;;) {
    if (document.hidden && state.news) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    }
    asking = new AbortController();
    try {
      const known = state.news && !state.isStopped ? { known: state.news.version } : {};
      const news = await (await ask(address("news", known), asking.signal)).json();
      if (news.version !== state.news?.version || state.isStopped) update({ news, isStopped: false });
    } catch {
      if (asking.signal.aborted) continue;
      update({ isStopped: true });
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}

export function startLive() {
  listen();
  keepAsking(
    () => aboutShard("shard", {}),
    (shard) => update({ shard }),
    () => "the shard",
  );
  watch(
    () => [state.shard, state.map],
    () => state.map === null && update({ map: state.shard.value?.maps.find((map) => map.isOpen)?.index ?? null }),
  );
  keepAsking(
    () => (state.map === null ? null : aboutShard("map", { map: state.map })),
    (answer) => {
      const [old, { value }] = [facet(), answer];
      const isKnown = value ? value.edition === old?.edition && value.source === old?.source : !answer.error;
      if (!old || !isKnown) update({ facet: answer, hasPicture: false, marked: null });
    },
    () => `${state.map} ${state.source}`,
  );
  keepAsking(
    () => (state.hasPicture ? about("regions", { mover: state.mover }) : null),
    (regions) => update({ regions }),
  );
  watch(() => [state.news, state.isStopped, state.shard], showStanding);
  watch(() => [state.facet, state.shard, state.map, state.isStopped], showCurtain);
  watch(() => [facet(), state.shard], showWarnings);
}

const TOAST_MS = 4000;
let timer = 0;

/** Shows a line for a few seconds. @param {string} text */
export function toast(text) {
  Object.assign(part("toast"), { textContent: text, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => Object.assign(part("toast"), { hidden: true }), TOAST_MS);
}

function showStanding() {
  const { news, isStopped } = state;
  const problems = news?.activity === "watching" ? [...news.problems, ...(state.shard.value?.problems ?? [])] : [];
  const errors = state.shard.value?.errors ?? [];
  const trouble = problems.length > 0 ? "problem" : errors.length > 0 ? "incomplete" : null;
  const standing = isStopped ? "stopped" : (trouble ?? news?.activity ?? "connecting");
  const [label, meaning] = {
    connecting: ["Connecting", ""],
    watching: ["Watching", "The map follows each save"],
    waiting: ["Saving…", "Files are being written; waiting until they are quiet"],
    reading: ["Reading…", "Reading the files again"],
    problem: ["Out of date", "The last save cannot be shown"],
    incomplete: ["Incomplete", "Some of the shard's files cannot be read; Findings says which"],
    stopped: ["Stopped", "The server does not answer"],
  }[standing];
  Object.assign(part("live"), { textContent: label, title: meaning }).dataset.state = standing;

  const [title, ...lines] = isStopped
    ? ["The server has stopped.", "Run swb view again on the same port, and this page carries on by itself."]
    : ["The last save cannot be read, so this is the last good state.", ...new Set(problems)];
  part("banner").hidden = lines.length === 0;
  fill(part("banner"), make("b", "", title), ...lines.map((line) => make("p", "", line)));
}

function showCurtain() {
  const error = state.facet.error ?? state.shard.error;
  const name = mapAt(state.map)?.name ?? "the map";
  const curtain = Object.assign(part("curtain"), { hidden: facet() !== undefined, className: error ? "failed" : "" });
  const text = error ? `${capitalised(name)} cannot be shown: ${error}` : `Reading ${name}…`;
  fill(curtain, make("p", "", state.isStopped ? "Nothing can be shown without the server." : text));
}

function showWarnings() {
  const warnings = [...(state.shard.value?.warnings ?? []), ...(facet()?.warnings ?? [])];
  part("warnings").hidden = warnings.length === 0;
  part("warnings-count").textContent = String(warnings.length);
  fill(part("warning-list"), ...warnings.map((warning) => make("li", "", warning)));
}
