// Between the map's unit square and pixels. A viewport is {width, height, land, x, y, zoom}:
// `land` is the part of the square that is wooded, and (x, y) the spot at the frame's centre.

const MAX_ZOOM = 40;
// The share of the frame that the whole map fills, leaving room for trees and names at the rim.
const FILL = 0.82;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const scale = ({ width, height, land, zoom }) => [
  (width * FILL * zoom) / (land.right - land.left),
  (height * FILL * zoom) / (land.bottom - land.top),
];

/** The box around `things`. It always holds the middle, so that one page is not a point. */
export function landOf(things) {
  const edge = (pick, axis, start) =>
    things.reduce((far, { spot }) => pick(far, spot[axis]), start);
  return {
    left: edge(Math.min, 0, 0.4),
    right: edge(Math.max, 0, 0.6),
    top: edge(Math.min, 1, 0.4),
    bottom: edge(Math.max, 1, 0.6),
  };
}

export function whole({ width, height, land }) {
  const [x, y] = [(land.left + land.right) / 2, (land.top + land.bottom) / 2];
  return { width, height, land, x, y, zoom: 1 };
}

export function toPixels(view, [x, y]) {
  const [across, down] = scale(view);
  return [view.width / 2 + (x - view.x) * across, view.height / 2 + (y - view.y) * down];
}

export function toSpot(view, [left, top]) {
  const [across, down] = scale(view);
  return [view.x + (left - view.width / 2) / across, view.y + (top - view.height / 2) / down];
}

/** The centre stays on the map, so that the Wood cannot be lost. */
export const centred = (view, [x, y]) => ({
  ...view,
  x: clamp(x, view.land.left, view.land.right),
  y: clamp(y, view.land.top, view.land.bottom),
});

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
