// Drag, pinch, wheel and keys, turned into changes of viewport.

import { panned, whole, zoomed } from "./viewport.js";

// A press that strays no further than this is a tap.
const TAP_PIXELS = 6;
const STEP_PIXELS = 60;

export const KEYS = {
  ArrowLeft: (view) => panned(view, STEP_PIXELS, 0),
  ArrowRight: (view) => panned(view, -STEP_PIXELS, 0),
  ArrowUp: (view) => panned(view, 0, STEP_PIXELS),
  ArrowDown: (view) => panned(view, 0, -STEP_PIXELS),
  "+": (view) => zoomed(view, 1.5),
  "=": (view) => zoomed(view, 1.5),
  "-": (view) => zoomed(view, 1 / 1.5),
  0: whole,
};

/** `move` takes a function from viewport to viewport; `hover` and `tap` take a point. */
export function followGestures(canvas, { move, hover, tap }) {
  const fingers = new Map();
  let strayed = 0;

  const pointOf = (event) => [event.offsetX, event.offsetY];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!fingers.size) strayed = 0;
    fingers.set(event.pointerId, pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), pointOf(event)];
    if (!from) return hover(to);
    fingers.set(event.pointerId, to);
    strayed += apart(from, to);
    const other = [...fingers.values()].find((point) => point !== to);
    if (other) move((view) => zoomed(view, apart(to, other) / (apart(from, other) || 1), other));
    else move((view) => panned(view, to[0] - from[0], to[1] - from[1]));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (fingers.size === 1 && strayed <= TAP_PIXELS) tap(pointOf(event));
  });
  canvas.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    move((view) => zoomed(view, Math.exp(-event.deltaY / 400), pointOf(event)));
  });
  canvas.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(KEYS[event.key]);
  });
}
