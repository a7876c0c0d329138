const collide = (a, b) =>
  Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;

/**
 * Chooses the labels that can be read: inside the frame, and clear of every earlier one.
 * Each is {x, y, width, height} about its centre; the most important come first.
 */
export function placeLabels(labels, frame) {
  const placed = [];
  for (const label of labels) {
    if (label.x < 0 || label.y < 0 || label.x > frame.width || label.y > frame.height) continue;
    const inset = label.width / 2 + 8;
    const moved = { ...label, x: Math.min(Math.max(label.x, inset), frame.width - inset) };
    if (!placed.some((other) => collide(moved, other))) placed.push(moved);
  }
  return placed;
}
