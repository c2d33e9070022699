/* Two questions for a project that has no knowledge yet. The answers become tiers. */

import { saved, saveView } from "../shell/api.mjs";
import { openDialog, refusal } from "../shell/dialog.mjs";
import { h } from "../shell/dom.mjs";
import { select, textButton } from "../shell/page.mjs";
import { unplace } from "./edits.mjs";
import { isBlank } from "./model.mjs";

const UNCAUSED = "Which variables can nothing here cause?";
const TIMING = "What was measured first or last?";
const TIMES = [
  ["", "Not known"],
  ["Measured first", "First"],
  ["In between", "In between"],
  ["Measured last", "Last"],
];
const GIVEN = "Given";
const ORDER = [GIVEN, "Measured first", "In between", "Measured last"];
const FIXED = /^(age|sex|gender|female|male|ethnicity|race|ancestry|strain|birth(year)?)$/;
const FILLER =
  /^(y|yrs?|years?|months?|weeks?|days?|in|at|of|is|baseline|entry|patient|group|cat)$/;

/** Whether a name is one of a thing that is fixed before a study: `Age (years)`, not `age at death`. */
function soundsGiven(name) {
  const words =
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  const telling = words.filter((word) => !FILLER.test(word));
  if (telling.some((word) => /^(genotype|rs\d{3,})$/.test(word))) return true;
  return telling.length > 0 && telling.every((word) => FIXED.test(word));
}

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
    const time = select(TIMES, "", { "aria-label": `When ${name} was measured` });
    const given = h("input", { type: "checkbox", "aria-label": `Nothing here causes ${name}` });
    given.onchange = () => (time.disabled = given.checked);
    time.disabled = given.checked = [name, graph.nodes.get(name).data("title")].some(soundsGiven);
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
      rows.map(({ name, given, time }) =>
        row("td", graph.nodes.get(name).data("title") || name, given, time),
      ),
    ),
  );
  const lead =
    "Nothing in a table causes age, sex or a treatment given by lot. Leave out what you do not know.";
  const ticked = rows.some(({ given }) => given.checked);
  const hint = ticked ? " The ticks are suggested by the names: check them." : "";
  const fill = () => {
    for (const { time } of rows) time.value ||= "In between";
  };
  openDialog({
    title: "Two questions before you run",
    width: 640,
    body: [
      h("p", { class: "muted" }, lead + hint),
      h("div", { class: "answers", tabindex: 0 }, table),
      h("div", { class: "row" }, textButton("All the others were measured in between", fill)),
    ],
    confirm: "Make tiers",
    submit() {
      const home = ({ given, time }) => (given.checked ? GIVEN : time.value);
      const tiers = ORDER.map((tier) =>
        rows.filter((each) => home(each) === tier).map(({ name }) => name),
      );
      if (!tiers[0].length && tiers.filter((tier) => tier.length).length < 2)
        throw refusal(
          "These answers put nothing before anything else. Say what came earlier or later.",
        );
      // The server fits these in among any tiers that a colleague has made meanwhile.
      const knowledge = {
        tiers,
        tier_names: ORDER,
        no_edges_within_tiers: [0],
        no_edges_into_tiers: [0],
      };
      const edits = [
        { op: "include", knowledge },
        ...unplace(store.state, [...graph.nodes.keys()]),
      ];
      store.send(edits, { label: "Opening questions" });
      saved().then(commands.fit);
    },
  });
}
