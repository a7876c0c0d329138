// The server draws the torn page. Where the idea is in a script that its fonts set poorly, it
// leaves a space, which is lettered here with the fonts that the builder typed it in.

const OTHER_SCRIPT = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;
// As in torn_page/layout.py.
const BOX = { middle: 550, width: 820, top: 258, least: 90, most: 2_400 };
const SIZES = [
  { size: 35, lines: 2 },
  { size: 30, lines: 8 },
  { size: 24, lines: 30 },
  { size: 19, lines: Infinity },
];
const LEADING = 1.35;
const font = (size) => `${size}px Alegreya, serif`;

function wrap(text, size) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.font = font(size);
  const fits = (line) => pen.measureText(line).width <= BOX.width;
  const split = (words, granularity) =>
    Array.from(new Intl.Segmenter(undefined, { granularity }).segment(words), (s) => s.segment);
  const lines = [""];
  for (const word of split(text.replace(/\s+/g, " "), "word")) {
    for (const piece of fits(word) ? [word] : split(word, "grapheme")) {
      if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece.trimStart());
    }
  }
  return lines;
}

/** Resolves to the PNG. `draw(blank)` fetches it, with a space of that height if one is given. */
export async function tornPage({ title, pitch }, draw) {
  const isExcerpt = pitch.toLowerCase().includes(title.replace(/…?( \(\d+\))?$/, "").toLowerCase());
  const words = isExcerpt ? pitch : `${title}: ${pitch}`;
  if (!OTHER_SCRIPT.test(words)) return draw(0);
  const { size } = SIZES.find((each) => wrap(words, each.size).length <= each.lines);
  const lines = wrap(words, size);
  const room = Math.min(BOX.most, Math.max(BOX.least, Math.ceil(lines.length * size * LEADING)));
  const leading = Math.min(size * LEADING, room / lines.length);

  const sheet = await createImageBitmap(await draw(room));
  const pen = new OffscreenCanvas(sheet.width, sheet.height).getContext("2d");
  pen.drawImage(sheet, 0, 0);
  Object.assign(pen, { font: font(size), fillStyle: "#2a1a10", textAlign: "center" });
  pen.textBaseline = "middle";
  pen.direction = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(pitch) ? "rtl" : "ltr";
  const first = BOX.top + (room - leading * (lines.length - 1)) / 2;
  lines.forEach((line, at) => pen.fillText(line, BOX.middle, first + at * leading));
  return pen.canvas.convertToBlob();
}
