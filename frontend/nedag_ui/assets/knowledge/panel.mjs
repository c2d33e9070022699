/* The side panel: conflicts, then what is selected, or else how to begin. */

import { h, icon } from "../shell/dom.mjs";
import { counted, field, select, textButton } from "../shell/page.mjs";
import { conflictSection, edgeName } from "./conflicts.mjs";
import { showShortcuts } from "./keyboard.mjs";
import {
  confidenceIn,
  isBlank,
  isDirected,
  isGuess,
  KINDS,
  selectedOn,
  shownEdges,
  tierLabel,
  tierOf,
} from "./model.mjs";
import { questionSection } from "./questions.mjs";
import { redraw } from "./redraw.mjs";

const MEANINGS = {
  required: "Will be in the graph. The data decide how strong it is.",
  initial: "Needs less evidence, and keeps its direction unless the data fix the reverse.",
  forbidden: "Will not be in the graph. The reverse is allowed.",
  none: "Neither acts directly on the other.",
  hidden: "Something that you did not measure acts on both. Estimates of effects allow for it.",
  undirected: "Needs less evidence. The data choose its direction.",
  selecting: "Bears on who is in the table, as illness does in a hospital. Effects allow for it.",
};

const swatch = (kind) => h("span", { class: `swatch ${kind}` });
const section = (title, ...children) =>
  h("section", { class: "section" }, h("h2", {}, title), ...children);

export const tierOptions = (state) => [
  ["", "No tier"],
  ...state.order.map((id) => [id, tierLabel(state, id)]),
];

export function drawPanel(editor) {
  const { names, edges } = editor.graph.selection();
  const selected = [
    names.length > 0 && variableSection(editor, names),
    names.length === 1 && edgesOf(editor, names[0]),
    edges.length > 0 && edgeSection(editor, edges),
  ].filter(Boolean);
  const questions = questionSection(editor, () => drawPanel(editor));
  redraw(editor.root.querySelector(".sidebar"), [
    h("div", { "aria-live": "polite" }, conflictSection(editor)),
    h("div", {}, editor.fit.section()),
    h(
      "div",
      {},
      selected.length ? selected : [questions ?? summarySection(editor), helpSection(editor)],
    ),
  ]);
}

function edgeSection({ commands, store }, edges) {
  const shared = edges.every((edge) => edge.kind === edges[0].kind) ? edges[0].kind : null;
  const option = ([kind, label]) =>
    h(
      "button",
      {
        type: "button",
        class: "text-button",
        "aria-pressed": String(kind === shared),
        onclick: () => commands.retype(kind),
      },
      swatch(kind),
      label,
    );
  return section(
    edges.length > 1 ? counted(edges.length, "edge") : edgeName(edges[0]),
    h(
      "div",
      { class: "choices upright", role: "group", "aria-label": "Kind of the selected edges" },
      KINDS.map(option),
    ),
    h("p", { class: "muted small" }, MEANINGS[shared] ?? "They are of different kinds."),
    edges.every(isGuess) &&
      confidenceField(confidenceIn(store.state, edges[0]), commands.setConfidence),
    h(
      "div",
      { class: "row" },
      edges.some(({ kind }) => isDirected(kind)) &&
        textButton([icon("arrow-left-right"), "Reverse"], commands.reverse),
      textButton([icon("trash-2"), "Delete"], commands.remove),
    ),
  );
}

function confidenceField(p, set) {
  const steps = [...new Set([0.2, 0.5, 0.65, 0.8, 0.95, 0.99, p])].sort((a, b) => a - b);
  const options = steps.map((each) => [`${each}`, `${Number((100 * each).toPrecision(3))}%`]);
  const onchange = ({ target }) => set(Number(target.value));
  return field("How sure are you?", select(options, `${p}`, { onchange }));
}

function variableSection({ commands, store: { state } }, names) {
  const homes = new Set(names.map((name) => tierOf(state, name) ?? ""));
  const options =
    homes.size > 1 ? [["several", "Several tiers"], ...tierOptions(state)] : tierOptions(state);
  const onchange = ({ target }) =>
    target.value !== "several" && commands.moveToTier(target.value || null);
  return section(
    names.length > 1 ? counted(names.length, "variable") : names[0],
    state.order.length
      ? field("Tier", select(options, homes.size > 1 ? "several" : [...homes][0], { onchange }))
      : h("p", { class: "muted small" }, "Add a tier to say what comes before what."),
    h(
      "label",
      { class: "row small", title: MEANINGS.selecting },
      h("input", {
        type: "checkbox",
        checked: names.every((name) => selectedOn(state).includes(name)),
        onchange: ({ target }) => commands.setSelected(target.checked),
      }),
      `Being in the table depends on ${names.length > 1 ? "them" : "it"}`,
    ),
    h(
      "p",
      { class: "muted small" },
      names.length > 1
        ? "Drag one of them to move them all."
        : "Hold Shift and click or drag to select more.",
    ),
  );
}

/** In a crowd it is easier to reach an edge from here than on the canvas. */
function edgesOf({ graph, store }, name) {
  const edges = shownEdges(store.state).filter(
    ({ source, target }) => source === name || target === name,
  );
  const row = (edge) =>
    textButton([swatch(edge.kind), edgeName(edge)], () => graph.selectEdges([edge]), "quiet");
  return (
    edges.length > 0 &&
    h("section", { class: "section edge-list" }, h("h3", {}, "Its edges"), edges.map(row))
  );
}

function summarySection({ store }) {
  const selecting = selectedOn(store.state).map(() => ({ kind: "selecting" }));
  const edges = [...shownEdges(store.state), ...selecting];
  const row = ([kind, label]) =>
    h(
      "li",
      {},
      swatch(kind),
      h(
        "div",
        { class: "grow" },
        h("strong", {}, label),
        h("div", { class: "muted" }, MEANINGS[kind]),
      ),
      h(
        "span",
        { class: "count" },
        edges.filter((edge) => edge.kind === kind).length.toLocaleString("en"),
      ),
    );
  const listed = KINDS.concat([["selecting", "Selects the rows"]]).filter(
    ([kind], at) => at < 4 || edges.some((edge) => edge.kind === kind),
  );
  return section("What you know", h("ul", { class: "legend-list small" }, listed.map(row)));
}

function helpSection({ store }) {
  const clear = () => store.send([{ op: "clear" }], { tell: true });
  const anything = !isBlank(store.state);
  const tip = (lead, rest) =>
    h("p", { class: "small" }, h("strong", {}, lead), " ", h("span", { class: "muted" }, rest));
  return h(
    "section",
    { class: "section" },
    tip("Draw an edge:", "drag a cause onto its effect. Click an edge to change it."),
    tip(
      "Say what comes first:",
      "add tiers and drag variables into them. No edge will point up to an earlier tier.",
    ),
    tip(
      "Grey arrows",
      "preview what the data suggest. Click one to require, reverse or forbid it.",
    ),
    !anything && tip("All of this is optional.", "You can run with no knowledge at all."),
    h(
      "div",
      { class: "row wrap" },
      textButton([icon("keyboard"), "Shortcuts"], showShortcuts),
      anything && textButton([icon("eraser"), "Clear all"], clear),
    ),
  );
}
