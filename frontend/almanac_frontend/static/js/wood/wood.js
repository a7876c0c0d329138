// The Wood's spread: filters, the map or the list, and a card for what was picked.

import { gapEntry } from "../cards/gaps.js";
import { verdictMark } from "../cards/marks.js";
import { projectFacts } from "../cards/projects.js";
import { byId, el, fill, icon } from "../dom.js";
import { activeIdea } from "../session.js";
import { count } from "../words.js";
import { filterDots, isOnMap, neighbours } from "./filter.js";
import { woodList } from "./list.js";
import { createMap } from "./map.js";

const TYPING_PAUSE_MS = 400;

const legend = (check) => [
  el(
    "ul.legend",
    {},
    el("li", {}, icon("tree"), "A project. Like ones stand together."),
    el("li", {}, icon("star"), "A gap that no page covers."),
    el(
      "li",
      {},
      icon("pin"),
      check ? "Your idea, with trails to its nearest pages." : "Ink an idea, and it lands here.",
    ),
  ),
  check && el("p.asked", {}, check.idea),
  check && el("p", {}, verdictMark(check)),
  el(
    "p.aside",
    {},
    "Drag to wander, and scroll or pinch to look closer. Blank pages grow no tree.",
  ),
];

export function mountWood(app) {
  const { store, api, attempt } = app;
  const [form, card, asList] = [byId("wood-filters"), byId("wood-card"), byId("wood-as-list")];
  const map = createMap(pick);
  let [atlas, scene, typing] = [];
  let found = new Set();

  function pick(thing) {
    scene = { ...scene, picked: thing };
    map.show(scene);
    if (!thing) return fill(card, legend(scene.check));
    if (thing.pitch) fill(card, gapEntry(thing, app));
    else attempt(() => showProject(thing));
    card.scrollIntoView({ block: "nearest" });
  }

  async function showProject(dot) {
    const cluster = atlas.clusters.find(({ id }) => id === dot.cluster);
    const heading = [
      el("p.running-head", {}, `Page ${dot.page} · ${cluster?.name}`),
      el("h3.project", {}, dot.title),
    ];
    fill(card, heading);
    const page = await api.project({ page: dot.page, field: atlas.field });
    if (scene.picked === dot) fill(card, heading, projectFacts(page, app));
  }

  function pickFromList(thing) {
    pick(thing);
    map.reveal(thing.spot);
    card.focus();
  }

  function draw() {
    if (!atlas) return;
    const { pinned, conversation } = store.state;
    const idea = pinned ?? activeIdea(conversation)?.check;
    const check = isOnMap(atlas, idea) ? idea : null;
    const dots = filterDots(atlas.dots, { ...Object.fromEntries(new FormData(form)), found });
    const filtered = dots.length < atlas.dots.length;
    const gaps = filtered ? [] : atlas.gaps.filter((gap) => gap.spot);
    scene = { dots, gaps, check, near: neighbours(atlas, check) };
    pick(null);
    fill(byId("wood-list"), woodList(atlas, scene, pickFromList));
    const all = count(atlas.dots.length, "tree");
    byId("wood-count").textContent = filtered
      ? `${dots.length} of ${all}`
      : `${all}, ${count(gaps.length, "gap")}`;
  }

  async function searchByMeaning() {
    const query = form.query.value.trim();
    if (!query) return;
    const { matches } = await api.search(query);
    if (query !== form.query.value.trim()) return;
    found = new Set(neighbours(atlas, { echoes: [], near: matches }).map((dot) => dot.page));
    draw();
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === form.query) {
      found = new Set();
      clearTimeout(typing);
      typing = setTimeout(attempt, TYPING_PAUSE_MS, searchByMeaning);
    }
    draw();
  });
  asList.addEventListener("click", () => {
    const listed = byId("wood-list").hidden;
    byId("wood-list").hidden = !listed;
    byId("wood-chart").hidden = listed;
    asList.setAttribute("aria-pressed", listed);
  });

  store.watch(["pack"], ({ pack }) => {
    for (const [name, prizes = []] of [
      ["track", pack?.tracks],
      ["goal", pack?.goals],
    ]) {
      const options = prizes.map((prize) => new Option(prize.name, prize.id));
      fill(form[name], new Option(`Any ${name}`, ""), options).hidden = !prizes.length;
    }
  });
  store.watch(["view", "atlas", "conversation"], (state) => {
    if (state.view !== "wood") return store.set({ pinned: null });
    if (state.atlas !== atlas && state.atlas) {
      atlas = state.atlas;
      found = new Set();
      map.load(atlas);
    }
    draw();
    if (scene?.check) map.reveal(scene.check.spot);
  });
}
