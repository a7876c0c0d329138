// The map's small pictures, drawn in a square of 24 units and kept as bitmaps for speed.

const INK = "#33240f";
const FOLIAGE = [
  "#6f8f4a",
  "#a8843f",
  "#4f8570",
  "#b0683a",
  "#93a04e",
  "#6c8794",
  "#3f6f45",
  "#97707a",
  "#7fa383",
  "#5f6f36",
];
const CROWNS = [
  "M12 1l4 6h-2l4.5 6h-2.5l4.5 6h-17l4.5-6h-2.5l4.5-6h-2Z",
  "M8 18a4.5 4.5 0 0 1-3-8 4 4 0 0 1 3.5-5 3.8 3.8 0 0 1 7 0 4 4 0 0 1 3.5 5 4.5 4.5 0 0 1-3 8Z",
  "M12 1c4 4 6 9 5.5 13s-3 5-5.5 5-5-1-5.5-5 1.5-9 5.5-13Z",
];
const STAR = "m12 1 2.8 8.2L23 12l-8.2 2.8L12 23l-2.8-8.2L1 12l8.2-2.8Z";
const FLAG = "M12 23V2l10 4.5L12 11";
const PIN = "M12 23c-3-5-7.5-8.5-7.5-14a7.5 7.5 0 0 1 15 0c0 5.5-4.5 9-7.5 14Z";

export const foliage = (cluster) => FOLIAGE[Math.abs(cluster) % FOLIAGE.length];

function shape(pen, outline, colour) {
  const path = new Path2D(outline);
  pen.fillStyle = colour;
  pen.fill(path);
  pen.save();
  pen.clip(path);
  pen.fillStyle = "#20140833";
  pen.fillRect(12, 0, 12, 24);
  pen.restore();
  pen.stroke(path);
}

function tree(pen, crown, colour) {
  pen.fillStyle = "#33240f2e";
  pen.fill(new Path2D("M7 22.5a7 1.4 0 1 0 14 0 7 1.4 0 1 0-14 0"));
  shape(pen, CROWNS[crown], colour);
  pen.stroke(new Path2D("M12 22.5V13m0 3.5 2.5-2.5"));
}

export function createSprites() {
  const drawn = new Map();

  function sprite(key, size, draw) {
    const pixels = Math.round(size * devicePixelRatio);
    if (!drawn.has(key + pixels)) {
      const pen = new OffscreenCanvas(pixels, pixels).getContext("2d");
      pen.scale(pixels / 24, pixels / 24);
      Object.assign(pen, { strokeStyle: INK, lineWidth: 1, lineJoin: "round", lineCap: "round" });
      draw(pen);
      drawn.set(key + pixels, pen.canvas);
    }
    return drawn.get(key + pixels);
  }

  return {
    tree({ page, cluster, echo }, size) {
      const crown = (page % 4 ? Math.abs(cluster) : page) % CROWNS.length;
      const colour = echo ? "#b3221c" : foliage(cluster);
      return sprite(crown + colour, size, (pen) => tree(pen, crown, colour));
    },
    star: (size) =>
      sprite("star", size, (pen) => {
        pen.fillStyle = "#fffbe6d9";
        pen.fill(new Path2D("M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0"));
        shape(pen, STAR, "#ffd24d");
      }),
    flag: (size) => sprite("flag", size, (pen) => shape(pen, FLAG, "#3d7fc0")),
    pin: (size, echo) =>
      sprite(`pin${echo}`, size, (pen) => {
        shape(pen, PIN, echo ? "#b3221c" : "#f2bd32");
        shape(pen, "M9 9a3 3 0 1 0 6 0 3 3 0 1 0-6 0", "#fff6dc");
      }),
  };
}
