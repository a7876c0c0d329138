/** The page's shared state. Values are replaced, never changed in place. */
export function createStore(initial) {
  const state = { ...initial };
  const watchers = [];
  return {
    state,
    set(changes) {
      const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
      Object.assign(state, changes);
      for (const { keys, react } of watchers) {
        if (keys.some((key) => changed.includes(key))) react(state);
      }
    },
    /** Calls `react` now, and whenever one of `keys` changes. */
    watch(keys, react) {
      watchers.push({ keys, react });
      react(state);
    },
  };
}
