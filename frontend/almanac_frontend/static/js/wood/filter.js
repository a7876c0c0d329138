const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const dotOf = (atlas, match) =>
  atlas.dots.find(({ field, page }) => page === match.page && field === match.field);

/** The dots that pass the filters. With a query: those that it names, then `found` in its order. */
export function filterDots(atlas, { query, track, goal, found }) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const named = (dot) =>
    words.every((word) => fold(dot.title).includes(word) || word === String(dot.page));
  const byMeaning = found.flatMap((match) => dotOf(atlas, match) ?? []);
  return [...new Set([...atlas.dots.filter(named), ...byMeaning])].filter(
    (dot) => (!track || dot.tracks.includes(track)) && (!goal || dot.goals.includes(goal)),
  );
}

export const isOnMap = (atlas, check) => Boolean(check?.spot) && check.field === atlas?.field;

/** The dots of the pages that a check cites, each marked if it is an echo. */
export function neighbours(atlas, check) {
  return [...(check?.echoes ?? []), ...(check?.near ?? [])].flatMap((match) => {
    const dot = dotOf(atlas, match);
    return dot ? { ...dot, echo: check.echoes.includes(match) } : [];
  });
}
