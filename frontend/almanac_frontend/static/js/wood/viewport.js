// Between the map's unit square and pixels. A viewport is {width, height, x, y, zoom}, where
// (x, y) is the spot at its centre. Every function returns a new one.

const MAX_ZOOM = 40;
// The share of the frame that the whole map fills, leaving room for trees and names at the rim.
const FILL = 0.86;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const scale = ({ width, height, zoom }) => [width * FILL * zoom, height * FILL * zoom];

export const whole = (width, height) => ({ width, height, x: 0.5, y: 0.5, zoom: 1 });

export function toPixels(view, [x, y]) {
  const [across, down] = scale(view);
  return [view.width / 2 + (x - view.x) * across, view.height / 2 + (y - view.y) * down];
}

export function toSpot(view, [left, top]) {
  const [across, down] = scale(view);
  return [view.x + (left - view.width / 2) / across, view.y + (top - view.height / 2) / down];
}

/** The centre stays on the map, so that the Wood cannot be lost. */
export const centred = (view, [x, y]) => ({ ...view, x: clamp(x, 0, 1), y: clamp(y, 0, 1) });

export const panned = (view, right, down) =>
  centred(view, toSpot(view, [view.width / 2 - right, view.height / 2 - down]));

/** Zooms, keeping what lies under the pixel `about` where it is. */
export function zoomed(view, factor, about = [view.width / 2, view.height / 2]) {
  const closer = { ...view, zoom: clamp(view.zoom * factor, 1, MAX_ZOOM) };
  const [left, top] = toPixels(closer, toSpot(view, about));
  return panned(closer, about[0] - left, about[1] - top);
}

/** The nearest of `things` within `reach` pixels of a point. Each has a `spot`. */
export function nearest(view, things, [left, top], reach) {
  let best = null;
  for (const thing of things) {
    const [x, y] = toPixels(view, thing.spot);
    const distance = Math.hypot(x - left, y - top);
    if (distance <= reach) [best, reach] = [thing, distance];
  }
  return best;
}

/** The things in view, at most one to each square of `cell` pixels; earlier ones win. */
export function thinned(view, things, cell) {
  // Squares are counted from the map's corner, so that panning changes no choice.
  const [left, top] = toPixels(view, [0, 0]);
  const taken = new Set();
  return things.filter(({ spot }) => {
    const [x, y] = toPixels(view, spot);
    if (x < -40 || y < -40 || x > view.width + 40 || y > view.height + 40) return false;
    const square = Math.floor((x - left) / cell) * 65536 + Math.floor((y - top) / cell);
    return !taken.has(square) && taken.add(square);
  });
}
