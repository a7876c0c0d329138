// The Wood for keyboards and screen readers: the same clusters, gaps and neighbours as the map.

import { button, el } from "../dom.js";
import { count, origin } from "../words.js";

const BATCH = 100;

export const pageRow = (atlas, pick) => (thing) =>
  el(
    "li",
    {},
    button(
      [
        thing.page && el("span.folio", {}, `p. ${thing.page}${origin(thing, atlas.field)} `),
        thing.title,
      ],
      () => pick(thing),
      "title",
    ),
    thing.echo && el("span.mark.echo", {}, " echo"),
  );

export function woodList(atlas, { dots, gaps, claims, near, query }, pick) {
  const row = pageRow(atlas, pick);

  /** Rows are made when the group is opened, a batch at a time, since a field can be huge. */
  function group(name, things, noun, open) {
    if (!things.length) return null;
    const rows = el("ul");
    const more = button("Show more", () => extend()[0].querySelector("button").focus(), "quiet");
    function extend() {
      const added = things.slice(rows.children.length, rows.children.length + BATCH).map(row);
      rows.append(...added);
      more.hidden = rows.children.length === things.length;
      return added;
    }
    return el(
      "details.grove",
      { open, ontoggle: () => rows.children.length || extend() },
      el("summary", {}, name, el("span.figure", {}, ` ${count(things.length, noun)}`)),
      rows,
      more,
    );
  }

  if (query) return group("Found, best first", dots, "page", true);
  const byCluster = Map.groupBy(dots, (dot) => dot.cluster);
  return [
    group("Nearest to your idea", near, "page", true),
    group("Being built now", claims, "claim", false),
    group("Gaps", gaps, "gap", false),
    atlas.clusters.map(({ id, name }) =>
      group(name, byCluster.get(id) ?? [], "page", dots.length <= 30),
    ),
  ];
}
