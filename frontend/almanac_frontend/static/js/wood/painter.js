// Draws the Wood on a canvas. The cost of a frame is bounded by its size, not by the field's.

import { placeLabels } from "./labels.js";
import { createSprites, foliage } from "./sprites.js";
import { thinned, toPixels } from "./viewport.js";

// The wash is painted small, since it is only ever seen blurred, and spills past the map's edge.
const WASH = { pixels: 256, margin: 0.2 };
const TITLES_AT_MOST = 90;
const NARROW_PIXELS = 480;
const LETTERING = {
  cluster: { size: 17, face: '"Fell Caps", Alegreya', colour: "#33200f" },
  title: { size: 14, face: "Alegreya", colour: "#33200f" },
  yours: { size: 18, face: '"Fell Caps"', colour: "#7d1414" },
};

/** Watercolour under the trees, a colour to each cluster. */
function paintWash({ dots }) {
  const pen = new OffscreenCanvas(WASH.pixels, WASH.pixels).getContext("2d");
  const unit = WASH.pixels / (1 + 2 * WASH.margin);
  const sample = dots.filter((_, at) => at % Math.ceil(dots.length / 600) === 0);
  const radius = unit * Math.min(0.16, 1.15 / Math.sqrt(sample.length));
  for (const { spot, cluster } of sample) {
    const [x, y] = spot.map((value) => (value + WASH.margin) * unit);
    const pool = pen.createRadialGradient(x, y, 0, x, y, radius);
    pool.addColorStop(0, `${foliage(cluster)}30`);
    pool.addColorStop(1, `${foliage(cluster)}00`);
    pen.fillStyle = pool;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
  return pen.canvas;
}

export function createPainter(canvas, atlas) {
  const pen = canvas.getContext("2d");
  const sprites = createSprites();
  const wash = paintWash(atlas);
  const clusters = atlas.clusters.toSorted((a, b) => b.size - a.size);

  /** `lift` is how much of the sprite stands above the point. */
  function stand(sprite, [x, y], lift = 0.9) {
    const size = sprite.width / devicePixelRatio;
    pen.drawImage(sprite, Math.round(x - size / 2), Math.round(y - size * lift), size, size);
  }

  function label(kind, words, [x, y], below) {
    const { face, colour } = LETTERING[kind];
    const size = LETTERING[kind].size * (canvas.width / devicePixelRatio < NARROW_PIXELS ? 0.8 : 1);
    const text = words.length > 34 ? `${words.slice(0, 32)}…` : words;
    const font = (pen.font = `${size}px ${face}`);
    return {
      text,
      font,
      colour,
      x,
      y: y + below,
      width: pen.measureText(text).width + 10,
      height: size + 4,
    };
  }

  function letter(labels, view) {
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: "#f3e6c4", lineWidth: 6 });
    for (const { text, font, colour, x, y } of placeLabels(labels, view)) {
      Object.assign(pen, { font, fillStyle: colour });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }

  function trails(from, ends) {
    const path = new Path2D(ends.map((end) => `M${from}L${end}`).join(""));
    Object.assign(pen, { strokeStyle: "#7d1414", lineWidth: 1.4 });
    pen.setLineDash([3, 4]);
    pen.stroke(path);
    pen.setLineDash([]);
  }

  /** `dots` are those that pass the filters; `near`, those that `check` cites. */
  return function paint(view, scene) {
    const { dots, gaps = [], claims = [], check, near = [], marked = [], names = false } = scene;
    const at = ({ spot }) => toPixels(view, spot);
    const [width, height] = [view.width, view.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);

    const [left, top] = toPixels(view, [-WASH.margin, -WASH.margin]);
    const [right, bottom] = toPixels(view, [1 + WASH.margin, 1 + WASH.margin]);
    pen.drawImage(wash, left, top, right - left, bottom - top);

    // Trees grow with the room that each has, between a speck and a thumb's width.
    const room = view.zoom * Math.sqrt((view.width * view.height) / atlas.dots.length);
    const size = Math.round(Math.min(38, Math.max(room * 0.58, Math.min(16, view.width / 11))));
    function plant(some) {
      const farthestFirst = (a, b) => a.spot[1] - b.spot[1];
      const shown = thinned(view, some, size * (room > size ? 0.2 : 0.7)).sort(farthestFirst);
      for (const dot of shown) stand(sprites.tree(dot, size), at(dot));
      return shown;
    }
    const filtered = dots.length < atlas.dots.length;
    if (filtered) {
      pen.globalAlpha = 0.16;
      plant(atlas.dots);
      pen.globalAlpha = 1;
    }
    const trees = plant(dots);
    for (const gap of gaps) stand(sprites.star(22), at(gap), 0.5);
    for (const claim of thinned(view, claims, 8)) stand(sprites.flag(26), at(claim));
    if (check) trails(at(check), near.map(at));
    for (const dot of near) stand(sprites.tree(dot, size * 1.2), at(dot));
    for (const thing of marked) {
      if (thing.team) stand(sprites.flag(38), at(thing));
      else if (thing.pitch) stand(sprites.star(34), at(thing), 0.5);
      else stand(sprites.tree(thing, size * 1.6), at(thing));
    }
    if (check) {
      const pin = sprites.pin(Math.min(38, view.width / 4), check.verdict === "echo");
      // A thumbnail has no headroom for a pin that stands on its point.
      stand(pin, at(check), names ? 0.9 : 0.4);
    }
    if (!names) return;

    const title = (thing) => label("title", thing.title, at(thing), 14);
    const groves = clusters.map((cluster) => label("cluster", cluster.name, at(cluster), size / 2));
    const titled = trees.length <= TITLES_AT_MOST && (view.zoom > 1.5 || filtered);
    const titles = titled ? trees.map(title) : [];
    letter(
      [
        ...marked.map(title),
        ...(check ? [label("yours", "Your idea", at(check), -46)] : []),
        ...near.filter((dot) => dot.echo).map(title),
        ...(filtered ? [...titles, ...groves] : [...groves, ...titles]),
      ],
      view,
    );
  };
}
