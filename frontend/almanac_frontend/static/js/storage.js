// What the browser keeps. Another site's iframe may be denied localStorage, so the tab's history
// entry stands in: it outlives a reload, and unlike the address it cannot be shared by mistake.

const PREFIX = "almanac.v1.";

export function keep(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    try {
      history.replaceState({ ...history.state, [PREFIX + name]: value }, "");
    } catch {
      // Both are full or refused. The page works on, until it is closed.
    }
  }
}

export function kept(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? inHistory(name);
  } catch {
    return inHistory(name);
  }
}

export function discard(name) {
  if (inHistory(name)) history.replaceState({ ...history.state, [PREFIX + name]: null }, "");
  keep(name, null);
}

const inHistory = (name) => history.state?.[PREFIX + name] ?? null;
