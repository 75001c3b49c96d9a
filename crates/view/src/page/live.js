// Follows the server, and says how things stand: loading, failed, stopped, or a save that cannot be shown.

import { about, address, ask, keepAsking } from "./api.js";
import { capitalised, fill, make, part } from "./dom.js";
import { facet, mapName, state, update, watch } from "./state.js";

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
    () => state.news && address("shard", { reading: state.news.reading }),
    (shard) => update({ shard: { ...state.shard, error: undefined, ...shard } }),
    { keepsLast: true },
  );
  watch(
    () => [state.shard, state.map],
    () => state.map === null && state.shard.value && update({ map: state.shard.value.maps[0]?.index ?? null }),
  );
  keepAsking(
    () => (state.news && state.map !== null ? address("map", { map: state.map, reading: state.news.reading }) : null),
    (answer) => {
      const old = facet();
      if (old && (answer.error || answer.value?.edition === old.edition)) return;
      update({ facet: answer, hasPicture: false, marked: null });
    },
    { keepsLast: true },
  );
  keepAsking(
    () => (state.hasPicture ? about("regions", { mover: state.mover }) : null),
    (regions) => update({ regions }),
  );
  watch(() => [state.news, state.isStopped], showStanding);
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
  const problems = news?.activity === "watching" ? news.problems : [];
  const standing = isStopped ? "stopped" : problems.length ? "problem" : (news?.activity ?? "connecting");
  const [label, meaning] = {
    connecting: ["Connecting", ""],
    watching: ["Live", "The map follows its files as they are saved"],
    waiting: ["Saving…", "Files are being written; waiting until they are quiet"],
    reading: ["Reading…", "Reading the files again"],
    problem: ["Out of date", "The last save cannot be shown"],
    stopped: ["Stopped", "The server does not answer"],
  }[standing];
  Object.assign(part("live"), { textContent: label, title: meaning }).dataset.state = standing;

  const [title, ...lines] = isStopped
    ? ["The server has stopped.", "Run swb view again on the same port, and this page carries on by itself."]
    : ["The last save cannot be read, so this is the last good state.", ...problems];
  part("banner").hidden = lines.length === 0;
  fill(part("banner"), make("b", "", title), ...lines.map((line) => make("p", "", line)));
}

function showCurtain() {
  const error = state.facet.error ?? state.shard.error;
  const name = mapName(state.map) ?? "the map";
  const curtain = Object.assign(part("curtain"), { hidden: facet() !== undefined, className: error ? "failed" : "" });
  const text = error ? `${capitalised(name)} cannot be shown: ${error}` : `Reading ${name}…`;
  fill(curtain, make("p", "", state.isStopped ? "Nothing can be shown without the server." : text));
}

function showWarnings() {
  const warnings = [...(state.shard.value?.warnings ?? []), ...(facet()?.warnings ?? [])];
  const [box, title] = [part("warnings"), `▲ Warnings about the files (${warnings.length})`];
  box.hidden = warnings.length === 0;
  fill(box, make("summary", "", title), make("ul", "", ...warnings.map((warning) => make("li", "", warning))));
}
