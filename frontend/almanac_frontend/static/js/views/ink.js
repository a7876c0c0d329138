import { el, motionAllowed } from "../dom.js";

const WORD_MS = 45;
// However much text arrives at once, the pen is never further behind than this.
const MAX_LAG_MS = 1_500;

/** A paragraph into which text soaks word by word, as it arrives. */
export function createInk() {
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
