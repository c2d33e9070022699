/* Suits a layered layout to the shape of the canvas, keeping its order across and down. */

const SQUEEZES = [0.75, 0.6, 0.5, 0.42, 0.35];
const READABLE_ZOOM = 0.6;
const LARGEST_ZOOM = 1.1;
const MOST_STRETCH = 1.9;
const GAP = { across: 18, shelf: 16, row: 64 };
const LANE_LABELS = 150;

/** Positions by name for the scene's nodes. `room` is the canvas's free width and height. */
export function shaped({ layered, nodes, tiers = [] }, room) {
  const boxes = nodes.map(({ data: { name, w, h } }) => ({
    name,
    w,
    h,
    x: layered[name][0],
    y: layered[name][1],
  }));
  const margin = tiers.length ? LANE_LABELS : 0;
  const zoomOf = (all) =>
    Math.min(room.w / (extent(all, "x", "w") + margin), room.h / extent(all, "y", "h"));
  const folds =
    zoomOf(boxes) < READABLE_ZOOM ? SQUEEZES.map((squeeze) => folded(boxes, squeeze)) : [];
  // Plain rows are easier to follow, so a fold has to earn its place.
  const best = folds.reduce(
    (kept, fold) => (zoomOf(fold) > 1.08 * zoomOf(kept) ? fold : kept),
    boxes,
  );
  const zoom = Math.min(LARGEST_ZOOM, zoomOf(best));
  const stretch = (free, axis, size) =>
    Math.min(MOST_STRETCH, Math.max(1, (0.94 * free) / extent(best, axis, size)));
  const across = stretch(room.w / zoom - margin, "x", "w");
  const down = stretch(room.h / zoom, "y", "h");
  return Object.fromEntries(
    best.map(({ name, x, y }) => [name, [Math.round(x * across), Math.round(y * down)]]),
  );
}

function extent(boxes, axis, size) {
  const ends = boxes.flatMap((box) => [box[axis] - box[size] / 2, box[axis] + box[size] / 2]);
  return Math.max(...ends) - Math.min(...ends);
}

/** Narrow the layout, and stack the nodes of a row that would then overlap on shelves. */
function folded(boxes, squeeze) {
  let top = 0;
  return [...new Set(boxes.map((box) => box.y))]
    .sort((a, b) => a - b)
    .flatMap((y) => {
      const row = boxes.filter((box) => box.y === y).sort((a, b) => a.x - b.x);
      const height = Math.max(...row.map((box) => box.h)) + GAP.shelf;
      const shelfEnds = [];
      const placed = row.map((box) => {
        const x = box.x * squeeze;
        const free = shelfEnds.findIndex((end) => end + GAP.across <= x - box.w / 2);
        const shelf = free < 0 ? shelfEnds.length : free;
        shelfEnds[shelf] = x + box.w / 2;
        return { ...box, x, y: top + (shelf + 0.5) * height };
      });
      top += shelfEnds.length * height + GAP.row;
      return placed;
    });
}
