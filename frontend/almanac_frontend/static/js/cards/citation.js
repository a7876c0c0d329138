// A page number that opens a slip, on hover, focus or tap, with the page's title, words and link.

import { el, fill, link } from "../dom.js";
import { origin, percent } from "../words.js";

const MARGIN = 10;

function place(slip, anchor) {
  const from = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = slip;
  const fitsBelow = from.bottom + height + MARGIN < innerHeight;
  slip.style.left = `${Math.max(MARGIN, Math.min(from.left - width / 4, innerWidth - width - MARGIN))}px`;
  slip.style.top = `${fitsBelow ? from.bottom : Math.max(MARGIN, from.top - height)}px`;
}

export function citation(page, app, label) {
  const where = `${page.page}${origin(page, app.store.state.field)}`;
  const passage = el("q", {}, page.evidence ?? page.summary);
  const slip = el(
    "span.slip.cited",
    { popover: "auto" },
    el("span.running-head", {}, `Page ${where}`),
    el("strong", {}, page.title),
    passage,
    el(
      "span.entry-foot",
      {},
      page.overlap !== undefined && el("span", {}, `${percent(page.overlap)} overlap`),
      page.url && link(page.url, "Visit the project"),
    ),
  );
  const words = label ?? `page ${where}`;
  const number = el("button.folio", { type: "button", "aria-expanded": "false" }, words);
  const whole = el("span.citation", {}, number, slip);

  async function open() {
    if (slip.matches(":popover-open")) return;
    slip.showPopover();
    place(slip, number);
    if (passage.textContent) return;
    const found = await app.api.project(page).catch(() => null);
    fill(passage, found?.summary || found?.description);
    place(slip, number);
  }
  const close = () => slip.matches(":popover-open") && slip.hidePopover();

  slip.addEventListener("toggle", ({ newState }) =>
    number.setAttribute("aria-expanded", newState === "open"),
  );
  number.addEventListener("click", open);
  // Closing hands the focus back to the number, which must not open the slip again.
  number.addEventListener("focus", ({ relatedTarget }) => slip.contains(relatedTarget) || open());
  whole.addEventListener("pointerenter", ({ pointerType }) => pointerType === "mouse" && open());
  whole.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && close());
  whole.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !whole.contains(relatedTarget)) close();
  });
  return whole;
}

/** "page 4, page 7 and page 9" */
export const citations = (pages, app) =>
  pages.map((page, at) => [
    at > 0 && (at === pages.length - 1 ? " and " : ", "),
    citation(page, app),
  ]);

/** Pages as a table of contents. `note` adds a line under an entry. */
export const contents = (pages, app, { figure = () => null, note = () => null } = {}) =>
  el(
    "ol.contents",
    {},
    pages.map((page, at) =>
      el(
        "li",
        {},
        citation(page, app, `p. ${page.page}`),
        el("span.leader", {}, link(page.url, page.title + origin(page, app.store.state.field))),
        el("span.figure", {}, figure(page)),
        note(page, at),
      ),
    ),
  );
