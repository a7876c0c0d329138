import { bullets, el, section } from "../dom.js";
import { count } from "../words.js";
import { citation, citations } from "./citation.js";
import { leafWith } from "./marks.js";

export const goalNeeds = (goals) =>
  goals.map(({ name, requires }) => [el("h4", {}, name), bullets(requires)]);

const step = ({ title, detail, hours }) =>
  el("li", {}, el("strong", {}, title), el("span.figure", {}, `${hours} h`), el("p", {}, detail));

const checklist = (items) =>
  el(
    "div",
    {},
    items.map((item) => el("label.choice", {}, el("input", { type: "checkbox" }), item)),
  );

export const planCard = (plan, app) =>
  leafWith(
    `A plan for ${count(plan.hours, "hour")}`,
    plan.title,
    plan.flow.length > 0 &&
      el(
        "ol.flow",
        {},
        plan.flow.map((stage) => el("li", {}, stage)),
      ),
    plan.warnings.map((warning) => el("p.trouble", {}, warning)),
    el("p.risk", {}, el("strong", {}, "The riskiest thing. "), plan.risk),
    el("ol.steps", {}, plan.steps.map(step)),
    section("If time runs short, cut", plan.cuts),
    section(
      "Models that similar pages use",
      plan.models.map(({ model, pages }) => [
        el("strong", {}, model),
        ", on ",
        citations(pages, app),
      ]),
    ),
    section(
      "How to differ",
      plan.differences.map(({ page, advice }) => [
        citation(page, app, `p. ${page.page}`),
        " ",
        advice,
      ]),
    ),
    section("What your goals require", plan.goals, goalNeeds),
    section("Before you submit", plan.checklist, checklist),
  );
