/* What the toolbar, the side panel and the keyboard can ask for. */

import { fitView } from "../canvas/view.mjs";
import * as edits from "./edits.mjs";
import { same } from "./model.mjs";

export function makeCommands(editor) {
  const { cy, graph, layout, root, store } = editor;
  const fit = () => fitView(cy);

  function press(action, key, value) {
    for (const button of root.querySelectorAll(`[data-action=${action}]`))
      button.ariaPressed = button.dataset[key] === value;
  }

  /** Change the selected edges, and keep them selected in their new form. */
  function changeSelected(edit, renewed, ...details) {
    const { edges } = graph.selection();
    store.edit(edit, edges, ...details);
    graph.selectEdges(edges.map(renewed));
  }

  return {
    fit,

    setKind(kind) {
      editor.kind = kind;
      press("edge-kind", "kind", kind);
    },

    setView(view) {
      root.dataset.view = view;
      press("knowledge-view", "view", view);
      graph.select(cy.collection());
      editor.table.draw();
      cy.resize();
    },

    addTier() {
      // The opening ring is too tall for a lane, so only the user's own positions are kept.
      const { order, positions } = store.state;
      const ring = order.length ? [] : [...layout.start()];
      const unmoved = ring.filter(([name, at]) => same(at, positions.get(name))).map(([n]) => n);
      store.edit((state) => [...edits.unplace(state, unmoved), ...edits.addTier()]);
      fit();
    },

    tidy() {
      store.edit(edits.unplace, [...graph.nodes.keys()]);
      fit();
    },

    retype: (kind) => changeSelected(edits.retypeEdges, (edge) => ({ ...edge, kind }), kind),
    reverse: () =>
      changeSelected(edits.reverseEdges, ({ source, target, kind }) => ({
        source: target,
        target: source,
        kind,
      })),
    setConfidence: (p) => store.edit(edits.setConfidence, graph.selection().edges, p),
    remove: () => store.edit(edits.removeEdges, graph.selection().edges),
    setSelected: (on) => store.edit(edits.setSelected, graph.selection().names, on),
    moveToTier: (tier) => store.edit(edits.moveToTier, graph.selection().names, tier),
  };
}
