// The left-hand page: what was asked, and what Mothback wrote back.

import { cardLabel } from "../cards/cards.js";
import { button, byId, el, fill, motionAllowed } from "../dom.js";
import { count, spaced, uncorrected } from "../words.js";
import { marginNote } from "./margin.js";

const WORD_MS = 45;
// However much text arrives at once, the pen is never further behind than this.
const MAX_LAG_MS = 1_500;
const WAITING = {
  begin: "Mothback is turning the pages",
  pause: "The page is choosing its words",
  stall: "This is taking longer than it should",
};

/** A paragraph into which text soaks word by word, as it arrives. */
function createInk() {
  const node = el("p.reply");
  let busyUntil = 0;
  function write(reply) {
    for (const word of reply.slice(node.textContent.length).match(/\s*\S+|\s+/g) ?? []) {
      const span = node.appendChild(el("span", {}, word));
      if (!motionAllowed()) continue;
      const delay = Math.min(Math.max(0, busyUntil - performance.now()), MAX_LAG_MS);
      busyUntil = performance.now() + delay + WORD_MS;
      const wet = { opacity: 1, color: "#9a5a12", offset: 0.3 };
      span.animate([{ opacity: 0, offset: 0 }, wet], { duration: 700, delay, fill: "backwards" });
    }
  }
  return { node, write };
}

function traceOf({ trace }) {
  const rows = {
    tool: trace.tool ?? "none",
    arguments: JSON.stringify(trace.args),
    "routed by": trace.routed_by,
    rung: trace.rung,
    voice: trace.voice,
    withheld: trace.dropped.join("; "),
    timings: Object.entries(trace.timings_ms)
      .map(([stage, ms]) => `${spaced(stage)} ${Math.round(ms)} ms`)
      .join(", "),
  };
  const shown = Object.entries(rows).filter(([, value]) => value);
  return el(
    "details.trace",
    {},
    el("summary", {}, "Trace"),
    el(
      "dl",
      {},
      shown.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
    ),
  );
}

export function mountDialogue({ store, turns }) {
  const [page, list] = [byId("dialogue"), byId("turns")];
  let following = true;
  let saved = new Map();
  let writing = null;

  // Opening a trace is reading too.
  list.addEventListener("click", ({ target }) => {
    if (target.closest("summary") && !list.lastChild.contains(target)) following = false;
  });

  const notices = (texts) => texts.map((text) => el("p.notice", {}, text));

  function savedEntry(turn, reply) {
    const undo = () =>
      turns.run({ message: turn.corrections.reduce(uncorrected, turn.message), verbatim: true });
    const turnTo = () => {
      store.set({ card: { ...turn.card } });
      byId("leaf").focus();
    };
    return el(
      "li.turn",
      {},
      el("p.asked", {}, turn.message),
      turn.corrections.map((correction) => marginNote(correction, undo)),
      reply,
      notices(turn.notices),
      el(
        "div.turn-foot",
        {},
        turn.card && button(cardLabel(turn.card), turnTo, "quiet"),
        turn.stopped && el("span", {}, "Stopped"),
        turn.imported ? el("span", {}, "From a saved copy") : traceOf(turn),
      ),
    );
  }

  function showSaved(conversation) {
    const all = conversation?.turns ?? [];
    const entry = (turn) => {
      // The last reply keeps its own paragraph, so that ink which is still wet dries in peace.
      const wet = turn === all.at(-1) && writing?.ink.node.textContent === turn.reply;
      return savedEntry(turn, wet ? writing.ink.node : el("p.reply", {}, turn.reply));
    };
    const grew = all.length > 0 && !saved.has(all.at(-1).id);
    saved = new Map(all.map((turn) => [turn.id, saved.get(turn.id) ?? entry(turn)]));
    const entries = new Set(saved.values());
    for (const child of [...list.children]) if (!entries.has(child)) child.remove();
    [...entries].forEach(
      (node, at) => node.isConnected || list.insertBefore(node, list.children[at]),
    );
    if (writing) byId("crier").textContent = writing.ink.node.textContent;
    else if (grew) list.lastChild.scrollIntoView();
    writing = null;
  }

  function progress({ request, label, card, reply, silence, trouble }) {
    const retry = button("Try again", () => turns.run(request, label), "quiet");
    if (trouble) {
      const wait = trouble.retryAfter > 0 && ` Give it ${count(trouble.retryAfter, "second")}.`;
      return el("p.trouble", { role: "alert" }, trouble.message, wait, " ", retry);
    }
    const words = WAITING[silence ?? (card || reply ? null : "begin")];
    return el("p.progress", {}, el("span.waiting", {}, words), silence === "stall" && retry);
  }

  function showLive(live) {
    if (writing?.key !== live.key) {
      // A turn that failed gives way to the next. One that was interrupted stays until it is saved.
      (writing?.failed ? writing.entry : writing?.after)?.remove();
      const parts = { margin: el("div"), ink: createInk(), after: el("div") };
      const asked = el("p.asked", {}, live.label);
      const entry = el("li.turn", {}, asked, parts.margin, parts.ink.node, parts.after);
      writing = { key: live.key, entry, ...parts };
      list.append(entry);
      following = true;
      entry.scrollIntoView();
    }
    writing.failed = Boolean(live.trouble);
    fill(
      writing.margin,
      live.corrections.map((correction) => marginNote(correction)),
    );
    writing.ink.write(live.reply);
    fill(writing.after, notices(live.notices), progress(live));
  }

  store.watch(["conversation", "live"], ({ conversation, live }) => {
    byId("ink").classList.toggle("unopened", !live && !conversation?.turns.length);
    if (live) showLive(live);
    else showSaved(conversation);
  });

  // The page follows the pen, unless the builder has scrolled back to read.
  let lastTop = 0;
  page.addEventListener("scroll", () => {
    const atEnd = page.scrollHeight - page.scrollTop - page.clientHeight < 8;
    following = atEnd || (following && page.scrollTop >= lastTop);
    lastTop = page.scrollTop;
  });
  const follow = new ResizeObserver(
    () => following && list.lastChild && page.scrollTo(0, page.scrollHeight),
  );
  follow.observe(list);
  follow.observe(page);
  store.watch(["view"], ({ view }) => view === "ink" && list.lastChild?.scrollIntoView());
}
