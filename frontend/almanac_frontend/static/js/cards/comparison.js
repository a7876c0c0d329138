import { el, section } from "../dom.js";
import { SCORES } from "../words.js";
import { leafWith, verdictMark } from "./marks.js";

export function comparisonCard({ ranked, tradeoffs }) {
  const row = (name, cells) => el("tr", {}, el("th", { scope: "row" }, name), cells);

  function scoreRow(name, scoreOf) {
    const scores = ranked.map(({ check }) => (check?.seal ? scoreOf(check) : null));
    const best = Math.max(...scores);
    const leads = (score) => score === best && scores.some((other) => other !== best);
    const cell = (score) =>
      el(
        "td.gauge",
        { "--score": score ?? 0 },
        leads(score)
          ? el("strong", {}, score.toFixed(1), el("small", {}, " best"))
          : (score?.toFixed(1) ?? "–"),
      );
    return row(name, scores.map(cell));
  }

  const table = el(
    "table",
    {},
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("td"),
        ranked.map(({ title }) => el("th", { scope: "col" }, title)),
      ),
    ),
    el(
      "tbody",
      {},
      row(
        "Verdict",
        ranked.map(({ check }) => el("td", {}, verdictMark(check))),
      ),
      Object.entries(SCORES).map(([key, name]) => scoreRow(name, ({ seal }) => seal[key].score)),
    ),
    el(
      "tfoot",
      {},
      scoreRow("The seal", ({ total }) => total),
    ),
  );
  return leafWith(
    "Best first",
    "Side by side",
    el("div.ledger", { tabindex: 0, role: "group", "aria-label": "Scores" }, table),
    section("What you would trade", tradeoffs),
  );
}
