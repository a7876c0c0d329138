import { el } from "../dom.js";
import { neighbours } from "./filter.js";
import { createPainter } from "./painter.js";
import { landOf, whole } from "./viewport.js";

/** The Wood as a thumbnail, with the idea of `check`, if any, among its neighbours. */
export function glyph(atlas, check, width, height) {
  const canvas = el("canvas", { "aria-hidden": "true", "--width": `${width}px` });
  const near = neighbours(atlas, check).filter((dot) => dot.echo);
  const view = whole({ width, height, land: landOf(atlas.dots) });
  const paint = createPainter(canvas, atlas);
  const draw = () => paint(view, { dots: atlas.dots, check, near, names: !check });
  draw();
  // A canvas does not reletter itself when its font arrives.
  if (document.fonts.status === "loading") document.fonts.ready.then(draw);
  return canvas;
}
