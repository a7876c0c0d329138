const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The dots that pass the filters. `found` holds the pages that a search by meaning added. */
export function filterDots(dots, { query, track, goal, found }) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const named = (dot) =>
    words.every((word) => fold(dot.title).includes(word) || word === String(dot.page));
  return dots.filter(
    (dot) =>
      (!track || dot.track === track) &&
      (!goal || dot.goals.includes(goal)) &&
      (found.has(dot.page) || named(dot)),
  );
}

/** Of several fields searched together, the first is the one that is mapped. */
export const isOnMap = (atlas, check) =>
  Boolean(check?.spot) && check.field.split(",")[0] === atlas?.field;

/** The dots of the pages that a check cites, each marked if it is an echo. */
export function neighbours(atlas, check) {
  return [...(check?.echoes ?? []), ...(check?.near ?? [])].flatMap((match) => {
    const dot = match.field === atlas.field && atlas.dots.find(({ page }) => page === match.page);
    return dot ? { ...dot, echo: check.echoes.includes(match) } : [];
  });
}
