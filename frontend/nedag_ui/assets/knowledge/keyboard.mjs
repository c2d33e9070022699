/* Keyboard shortcuts, and the dialog that lists them. */

import { zoomBy } from "../canvas/view.mjs";
import { openDialog } from "../shell/dialog.mjs";
import { h } from "../shell/dom.mjs";

const KIND_KEYS = { r: "required", i: "initial", f: "forbidden", n: "none", h: "hidden" };

/** @type {[string[], string][]} */
const SHORTCUTS = [
  [
    ["R", "I", "F", "N", "H"],
    "Required, initial guess, forbidden, no edge either way, hidden cause: for the selected edges, or else for the next that you draw",
  ],
  [["V"], "Reverse the selected edges"],
  [["Delete"], "Delete the selected edges"],
  [["T"], "Add a tier"],
  [["1 to 9"], "Move the selected variables to that tier"],
  [["0"], "Take them out of their tier"],
  [["Shift+click", "Shift+drag"], "Select several"],
  [["Ctrl+A", "Esc"], "Select every variable, or nothing"],
  [["Ctrl+Z", "Ctrl+Shift+Z"], "Undo, redo (⌘ on a Mac)"],
  [["Ctrl+V"], "Paste a list of edges"],
  [["/"], "Search. Enter selects what was found"],
  [["+", "−", "Z"], "Zoom in, out, to fit"],
];

export function showShortcuts() {
  const row = ([keys, meaning]) => [
    h(
      "dt",
      {},
      keys.map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, meaning),
  ];
  openDialog({
    title: "Keyboard shortcuts",
    body: h("dl", { class: "shortcuts" }, SHORTCUTS.flatMap(row)),
    width: 600,
  });
}

/** Whether this key press or paste belongs to a text box or a dialog, and not to the editor. */
export const isTyping = ({ target }) =>
  target.matches("textarea, input:not([type=checkbox])") ||
  Boolean(target.closest("[role=dialog]") ?? document.querySelector("dialog"));

export function setUpKeyboard({ commands, cy, graph, root, signal, store }) {
  function withControl(key, shift) {
    if (key === "y" || (key === "z" && shift)) return () => store.travel("redo");
    return { z: () => store.travel("undo"), a: () => graph.select(cy.nodes().not(".faded")) }[key];
  }

  function plain(key) {
    if (key in KIND_KEYS)
      return () =>
        (graph.selection().edges.length ? commands.retype : commands.setKind)(KIND_KEYS[key]);
    if (/^\d$/.test(key) && key <= store.state.order.length)
      return () => commands.moveToTier(store.state.order[key - 1] ?? null);
    return {
      v: commands.reverse,
      delete: commands.remove,
      backspace: commands.remove,
      t: commands.addTier,
      z: commands.fit,
      escape: () => graph.select(cy.collection()),
      "/": () => root.querySelector("[type=search]").select(),
      "+": () => zoomBy(cy, 1.3),
      "=": () => zoomBy(cy, 1.3),
      "-": () => zoomBy(cy, 1 / 1.3),
      "?": showShortcuts,
    }[key];
  }

  function onKey(event) {
    const key = event.key?.toLowerCase();
    const control = event.ctrlKey || event.metaKey;
    const undoesAnEdit =
      control && "zy".includes(key) && event.target.value === "" && root.contains(event.target);
    if (event.altKey || (isTyping(event) && !undoesAnEdit)) return;
    const command = control
      ? withControl(key, event.shiftKey)
      : !event.target.matches("select") && plain(key);
    if (!command) return;
    event.preventDefault();
    command();
  }

  addEventListener("keydown", onKey, { signal });
  // Cytoscape keeps the browser from moving the focus, so a text box would go on taking the keys.
  cy.on("tapstart", () => document.activeElement.blur());
}
