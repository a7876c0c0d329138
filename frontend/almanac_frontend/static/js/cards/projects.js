import { button, el, link } from "../dom.js";
import { count, day, origin, percent, prizeName } from "../words.js";
import { contents } from "./citation.js";
import { beingBuilt } from "./claims.js";
import { leafWith } from "./marks.js";

export function projectFacts(page, { store }) {
  const name = (id) => prizeName(store.state.pack, id);
  const facts = {
    Entered: (page.tracks ?? []).map(name).join(", "),
    "Reads like": page.track_inferred && `${name(page.track)} (inferred, not entered)`,
    Goals: page.goals.map(name).join(", "),
    Models: page.models.join(", "),
    Likes: page.likes,
    Begun: page.created_at && day(page.created_at),
    Winner: page.winner && "Yes",
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return [
    page.summary && el("p", {}, el("em", {}, page.summary)),
    page.description && el("p.description", {}, page.description),
    page.blank && el("p.aside", {}, "This page says too little to be cited."),
    el(
      "dl.facts",
      {},
      known.map(([fact, value]) => [el("dt", {}, fact), el("dd", {}, value)]),
    ),
    page.url && el("p", {}, link(page.url, "Visit the project")),
  ];
}

export const projectCard = ({ project, idea, overlap }, app) =>
  leafWith(
    `Page ${project.page}${origin(project, app.store.state.field)}`,
    project.title,
    overlap != null && el("p.lede", {}, `${percent(overlap)} overlap with “${idea}”`),
    projectFacts(project, app),
  );

export function searchCard({ query, matches, on_topic: onTopic, searched, claims }, app) {
  const found = matches.slice(0, onTopic ?? matches.length);
  return leafWith(
    `${count(searched, "page")} searched`,
    `“${query}”`,
    beingBuilt(claims),
    found.length
      ? contents(found, app, { note: (match) => el("q", {}, match.evidence) })
      : el("p", {}, "No page is about that."),
  );
}

/** What is shown while the verdict is on its way. */
export const nearestCard = ({ pages, searched }, app) =>
  leafWith(
    `${count(searched, "page")} searched`,
    "These come nearest",
    contents(pages, app),
    el("p.progress", {}, el("span.waiting", {}, "Reading them beside your idea")),
  );

export function listCard({ pages, total, offset, track, sort }, app) {
  const end = offset + pages.length;
  const next = () => app.turns.act("list_projects", { track, sort, offset: end }, "Turn the page");
  return leafWith(
    pages.length ? `${offset + 1} to ${end} of ${count(total, "page")}, by ${sort}` : "No pages",
    track ? prizeName(app.store.state.pack, track) : "The pages",
    contents(pages, app, { note: (page) => el("q", {}, page.summary || page.description) }),
    end < total && el("p.actions", {}, button("Turn the page", next)),
  );
}
