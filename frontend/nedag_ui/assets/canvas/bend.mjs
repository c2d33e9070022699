/* Curves edges round nodes. */

const CLEARANCE = 9;

/** How far to the side the edge from a to b must bow to pass the other nodes. */
function detour(a, b, nodes, least) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  const near = [];
  for (const node of nodes) {
    const t = ((node.x - a.x) * ux + (node.y - a.y) * uy) / length;
    if (node === a || node === b || t <= 0.05 || t >= 0.95) continue;
    const side = (node.y - a.y) * ux - (node.x - a.x) * uy;
    const reach = (Math.abs(uy) * node.w + Math.abs(ux) * node.h) / 2 + CLEARANCE;
    if (Math.abs(side) < reach + 120) near.push({ lift: 2 * t * (1 - t), side, reach });
  }
  const hits = (bow) =>
    near.filter((node) => Math.abs(node.side - bow * node.lift) < node.reach).length;
  const bows = least
    ? [least, 70, 110, 160, 220]
    : [0, 40, -40, 70, -70, 110, -110, 160, -160, 220, -220];
  return bows.reduce((best, bow) => (hits(bow) < hits(best) ? bow : best));
}

/** Curve the edges that would run through a node or lie on their opposite. */
export function bend(cy) {
  const nodes = new Map(
    cy
      .nodes()
      .map((node) => [node.id(), { ...node.position(), w: node.data("w"), h: node.data("h") }]),
  );
  const all = [...nodes.values()];
  const uses = new Map();
  const pairOf = (edge) => [edge.data("source"), edge.data("target")].sort().join();
  cy.edges().forEach((edge) => void uses.set(pairOf(edge), (uses.get(pairOf(edge)) ?? 0) + 1));
  const drawn = new Map();
  cy.batch(() =>
    cy.edges().forEach((edge) => {
      const { source, target } = edge.data();
      const twins = drawn.get(source + target) ?? 0;
      drawn.set(source + target, twins + 1);
      const least = uses.get(pairOf(edge)) > 1 ? 24 : 0;
      const bow = detour(nodes.get(source), nodes.get(target), all, least) + 40 * twins;
      if (bow === (edge.scratch("bow") ?? 0)) return;
      edge.scratch("bow", bow);
      if (bow)
        edge.style({
          "curve-style": "unbundled-bezier",
          "control-point-distances": bow,
          "control-point-weights": 0.5,
        });
      else edge.removeStyle("curve-style control-point-distances control-point-weights");
    }),
  );
}
