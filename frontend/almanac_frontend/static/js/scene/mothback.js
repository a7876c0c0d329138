import { byId } from "../dom.js";
import { outcome } from "../standing.js";
import { isSearching } from "../turns.js";

function moodOf({ reachable, status, listening, live, card }) {
  if (!reachable || status?.models.embed.state === "loading") return "asleep";
  if (listening) return "listening";
  if (live?.trouble || live?.silence === "stall") return "puzzled";
  if (isSearching(live)) return "reading";
  if (card?.kind === "find_whitespace") return "delighted";
  return { echo: "dry", unwritten: "delighted", unclear: "puzzled" }[outcome(card?.data)] ?? "calm";
}

export async function mountMothback({ store }) {
  const perch = byId("mothback");
  store.watch(["reachable", "status", "listening", "live", "card"], (state) => {
    perch.dataset.mood = moodOf(state);
    perch.classList.toggle("writing", Boolean(state.live?.card && !state.live.trouble));
  });
  // She is drawn into the document, not shown as an image, so that the stylesheet can move her.
  const drawing = await (await fetch("/static/art/mothback.svg")).text();
  perch.append(new DOMParser().parseFromString(drawing, "image/svg+xml").documentElement);
}
