/* Draws the state on the Cytoscape canvas, and says what is selected there. */

import { bend } from "../canvas/bend.mjs";
import { confidenceIn, isDirected, isGuess, pairKey, selectedOn, shownEdges } from "./model.mjs";

const MOST_EDGES_TO_BEND = 1500;
const CROWD = 30;

export class Graph {
  #suggested = [];

  constructor(cy) {
    this.cy = cy;
    this.nodes = new Map(cy.nodes().map((node) => [node.data("name"), node]));
    // The Dash component would copy these events into its props, and then redraw from the copy.
    cy.removeListener("add remove dragfree viewport");
    cy.removeListener("tap", "node");
    cy.removeListener("tap", "edge");
    cy.removeListener("mouseover", "edge");
  }

  sizes() {
    return new Map(
      [...this.nodes].map(([name, node]) => [name, { w: node.data("w"), h: node.data("h") }]),
    );
  }

  draw(state) {
    const { cy } = this;
    const wanted = new Map(shownEdges(state).map((edge) => [this.#id(edge), edge]));
    wanted.delete(null);
    cy.batch(() => {
      for (const [name, [x, y]] of state.positions) {
        const node = this.nodes.get(name);
        if (!node.grabbed() && (node.position("x") !== x || node.position("y") !== y))
          node.position({ x, y });
      }
      for (const element of this.own) {
        if (wanted.has(element.id())) element.data("edge", wanted.get(element.id()));
      }
      this.own.filter((edge) => !wanted.delete(edge.id())).remove();
      cy.add([...wanted].map(([id, edge]) => this.#element(id, edge, edge.kind, { edge })));
      for (const element of this.own.filter((each) => isGuess(each.data("edge"))))
        element.data("confidence", confidenceIn(state, element.data("edge")));
    });
    this.mark("selecting", this.named(selectedOn(state)));
    this.suggest(this.#suggested);
  }

  /** The expert's edges. */
  get own() {
    return this.cy.edges().not(".suggested, .doubted");
  }

  /** Draw the preview's edges, but for those that the expert has drawn. */
  suggest(edges) {
    const { cy } = this;
    const drawn = (edge) =>
      ["required", "initial", "forbidden", "none"].some((kind) =>
        cy.hasElementWithId(this.#id({ ...edge, kind })),
      );
    const doubted = ({ source, target }) =>
      this.named([source])
        .edgesWith(this.named([target]))
        .is(".doubted");
    const fresh = edges.filter((edge) => !drawn(edge) && !doubted(edge));
    const wanted = new Map(fresh.map((edge) => [this.#id({ ...edge, kind: "suggested" }), edge]));
    wanted.delete(null);
    this.#suggested = edges;
    cy.batch(() => {
      cy.edges(".suggested")
        .filter((edge) => !wanted.delete(edge.id()))
        .remove();
      const elements = [...wanted].map(([id, suggestion]) =>
        this.#element(id, suggestion, "suggested", { suggestion }),
      );
      cy.add(elements).unselectify();
    });
    if (cy.edges().length <= MOST_EDGES_TO_BEND) bend(cy);
  }

  /** Draw the pairs that the drawing claims to be unrelated, and the data do not. */
  doubt(pairs) {
    const { cy } = this;
    cy.edges(".doubted").remove();
    const elements = pairs.map((doubt, at) =>
      this.#element(`doubted-${at}`, doubt, "doubted", { doubt, label: doubt.label }),
    );
    cy.add(elements).unselectify();
    this.suggest(this.#suggested);
  }

  /** Make exactly these elements carry the class. */
  mark(className, elements) {
    this.cy.batch(() => {
      this.cy.$(`.${className}`).difference(elements).removeClass(className);
      elements.addClass(className);
    });
  }

  /** In a crowded graph, fade the edges that do not touch the selected variables. */
  focusOnSelection() {
    const [nodes, edges] = [this.cy.$("node:selected"), this.cy.edges()];
    const crowded = nodes.length > 0 && edges.length > CROWD;
    this.mark(
      "aside",
      crowded ? edges.not(nodes.connectedEdges()).not(":selected") : this.cy.collection(),
    );
  }

  /** The nodes and edges that conflicts are about. */
  elementsOf(conflicts) {
    const pairs = new Set(
      conflicts.flatMap((conflict) => conflict.edges.map((pair) => pairKey(...pair))),
    );
    const edges = this.own.filter((element) => {
      const { source, target, kind } = element.data("edge");
      return (
        pairs.has(pairKey(source, target)) ||
        (!isDirected(kind) && pairs.has(pairKey(target, source)))
      );
    });
    return edges.union(this.named(conflicts.flatMap((conflict) => conflict.variables)));
  }

  named(names) {
    return this.cy.collection(names.map((name) => this.nodes.get(name)).filter(Boolean));
  }

  selection() {
    return {
      names: this.cy.$("node:selected").map((node) => node.data("name")),
      edges: this.cy.$("edge:selected").map((edge) => edge.data("edge")),
    };
  }

  select(elements) {
    this.cy.$(":selected").unselect();
    elements.select();
  }

  selectEdges(edges) {
    const ids = new Set(edges.map((edge) => this.#id(edge)));
    this.select(this.cy.edges().filter((edge) => ids.has(edge.id())));
  }

  /** Bring these elements to the middle, at a size at which labels can be read. */
  reveal(elements) {
    if (!elements.length) return;
    const { w, h } = elements.boundingBox();
    this.cy.zoom(
      Math.min(
        Math.max(this.cy.zoom(), 1),
        (this.cy.width() - 80) / w,
        (this.cy.height() - 80) / h,
      ),
    );
    this.cy.center(elements);
  }

  /** The node at a point of the model, or within `slack` of it. */
  nodeAt({ x, y }, slack = 0, except = null) {
    const within = (reach) => (node) =>
      node !== except &&
      Math.abs(node.position("x") - x) <= node.data("w") / 2 + reach &&
      Math.abs(node.position("y") - y) <= node.data("h") / 2 + reach;
    const nodes = [...this.nodes.values()];
    return nodes.find(within(0)) ?? nodes.find(within(slack));
  }

  /** Null for an edge to a name that is not on the canvas. */
  #id({ source, target, kind }) {
    const ends = [source, target].map((name) => this.nodes.get(name)?.id());
    if (!isDirected(kind) && kind !== "suggested") ends.sort();
    return ends.includes(undefined) ? null : [kind, ...ends].join("-");
  }

  #element(id, edge, classes, data) {
    const [source, target] = [edge.source, edge.target].map((name) => this.nodes.get(name).id());
    return { group: "edges", classes, data: { id, source, target, ...data } };
  }
}
