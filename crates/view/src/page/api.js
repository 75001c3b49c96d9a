// Asks the server.

import { facet, state, watch } from "./state.js";

/** @import { Answer } from "./types.js" */

const ASK_AGAIN = 202;

/** @param {string} name @param {Record<string, unknown>} values */
export function address(name, values) {
  const given = Object.entries(values).filter(([, value]) => value !== null);
  return `api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * The address of a question about the chosen map, if that has been read. The server passes over the edition, which is
 * there so that the address changes with every save.
 * @param {string} name @param {Record<string, unknown>} values
 */
export function about(name, values) {
  const map = facet();
  return map ? address(name, { map: map.index, source: map.source, edition: map.edition, ...values }) : null;
}

/** The same for a question about the whole shard. @param {string} name @param {Record<string, unknown>} values */
export function aboutShard(name, values) {
  return state.news && address(name, { source: state.source, reading: state.news.reading, ...values });
}

/**
 * Waits for slow work, and fails with the server's own words.
 * @param {string} url @param {AbortSignal} [signal] @param {(progress: string) => void} [onWait]
 */
export async function ask(url, signal, onWait) {
  for (;;) {
    const response = await fetch(url, { signal }).catch(() => Promise.reject(new Error("the server does not answer")));
    if (!response.ok) throw new Error(await response.text());
    if (response.status !== ASK_AGAIN) return response;
    const progress = await response.text();
    if (progress) onWait?.(progress);
  }
}

/** @param {unknown} error */
export const wording = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Keeps an answer up to date with its question. A question that failed is asked again when the server is back, or has
 * read the files again.
 * @param {() => string | null} question Its address, or null if there is nothing to ask.
 * @param {(answer: Answer<any>) => void} take
 * @param {() => unknown} [subject] While this is the same, the last value stays until the next has come.
 * @param {(progress: string) => void} [onWait] Is told how far slow work has come.
 */
export function keepAsking(question, take, subject, onWait) {
  let [asking, asked, hasFailed] = [new AbortController(), /** @type {string | null} */ (null), false];
  /** @type {{ value?: unknown, subject?: unknown }} */
  let last = {};
  watch(
    () => [question(), state.isStopped, state.news?.reading],
    async () => {
      const url = question();
      if (url === asked && (!hasFailed || state.isStopped)) return;
      asking.abort();
      [asking, asked, hasFailed] = [new AbortController(), url, false];
      const { signal } = asking;
      if (!subject || subject() !== last.subject) last = { subject: subject?.() };
      take({ value: last.value, isOld: true });
      if (!url) return;
      try {
        const value = await (await ask(url, signal, onWait)).json();
        if (signal.aborted) return;
        last.value = value;
        take({ value });
      } catch (error) {
        if (signal.aborted) return;
        hasFailed = true;
        take({ value: last.value, isOld: true, error: wording(error) });
      }
    },
  );
}
