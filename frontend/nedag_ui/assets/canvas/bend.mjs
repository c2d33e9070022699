/* Leads edges round nodes. It runs at every drag, too often to ask the server's Graphviz. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {w: number, h: number}} Box */

const CLEARANCE = 5;
const BOWS = [40, -40, 70, -70, 110, -110, 160, -160];
const ROUNDINGS = [90, 40, 16, 4];
const MOST_TURNS = 80;

const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);
const between = (a, b, t) => ({ x: a.x + t * (b.x - a.x), y: a.y + t * (b.y - a.y) });

/** The first of `boxes` that the line from a to b enters. */
function firstHit(a, b, boxes) {
  const [dx, dy] = [b.x - a.x || 1e-9, b.y - a.y || 1e-9];
  let [first, soonest] = [null, 1];
  for (const box of boxes) {
    const x = (box.x - a.x) / dx;
    const y = (box.y - a.y) / dy;
    const w = (box.w / 2 + CLEARANCE) / Math.abs(dx);
    const h = (box.h / 2 + CLEARANCE) / Math.abs(dy);
    const enters = Math.max(x - w, y - h);
    if (enters > 0 && enters < soonest && enters < Math.min(x + w, y + h)) {
      first = box;
      soonest = enters;
    }
  }
  return first;
}

/** Points along the curve that Cytoscape draws from a to b with these control points. */
export function curve(a, controls, b) {
  const joint = (at) => between(controls[at - 1], controls[at], 0.5);
  const pieces = controls.flatMap((control, at) => {
    const [from, to] = [at ? joint(at) : a, at + 1 < controls.length ? joint(at + 1) : b];
    const steps = controls.length > 1 ? [0.5, 1] : [0.15, 0.3, 0.5, 0.7, 0.85, 1];
    return steps.map((t) => between(between(from, control, t), between(control, to, t), t));
  });
  return [a, ...(controls.length ? pieces : [b])];
}

/** Head from a to b, turning at a corner of each box in the way, `berth` clear of it. */
function corners(a, b, boxes, berth) {
  const [way, ahead] = [[a], [b]];
  for (let turn = 0; turn < MOST_TURNS && ahead.length; turn++) {
    const [from, to] = [way.at(-1), ahead.at(-1)];
    const box = firstHit(from, to, boxes);
    if (!box) {
      way.push(ahead.pop());
      continue;
    }
    const [w, h] = [box.w / 2 + CLEARANCE + berth, box.h / 2 + CLEARANCE + berth];
    const side = ({ x, y }) => (x - from.x) * (to.y - from.y) - (y - from.y) * (to.x - from.x);
    const length = (corner) => distance(from, corner) + distance(corner, to);
    const [left, , , right] = [-w, w]
      .flatMap((x) => [-h, h].map((y) => ({ x: box.x + x, y: box.y + y })))
      .sort((one, other) => side(one) - side(other));
    ahead.push(length(left) < length(right) ? left : right);
  }
  return [...way, ...ahead.reverse()];
}

/**
 * The control points of the gentlest clear curve: none, one bow, or rounded corners.
 * @param {Box} a @param {Box} b @param {Box[]} nodes
 * @param {number} least A bow that the edge must have, to stand clear of its opposite.
 * @param {number} berth Edges with different berths do not meet at a corner.
 * @returns {Point[]}
 */
export function controlPoints(a, b, nodes, least = 0, berth = 5) {
  const boxes = nodes.filter((node) => node !== a && node !== b);
  const isClear = (controls) =>
    curve(a, controls, b).every((to, at, all) => !at || !firstHit(all[at - 1], to, boxes));
  const [middle, length] = [between(a, b, 0.5), distance(a, b) || 1];
  for (const bow of [least, ...BOWS.filter((each) => !least || each > least)]) {
    const x = middle.x - (bow * (b.y - a.y)) / length;
    const controls = bow ? [{ x, y: middle.y + (bow * (b.x - a.x)) / length }] : [];
    if (isClear(controls)) return controls;
  }
  const way = corners(a, b, boxes, berth);
  const rounded = (reach) =>
    way.slice(1, -1).flatMap((corner, at) => {
      const towards = (to) => between(corner, to, Math.min(0.45, reach / distance(corner, to)));
      return [towards(way[at]), corner, towards(way[at + 2])];
    });
  return rounded(ROUNDINGS.find((reach) => isClear(rounded(reach))) ?? ROUNDINGS.at(-1));
}

/** Curve the edges that would run behind a node or lie on their opposite. */
export function bend(cy, edges = cy.edges()) {
  const boxOf = (node) => ({ ...node.position(), w: node.data("w"), h: node.data("h") });
  const shown = cy.nodes().filter((node) => node.visible() && !node.hasClass("tier"));
  const boxes = new Map(shown.map((node) => [node.id(), boxOf(node)]));
  const all = [...boxes.values()];
  cy.batch(() => {
    for (const [index, edge] of edges.toArray().entries()) {
      const [a, b] = [boxes.get(edge.data("source")), boxes.get(edge.data("target"))];
      if (!a || !b) continue;
      const twins = edge.codirectedEdges().toArray().indexOf(edge);
      const least = edge.parallelEdges().length > 1 ? 24 + 40 * twins : 0;
      const points = controlPoints(a, b, all, least, 3 + 3 * (index % 3));
      const [dx, dy, length] = [b.x - a.x, b.y - a.y, distance(a, b) || 1];
      const along = points.map(({ x, y }) => ((x - a.x) * dx + (y - a.y) * dy) / length ** 2);
      const aside = points.map(({ x, y }) => ((y - a.y) * dx - (x - a.x) * dy) / length);
      if (`${along}${aside}` === (edge.scratch("bend") ?? "")) continue;
      edge.scratch("bend", `${along}${aside}`);
      edge.style({
        "curve-style": points.length ? "unbundled-bezier" : "straight",
        "edge-distances": "node-position",
        "control-point-weights": points.length ? along : 0.5,
        "control-point-distances": points.length ? aside : 0,
      });
    }
  });
}
