// Follows the server: its news, the shard, the chosen map, and the mover's regions.

import { about, address, ask, keepAsking } from "./api.js";
import { facet, state, update, watch } from "./state.js";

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
}
