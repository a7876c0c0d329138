// While a turn looks for its answer, real pages of the field turn over on the right.

import { byId, el, motionAllowed } from "../dom.js";
import { isSearching } from "../turns.js";

const EVERY_MS = 130;
const AT_LEAST = 4;
// A long wait is the watchdog's to explain, not an endless animation's.
const AT_MOST = 30;

export function mountRiffle({ store }) {
  let riffled = null;

  function turnLeaf(key, turned) {
    const { live, atlas } = store.state;
    const searching = live?.key === key && isSearching(live) && !live.nearest;
    if (turned >= (searching ? AT_MOST : AT_LEAST)) return;
    const dot = atlas.dots[Math.floor(Math.random() * atlas.dots.length)];
    const leaf = el(
      "div",
      {},
      el("p.running-head", {}, `Page ${dot.page}`),
      el("strong", {}, dot.title),
    );
    byId("riffle").prepend(leaf);
    const turning = { transform: ["rotateY(0)", "rotateY(-105deg)"], opacity: [1, 1, 1, 1, 0] };
    leaf.animate(turning, { duration: 460, easing: "ease-in" }).onfinish = () => leaf.remove();
    setTimeout(turnLeaf, EVERY_MS, key, turned + 1);
  }

  store.watch(["live"], ({ live, atlas }) => {
    if (!live || live.key === riffled || !atlas?.dots.length || !motionAllowed()) return;
    riffled = live.key;
    turnLeaf(live.key, 0);
  });
}
