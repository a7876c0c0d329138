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

/** The dots of the pages that a check cites, each marked if it is an echo. */
export function neighbours(atlas, check) {
  const field = atlas.field.split(",")[0];
  return [...(check?.echoes ?? []), ...(check?.near ?? [])].flatMap((match) => {
    const dot = match.field === field && atlas.dots.find(({ page }) => page === match.page);
    return dot ? { ...dot, echo: check.echoes.includes(match) } : [];
  });
}
