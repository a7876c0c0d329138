// The line that says what is being waited for, or what went wrong. Each page has a `#status`.

import { Trouble } from "./api.js";
import { byId, el, fill } from "./dom.js";

// A message stays until the visitor's next move.
addEventListener("pointerdown", () => byId("status").querySelector("p:not(.working)")?.remove(), true);

export const tell = (text) => fill(byId("status"), text && el("p", {}, text));

export function progress({ text, done, total }) {
  const bar = el("progress", { "aria-label": text, ...(total && { value: done, max: total }) });
  fill(byId("status"), el("p.working", {}, `${text}…`, bar));
}

/** Runs what the visitor asked for. Resolves to whether it was finished. */
export async function attempt(text, task) {
  if (text) progress({ text });
  try {
    await task();
    return true;
  } catch (error) {
    if (error.name === "AbortError") return false;
    fill(byId("status"), el("p.trouble", {}, error.message));
    if (!(error instanceof Trouble)) throw error;
    return false;
  } finally {
    if (text) byId("status").querySelector(".working")?.remove();
  }
}
