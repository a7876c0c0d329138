// The map that can be walked: a viewport, and what is under the pointer.

import { byId } from "../dom.js";
import { followGestures, KEYS } from "./gestures.js";
import { createPainter } from "./painter.js";
import { centred, landOf, nearest, whole } from "./viewport.js";

const REACH_PIXELS = 22;
// A tree is aimed at by its crown, which stands above its spot.
const CROWN_PIXELS = 8;

export function createMap(onPick) {
  const canvas = byId("wood-map");
  let view = whole({ width: 0, height: 0, land: landOf([]) });
  let [paint, scene, hovered, frame] = [];

  function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      if (!paint || !view.width) return;
      paint(view, { ...scene, marked: [hovered, scene.picked].filter(Boolean), names: true });
    });
  }

  function move(change) {
    view = change(view);
    redraw();
  }

  const under = ([x, y]) =>
    scene &&
    nearest(view, [scene.dots, scene.gaps, scene.claims].flat(), [x, y + CROWN_PIXELS], REACH_PIXELS);

  followGestures(canvas, {
    move,
    tap: (point) => onPick(under(point)),
    hover(point) {
      const thing = under(point);
      if (thing === hovered) return;
      hovered = thing;
      canvas.classList.toggle("pointing", Boolean(thing));
      redraw();
    },
  });
  for (const control of byId("wood-zoom").children) {
    control.addEventListener("click", () => move(KEYS[control.value]));
  }
  new ResizeObserver(() =>
    move((old) => ({ ...old, width: canvas.clientWidth, height: canvas.clientHeight })),
  ).observe(canvas);
  document.fonts.addEventListener("loadingdone", redraw);

  return {
    load(atlas) {
      paint = createPainter(canvas, atlas);
      hovered = null;
      move((old) => whole({ ...old, land: landOf(atlas.dots) }));
    },
    show(next) {
      scene = next;
      redraw();
    },
    /** Brings a spot into view, if the map is zoomed in and it might not be. */
    reveal: (spot) => move((old) => (old.zoom > 1 ? centred(old, spot) : old)),
  };
}
