/* The Table view: the same knowledge, edited by keyboard. */

import { h, icon, iconButton, notice } from "../shell/dom.mjs";
import { counted, field, select, textButton } from "../shell/page.mjs";
import { edgeName } from "./conflicts.mjs";
import { drawEdge, moveToTier, removeEdges, retypeEdges, reverseEdges } from "./edits.mjs";
import { openImport } from "./exchange.mjs";
import { tierControls } from "./lanes.mjs";
import { isDirected, KINDS, pairKey, shownEdges, tierOf } from "./model.mjs";
import { tierOptions } from "./panel.mjs";
import { redraw } from "./redraw.mjs";

const MOST_ROWS = 300;

const table = (headings, rows) =>
  h(
    "table",
    { class: "plain-table" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((text) => h("th", {}, text)),
      ),
    ),
    h("tbody", {}, rows),
  );

export class Table {
  constructor(editor) {
    this.editor = editor;
    this.element = editor.root.querySelector(".knowledge-table");
    this.edges = h("div", { class: "stack" });
    this.tiers = h("section", { class: "section" });
    const paste = textButton([icon("clipboard-paste"), "Paste a list"], () =>
      openImport(editor, { kind: this.chosenKind() }),
    );
    const heading = h("div", { class: "row" }, h("h2", { class: "grow" }, "Edges"), paste);
    this.element.append(
      h("section", { class: "section" }, heading, this.#form(), this.edges),
      this.tiers,
    );
  }

  /** The kind of edge that the view on show would add. */
  chosenKind() {
    const { root, kind } = this.editor;
    return root.dataset.view === "table" ? this.element.querySelector("form select").value : kind;
  }

  draw() {
    if (this.editor.root.dataset.view !== "table") return;
    const { state } = this.editor.store;
    redraw(this.edges, this.#edgeList(state));
    redraw(this.tiers, this.#tierList(state));
  }

  #form() {
    const { graph, store } = this.editor;
    const names = [...graph.nodes.keys()];
    const input = (name) =>
      h("input", {
        class: "input",
        name,
        list: "variable-names",
        required: true,
        autocomplete: "off",
      });
    const problem = h("div", { role: "alert" });

    /** The variable that was meant: its exact name, or the only one that begins like this. */
    function meant(typed) {
      const begins = names.filter((name) =>
        name.toLowerCase().startsWith(typed.trim().toLowerCase()),
      );
      const equals = begins.filter((name) => name.length === typed.trim().length);
      return graph.nodes.has(typed)
        ? typed
        : [equals, begins].find((found) => found.length === 1)?.[0];
    }

    function onsubmit(event) {
      event.preventDefault();
      const { from, to, kind } = event.target.elements;
      const [source, target] = [meant(from.value), meant(to.value)];
      const unknown = source ? !target && to : from;
      if (unknown || source === target) {
        const message = unknown
          ? `No single variable is called “${unknown.value}”. Pick one from the list.`
          : "A variable cannot be its own cause.";
        problem.replaceChildren(notice(message, "error"));
        return (unknown || to).select();
      }
      store.edit(drawEdge, { source, target, kind: kind.value });
      problem.replaceChildren();
      from.value = to.value = "";
      from.focus();
    }

    const fields = [
      field("From", input("from")),
      field("To", input("to")),
      field("Kind", select(KINDS, "required", { name: "kind" })),
    ];
    return h(
      "form",
      { class: "stack", onsubmit },
      h("div", { class: "new-edge" }, fields, h("button", { class: "text-button primary" }, "Add")),
      h(
        "datalist",
        { id: "variable-names" },
        names.map((value) => h("option", { value })),
      ),
      problem,
    );
  }

  #edgeList(state) {
    const { store, matches } = this.editor;
    const all = shownEdges(state);
    const byName = (edge) => [edge.source, edge.target].sort().join("\n");
    const edges = all.filter((edge) => matches(edge.source) || matches(edge.target));
    edges.sort((a, b) => byName(a).localeCompare(byName(b), "en", { numeric: true }));
    const atFault = new Set(
      store.check.conflicts.flatMap((conflict) => conflict.edges.map((pair) => pairKey(...pair))),
    );

    const row = (edge) => {
      const name = edgeName(edge);
      const onchange = ({ target }) => store.edit(retypeEdges, [edge], target.value);
      const conflict = atFault.has(pairKey(edge.source, edge.target));
      return h(
        "tr",
        { class: conflict && "at-fault" },
        h("td", {}, edge.source, conflict && h("strong", { class: "flag" }, "Conflict")),
        h("td", {}, edge.target),
        h(
          "td",
          { class: "tight" },
          select(KINDS, edge.kind, { "aria-label": `Kind of ${name}`, onchange }),
        ),
        h(
          "td",
          { class: "tight" },
          iconButton(
            "arrow-left-right",
            `Reverse ${name}`,
            () => store.edit(reverseEdges, [edge]),
            { disabled: !isDirected(edge.kind) },
          ),
          iconButton("trash-2", `Delete ${name}`, () => store.edit(removeEdges, [edge])),
        ),
      );
    };
    const rows = edges.slice(0, MOST_ROWS).map(row);
    const partial =
      rows.length < all.length &&
      `Showing ${rows.length} of ${counted(all.length, "edge")}. The search box narrows the list.`;
    const note = all.length
      ? partial
      : "No edges yet. Type one above, or paste two columns from a spreadsheet.";
    return [
      rows.length > 0 && table(["From", "To", "Kind", "Change"], rows),
      note && h("p", { class: "muted small" }, note),
    ];
  }

  #tierList(state) {
    const { graph, store, matches } = this.editor;
    const options = tierOptions(state);
    const row = (name) => {
      const onchange = ({ target }) => store.edit(moveToTier, [name], target.value || null);
      const choice = select(options, tierOf(state, name) ?? "", {
        "aria-label": `Tier of ${name}`,
        onchange,
      });
      return h("tr", {}, h("td", {}, name), h("td", { class: "tight" }, choice));
    };
    return [
      h("h2", {}, "Tiers"),
      h(
        "div",
        {},
        state.order.map((id) => h("div", { class: "tier-row" }, tierControls(store, state, id))),
      ),
      state.order.length
        ? table(["Variable", "Tier"], [...graph.nodes.keys()].filter(matches).map(row))
        : h(
            "p",
            { class: "muted small" },
            "No tiers yet. Choose “Add tier” above to say what comes before what.",
          ),
    ];
  }
}
