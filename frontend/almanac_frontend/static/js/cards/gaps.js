import { button, el, icon } from "../dom.js";
import { citations } from "./citation.js";
import { leafWith } from "./marks.js";

export const gapEntry = (gap, app) => [
  el("h3.gap-title", {}, icon("star"), gap.title),
  el("p", {}, gap.pitch),
  el("p.aside", {}, gap.why),
  el(
    "p.entry-foot",
    {},
    el("span", {}, gap.near.length > 0 && ["Nearest: ", citations(gap.near.slice(0, 3), app)]),
    button("Ink this one", () => app.turns.act("research", { idea: gap.pitch }, gap.pitch)),
  ),
];

export const gapsCard = ({ gaps, for_idea: forIdea }, app) =>
  el(
    "div.gaps",
    {},
    leafWith(
      "Written bolder",
      "Never inked",
      forIdea && el("p.pitch", { title: forIdea }, `Growing from “${forIdea}”`),
      gaps.length
        ? el(
            "ol.entries",
            {},
            gaps.map((gap, at) => el("li", { "--order": at }, gapEntry(gap, app))),
          )
        : el("p", {}, "I found no gap that I would vouch for."),
    ),
  );
