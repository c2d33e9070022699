/* Suits a layered layout to the shape of the canvas. */

const LARGEST_ZOOM = 1.1;
const MOST_STRETCH = 1.9;
const LANE_LABELS = 150;

/** The scene's positions, stretched along whichever side of the `room`, {w, h}, has space left. */
export function shaped({ layered, nodes, tiers = [] }, room) {
  const extent = (axis, size) =>
    Math.max(...nodes.map(({ data }) => layered[data.name][axis] + data[size] / 2));
  const [w, h, margin] = [extent(0, "w"), extent(1, "h"), tiers.length ? LANE_LABELS : 0];
  const zoom = Math.min(LARGEST_ZOOM, room.w / (w + margin), room.h / h);
  const stretch = (free, size) => Math.min(MOST_STRETCH, Math.max(1, (0.94 * free) / size));
  const [across, down] = [stretch(room.w / zoom - margin, w), stretch(room.h / zoom, h)];
  return Object.fromEntries(
    Object.entries(layered).map(([name, [x, y]]) => [name, [x * across, y * down].map(Math.round)]),
  );
}
