/* Chooses the part of a scene to draw, and lays it out in layers that suit the canvas. */

import { request } from "../shell/api.mjs";

const READABLE_ZOOM = 0.65;
const LARGEST_ZOOM = 1.1;
const MOST_STRETCH = 1.9;
const LANE_LABELS = 150;
const FORMING = { width: 2, opacity: 1, head: 1.2, colour: "#9aa8b5", mark: "" };

/** The nodes that an edge is drawn between. A lagged one starts from its variable's one node. */
const endsOf = ({ data }) => data.ends ?? data.pair;

/** Positions by name from the server, stretched along the side of `room`, {w, h}, with space left. */
export async function layered({ nodes, edges, tiers, folded = false }, room) {
  if (folded && !tiers.length) return ring(nodes, room);
  const margin = tiers.length ? LANE_LABELS : 0;
  const { positions } = await request("POST", "/layout", {
    names: nodes.map(({ data }) => data.name),
    labels: Object.fromEntries(nodes.map(({ data }) => [data.name, data.label])),
    edges: edges.map(endsOf).filter(([source, target]) => source !== target),
    tiers: tiers.map((tier) => tier.members),
    room: [room.w / READABLE_ZOOM - margin, room.h / READABLE_ZOOM].map((n) => Math.max(n, 200)),
  });
  const extent = (axis, size) =>
    Math.max(...nodes.map(({ data }) => positions[data.name][axis] + data[size] / 2));
  const [w, h] = [extent(0, "w"), extent(1, "h")];
  const zoom = Math.min(LARGEST_ZOOM, room.w / (w + margin), room.h / h);
  const stretch = (free, size) => Math.min(MOST_STRETCH, Math.max(1, (0.94 * free) / size));
  const [across, down] = [stretch(room.w / zoom - margin, w), stretch(room.h / zoom, h)];
  return Object.fromEntries(
    Object.entries(positions).map(([name, [x, y]]) => [
      name,
      [x * across, y * down].map(Math.round),
    ]),
  );
}

/** Feedback has no layers, and its edges need space for their lags. */
function ring(nodes, room) {
  const radius = Math.max(190, 24 * nodes.length);
  const wide = Math.min(MOST_STRETCH, Math.max(1, room.w / room.h));
  return Object.fromEntries(
    nodes.map(({ data }, at) => {
      const angle = (2 * Math.PI * at) / nodes.length;
      const unit = [wide * (1 + Math.sin(angle)), 1 - Math.cos(angle)];
      return [data.name, unit.map((each) => Math.round(radius * each))];
    }),
  );
}

/** The scene with only this variable, its causes and its effects, and the edges among them. */
export function around(scene, name) {
  const pairs = scene.edges.map(endsOf);
  const near = new Set([name, ...pairs.filter((pair) => pair.includes(name)).flat()]);
  const inside = (edge) => endsOf(edge).every((end) => near.has(end));
  return {
    ...scene,
    nodes: scene.nodes.filter(({ data }) => near.has(data.name)),
    edges: scene.edges.filter(inside),
    hidden: scene.hidden.filter(inside),
    candidates: scene.candidates.filter(inside),
  };
}

/** The scene of a run that is still learning: plain edges between the table's variables. */
export function forming({ variables, tiers }, pairs) {
  const ids = new Map(variables.map(({ name, id }) => [name, id]));
  return {
    nodes: variables.map((data) => ({ data, classes: "variable" })),
    edges: pairs
      .filter((pair) => pair.every((name) => ids.has(name)))
      .map((pair) => ({
        data: { source: ids.get(pair[0]), target: ids.get(pair[1]), pair, ...FORMING },
      })),
    tiers: tiers.map((members) => ({ members })),
  };
}
