// The right-hand page: the latest card or, before there is one, the frontispiece.

import { renderCard } from "../cards/cards.js";
import { gapsCard } from "../cards/gaps.js";
import { nearestCard } from "../cards/projects.js";
import { byId, el, fill, icon } from "../dom.js";
import { asItStands } from "../standing.js";
import { isSearching } from "../turns.js";
import { glyph } from "../wood/glyph.js";

function frontispiece({ store }) {
  const { atlas } = store.state;
  const outcome = (kind, emblem, name, meaning) =>
    el(`div.${kind}`, {}, el("dt", {}, icon(emblem), name), el("dd", {}, meaning));
  return el(
    "div.frontispiece",
    {},
    el("p.running-head", {}, "The field so far"),
    atlas
      ? el(
          "button.plate",
          { onclick: () => store.set({ view: "wood" }) },
          glyph(atlas, null, 440, 400),
          el("span", {}, "Each tree is a project. Walk the Wood »"),
        )
      : el("p.plate", {}, el("span.waiting", {}, "The Wood is being drawn")),
    el(
      "dl.outcomes",
      {},
      outcome("echo", "drop", "Echo", "It has been built. The ink bleeds, and I cite the pages."),
      outcome("unwritten", "leaf", "Unwritten", "No page does it. The ink turns to gold."),
    ),
  );
}

export function mountLeaf(app) {
  const leaf = byId("leaf");
  let drawn = {};
  app.store.watch(["card", "atlas", "conversation", "live"], (state) => {
    const nearest = (isSearching(state.live) && state.live.nearest) || null;
    const gaps = (isSearching(state.live) && state.live.gaps) || null;
    // The last idea's verdict must not be taken for the answer to this one.
    leaf.classList.toggle("stale", isSearching(state.live) && !nearest && !gaps);
    const card = asItStands(state.card, state);
    const says = JSON.stringify([card, state.conversation?.claims ?? []]);
    const shown = { nearest, gaps, card: state.card, atlas: state.atlas, says };
    if (Object.keys(shown).every((key) => shown[key] === drawn[key])) return;
    const fresh = Boolean(card?.fresh) && shown.card !== drawn.card;
    drawn = shown;

    if (leaf.contains(document.activeElement)) leaf.focus({ preventScroll: true });
    if (nearest) fill(leaf, nearestCard(nearest, app));
    else if (gaps) fill(leaf, gapsCard({ gaps }, app));
    else fill(leaf, card ? renderCard(card, app) : frontispiece(app));
    leaf.classList.toggle("fresh", fresh);
    leaf.scrollTop = 0;
    if (fresh) byId("crier").textContent = leaf.querySelector("h2").textContent;
  });
  // Showing a hidden page again would replay its animations.
  app.store.watch(["view"], () => leaf.classList.remove("fresh"));
}
