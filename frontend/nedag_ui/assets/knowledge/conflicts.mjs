/* Conflicts in words, each with the edits that would settle it. */

import { h, notice } from "../shell/dom.mjs";
import { counted, textButton } from "../shell/page.mjs";
import { moveToTier, removeEdges, reverseEdges } from "./edits.mjs";
import { isDirected, shownEdges, tierLabel } from "./model.mjs";

const MOST_SHOWN = 20;

const isStranger = (conflict) => ["unknown_name", "column_left_out"].includes(conflict.code);

export const edgeName = ({ source, target, kind }) =>
  `${source} ${isDirected(kind) ? "→" : "–"} ${target}`;

/** Each pair is an old name and a new one, or null to forget it. */
const rename = (store, ...pairs) =>
  store.send([{ op: "rename", names: Object.fromEntries(pairs) }], { tell: true });

export function conflictSection(editor) {
  const { conflicts, notices } = editor.store.check;
  if (!conflicts.length && !notices.length) return null;
  const strangers = conflicts.filter(isStranger).map((conflict) => conflict.variables[0]);
  const forgetAll = () => rename(editor.store, ...strangers.map((name) => [name, null]));
  const items = [
    ...conflicts.slice(0, MOST_SHOWN).map((conflict) => card(editor, conflict)),
    ...notices.slice(0, MOST_SHOWN).map((each) => notice(each.message, each.level)),
  ];
  const hidden = conflicts.length + notices.length - items.length;
  return h(
    "section",
    { class: "section conflicts" },
    h(
      "h2",
      {},
      conflicts.length
        ? `${counted(conflicts.length, "conflict")} to settle before you run`
        : "Worth a look",
    ),
    strangers.length > 1 &&
      textButton(`Remove all ${strangers.length} names that are not in use`, forgetAll),
    items,
    hidden > 0 && h("p", { class: "muted small" }, `And ${hidden} more.`),
  );
}

function card({ graph, store, commands }, conflict) {
  const elements = graph.elementsOf([conflict]);
  const show = () => {
    commands.setView("canvas");
    graph.reveal(elements);
  };
  const [name] = conflict.variables;
  const buttons = isStranger(conflict)
    ? [...conflict.suggestions, null].map((near) =>
        textButton(near ? `Use ${near}` : "Remove it from the knowledge", () =>
          rename(store, [name, near]),
        ),
      )
    : remedies(store.state, conflict).map(([label, ...edit]) =>
        textButton(label, () => store.edit(...edit)),
      );
  return notice(
    conflict.message,
    "error",
    h(
      "div",
      { class: "row wrap" },
      buttons,
      elements.length > 0 && textButton("Show", show, "quiet"),
    ),
  );
}

/** [label, edit, ...details] for each way out. */
function remedies(state, conflict) {
  const [name] = conflict.variables;
  if (conflict.code === "two_tiers") {
    return (state.homes.get(name) ?? []).map((id) => [
      `Keep it in ${tierLabel(state, id)}`,
      moveToTier,
      [name],
      id,
    ]);
  }
  const atFault = (edge) =>
    conflict.edges.some(([source, target]) => source === edge.source && target === edge.target);
  const edges = shownEdges(state).filter(atFault).slice(-4).reverse();
  if (conflict.code === "required_against_tiers") {
    const required = edges.filter((edge) => edge.kind === "required");
    return [
      ["Reverse it", reverseEdges, required],
      ["Delete it", removeEdges, required],
    ];
  }
  const twins = conflict.edges.length < edges.length;
  return edges.map((edge) => [
    twins
      ? `Delete the ${edge.kind === "none" ? "forbidden" : edge.kind} edge`
      : `Delete ${edgeName(edge)}`,
    removeEdges,
    [edge],
  ]);
}
