// Watches the server until it is there and its models are ready, and loads the chosen field.

import { keep, kept } from "./storage.js";

const POLL_MS = { waking: 2_000, down: 15_000 };

export const chosenFields = ({ status, field }) =>
  (field ?? "")
    .split(",")
    .flatMap((name) => status?.fields.find((info) => info.name === name) ?? []);

/** The field of an organiser's link. It is read once, so that a builder's own choice lasts. */
function linkedField() {
  const address = new URL(location);
  const field = address.searchParams.get("field");
  address.searchParams.delete("field");
  if (field) history.replaceState(history.state, "", address);
  return field;
}

function nextPoll(state) {
  if (!state.reachable || !chosenFields(state).length) return POLL_MS.waking;
  const states = Object.values(state.status.models).map((model) => model.state);
  if (states.includes("loading")) return POLL_MS.waking;
  return states.includes("down") ? POLL_MS.down : null;
}

/** `onFirstAnswer` is called once the server has been heard from. */
export function watchStatus({ store, api, attempt }, onFirstAnswer) {
  let timer;
  let loaded = "";

  async function poll() {
    try {
      const status = await api.status();
      const first = !store.state.status;
      const wanted = store.state.field ?? linkedField() ?? kept("field");
      const known = chosenFields({ status, field: wanted }).map((info) => info.name);
      store.set({ status, reachable: true, field: known.join(",") || status.default_field });
      if (first) onFirstAnswer();
    } catch {
      // A failure that is not the server's absence, such as a busy moment, is also polled out.
      store.set({ reachable: false });
    }
    schedule();
  }

  function schedule() {
    clearTimeout(timer);
    const wait = nextPoll(store.state);
    if (wait) timer = setTimeout(poll, wait);
  }

  async function loadField() {
    const builds = chosenFields(store.state)
      .map((info) => `${info.name}@${info.build}`)
      .join();
    if (!builds || builds === loaded) return;
    loaded = builds;
    keep("field", store.state.field);
    try {
      const [atlas, pack] = await Promise.all([api.atlas(), api.pack()]);
      if (builds === loaded) store.set({ atlas, pack });
    } catch (error) {
      loaded = "";
      throw error;
    }
  }

  store.watch(["reachable"], ({ reachable }) => reachable || schedule());
  store.watch(["status", "field"], () => attempt(loadField));
  // A field may have been refreshed, or added, while the builder was elsewhere.
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  poll();
}
