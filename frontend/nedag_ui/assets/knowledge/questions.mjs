/* Two questions for a project that has no knowledge yet. The answers become tiers. */

import { saveView } from "../shell/api.mjs";
import { openDialog, refusal } from "../shell/dialog.mjs";
import { h } from "../shell/dom.mjs";
import { select, textButton } from "../shell/page.mjs";
import { addTier, moveToTier } from "./edits.mjs";
import { isBlank } from "./model.mjs";

const UNCAUSED = "Which variables can nothing here cause?";
const TIMING = "What was measured first or last?";
const TIMES = [
  ["In between", "–"],
  ["Measured first", "First"],
  ["Measured last", "Last"],
];
const GIVEN = "Given";
const ORDER = [GIVEN, "Measured first", "In between", "Measured last"];

export function questionSection(editor, redraw) {
  const { root, store } = editor;
  if (root.dataset.questions === "off" || !isBlank(store.state)) return null;
  const skip = () => {
    root.dataset.questions = "off";
    saveView(store.project, { questions: false });
    redraw();
  };
  return h(
    "section",
    { class: "section questions" },
    h("h2", {}, "Two questions before you run"),
    h("ol", { class: "small" }, h("li", {}, UNCAUSED), h("li", {}, TIMING)),
    h(
      "div",
      { class: "row" },
      textButton("Answer", () => ask(editor), "primary"),
      textButton("Skip", skip, "quiet"),
    ),
  );
}

function ask({ commands, graph, store }) {
  const rows = [...graph.nodes.keys()].map((name) => {
    const time = select(TIMES, "In between", { "aria-label": `When ${name} was measured` });
    const given = h("input", { type: "checkbox", "aria-label": `Nothing here causes ${name}` });
    given.onchange = () => (time.disabled = given.checked);
    return { name, given, time };
  });
  const row = (tag, ...cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const table = h(
    "table",
    { class: "plain-table" },
    h("thead", {}, row("th", "Variable", UNCAUSED, TIMING)),
    h(
      "tbody",
      {},
      rows.map(({ name, given, time }) => row("td", name, given, time)),
    ),
  );
  const lead =
    "Nothing in a table causes age, sex or a treatment given by lot. Leave out what you do not know.";
  openDialog({
    title: "Two questions before you run",
    width: 640,
    body: [h("p", { class: "muted" }, lead), h("div", { class: "answers", tabindex: 0 }, table)],
    confirm: "Make tiers",
    submit() {
      const home = ({ given, time }) => (given.checked ? GIVEN : time.value);
      const used = ORDER.filter((name) => rows.some((each) => home(each) === name));
      if (used.length < 2) throw refusal("These answers put nothing before anything else.");
      store.edit((draft) => {
        draft.positions.clear();
        for (const name of used) {
          const members = rows.filter((each) => home(each) === name).map((each) => each.name);
          moveToTier(draft, members, addTier(draft, { name, closed: name === GIVEN }));
        }
      });
      commands.fit();
    },
  });
}
