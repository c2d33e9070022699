/* nedag.canvas: zoom, fit and edge routing for every Cytoscape canvas. */

nedag.canvas = (() => {
  const LARGEST_FIT = 1.25;
  const CLEARANCE = 9;

  // dash-cytoscape offers no public way to its instance.
  const instanceIn = (element) =>
    element.closest(".canvas").querySelector(".canvas-graph")._cyreg.cy;

  /** Call `setUp(cy, signal)` whenever the canvas with this id appears. */
  function onReady(id, setUp) {
    nedag.onMount(`#${id}:has(canvas)`, (element, signal) => setUp(element._cyreg.cy, signal));
  }

  /** Show everything. `cy.scratch("frame", () => ({box, left, ...}))` changes the box or margins. */
  function fit(cy) {
    cy.resize();
    if (!cy.nodes().length || !cy.width()) return;
    const frame = { left: 36, right: 36, top: 36, bottom: 60, ...cy.scratch("frame")?.() };
    const box = frame.box ?? cy.elements().boundingBox();
    const width = cy.width() - frame.left - frame.right;
    const height = cy.height() - frame.top - frame.bottom;
    const zoom = Math.max(
      cy.minZoom(),
      Math.min(LARGEST_FIT, width / (box.x2 - box.x1), height / (box.y2 - box.y1)),
    );
    const x = frame.left + (width - zoom * (box.x1 + box.x2)) / 2;
    const y = frame.fromTop
      ? frame.top - zoom * box.y1
      : frame.top + (height - zoom * (box.y1 + box.y2)) / 2;
    cy.viewport({ zoom, pan: { x, y } });
  }

  function zoomBy(cy, factor) {
    cy.zoom({
      level: cy.zoom() * factor,
      renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
    });
  }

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
  function bend(cy) {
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

  nedag.onAction("zoom-in", (_, button) => zoomBy(instanceIn(button), 1.3));
  nedag.onAction("zoom-out", (_, button) => zoomBy(instanceIn(button), 1 / 1.3));
  nedag.onAction("zoom-fit", (_, button) => fit(instanceIn(button)));

  nedag.onMount(".canvas-graph:has(canvas)", (element) => {
    const cy = element._cyreg.cy;
    // Cytoscape remembers where it is on the page, and misses clicks once the page has shifted.
    element.addEventListener("pointerenter", () => cy.resize());
    cy.on("mouseover", "node", (event) => (element.title = event.target.data("name") ?? ""));
    cy.on("mouseout", "node", () => element.removeAttribute("title"));
  });

  return { onReady, fit, zoomBy, bend };
})();
