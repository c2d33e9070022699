/* Draws a scene from results/scene.py on the canvas, and reports clicks and drags. */

import { bend } from "../canvas/bend.mjs";
import { fitView } from "../canvas/view.mjs";

const MOST_NODES_TO_ANIMATE = 40;
const MOST_EDGES_WITHOUT_FADING = 30;
const LANE_PADDING = 16;
const READABLE_ZOOM = 0.7;
const FRAME = { top: 54, bottom: 16, left: 24, right: 24 };

export class Graph {
  /** `onPick` gets {source, target}, {variable} or null. `onDrag` gets every position. */
  constructor(cy, { onPick, onDrag }) {
    this.cy = cy;
    // The Dash component would copy these events into its props, and then redraw from the copy.
    cy.removeListener("add remove dragfree viewport tap select unselect");
    cy.removeListener("mouseover", "edge");
    cy.boxSelectionEnabled(false);
    cy.scratch("frame", () => FRAME);
    cy.on("tap", ({ target }) => onPick(target === cy ? null : selectionOf(target)));
    // Cytoscape keeps the browser from moving the focus, which would leave a list open.
    cy.on("tapstart", () => document.activeElement.blur());
    cy.on("dragfree", () => onDrag(this.positions()));
    cy.on("mouseover mouseout", "node, edge", ({ type }) => {
      cy.container().style.cursor = type === "mouseover" ? "pointer" : "";
    });
  }

  get variables() {
    return this.cy.nodes(".variable");
  }

  /** The graph's own, without the lines of hidden causes. */
  get edges() {
    return this.cy.edges().not(".hidden");
  }

  /** The width and height that a fitted graph can take. */
  get room() {
    const { cy } = this;
    return { w: cy.width() - FRAME.left - FRAME.right, h: cy.height() - FRAME.top - FRAME.bottom };
  }

  positions() {
    return Object.fromEntries(
      this.variables.map((node) => [node.data("name"), [node.position("x"), node.position("y")]]),
    );
  }

  /** Nodes that stay keep their place until the next `arrange`. */
  draw({ nodes, edges, hidden = [] }) {
    const { cy } = this;
    const before = new Map(this.variables.map((node) => [node.id(), { ...node.position() }]));
    cy.batch(() => {
      cy.elements().stop(true).remove();
      cy.add(
        structuredClone([
          ...nodes.map((node) => ({ ...node, position: before.get(node.data.id) })),
          ...edges,
          ...hidden,
        ]),
      );
    });
    this.placed = before.size > 0 && this.variables.every((node) => before.has(node.id()));
  }

  /** Put the nodes at `positions`, with a lane behind each of `tiers`. */
  arrange(positions, { tiers = [], fit = true, glide = false } = {}) {
    const { cy, variables } = this;
    const from = variables.map((node) => ({ ...node.position() }));
    const places = new Map(Object.entries(positions));
    cy.batch(() => {
      cy.nodes(".tier").remove();
      variables.stop(true).positions((node) => point(places.get(node.data("name"))));
    });
    bend(cy);
    cy.add(this.#lanes(tiers));
    if (fit) fitView(cy);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!glide || calm || !this.placed || variables.length > MOST_NODES_TO_ANIMATE) return;
    variables.forEach((node, index) => {
      const position = { ...node.position() };
      node.position(from[index]).animate({ position }, { duration: 250, easing: "ease-out" });
    });
  }

  /** Show only the edges whose ids are in the set. */
  filter(ids) {
    this.cy.batch(() =>
      this.edges.forEach((edge) => void edge.toggleClass("filtered", !ids.has(edge.id()))),
    );
  }

  /** Mark the selection and let the rest recede. */
  highlight(selection) {
    const { cy } = this;
    const { variable, source, target } = selection ?? {};
    const nodes = this.variables.filter((node) =>
      [variable, source, target].includes(node.data("name")),
    );
    const edge = this.edges.filter(
      (each) => each.data("pair")[0] === source && each.data("pair")[1] === target,
    );
    const near = variable === undefined ? nodes.union(edge) : nodes.closedNeighborhood();
    cy.batch(() => {
      cy.elements().removeClass("faded chosen");
      (edge.nonempty() ? edge : nodes).addClass("chosen");
      // Among few edges its halo is enough to find one.
      const crowded = edge.empty() || this.edges.length > MOST_EDGES_WITHOUT_FADING;
      if (near.nonempty() && crowded) cy.elements().not(".tier").difference(near).addClass("faded");
    });
  }

  /** Bring a variable into view, large enough to read, with its neighbours if they fit. */
  reveal(name) {
    const { cy } = this;
    const node = this.variables.filter((each) => each.data("name") === name);
    const { x1, x2, y1, y2 } = node.renderedBoundingBox();
    if (cy.zoom() >= READABLE_ZOOM && x1 > 0 && y1 > 0 && x2 < cy.width() && y2 < cy.height())
      return;
    cy.fit(node.closedNeighborhood(), 60);
    if (cy.zoom() >= READABLE_ZOOM && cy.zoom() <= 1) return;
    cy.zoom(cy.zoom() > 1 ? 1 : READABLE_ZOOM);
    cy.center(cy.zoom() === 1 ? node.closedNeighborhood() : node);
  }

  #lanes(tiers) {
    const all = this.variables.boundingBox();
    return tiers.flatMap(({ name, members }, index) => {
      const inside = this.variables.filter((node) => members.includes(node.data("name")));
      if (inside.empty()) return [];
      const { y1, y2, h } = inside.boundingBox();
      const data = {
        id: `tier-${index}`,
        label: name,
        w: all.w + 4 * LANE_PADDING,
        h: h + 2 * LANE_PADDING,
      };
      return {
        data,
        position: { x: (all.x1 + all.x2) / 2, y: (y1 + y2) / 2 },
        classes: "tier",
        grabbable: false,
      };
    });
  }
}

const point = ([x, y]) => ({ x, y });

function selectionOf(element) {
  if (element.isNode()) return { variable: element.data("name") };
  const [source, target] = element.data("pair");
  return { source, target };
}
