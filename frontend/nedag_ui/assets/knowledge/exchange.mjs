/* Import from a file or pasted text, and export. */

import { request, saved } from "../shell/api.mjs";
import { describeChange } from "../shell/changes.mjs";
import { openDialog, refusal } from "../shell/dialog.mjs";
import { h, notice } from "../shell/dom.mjs";
import { counted, download, field, formData, select } from "../shell/page.mjs";

const EDGES_AS = [
  ["", "Initial guesses, unless it is a whitelist or blacklist"],
  ["required", "Required"],
  ["initial", "Initial guesses"],
  ["forbidden", "Forbidden"],
  ["none", "No edge either way"],
];
const STEPS = [
  ["0", "No, only direct links"],
  ...[1, 2, 3].map((steps) => [`${steps}`, `Through up to ${counted(steps, "unmeasured name")}`]),
];

const UNMEASURED = "\n"; // which no variable is called

const tick = (label, box) => h("label", { class: "row" }, box, label);

export async function exportKnowledge({ store }, format) {
  await saved();
  const notices = await download(`${store.path}/export?format=${format}`);
  if (notices.length)
    openDialog({ title: "About this export", body: notices.map((text) => notice(text)) });
}

export function openImport(editor, { text = "", file = null, kind = "" } = {}) {
  const picker = h("input", { type: "file", name: "file" });
  if (file) {
    const transfer = new DataTransfer();
    transfer.items.add(file);
    picker.files = transfer.files;
  }
  const example = "smoking -> tar\ntar -> cancer";
  const question = h("div", { class: "stack", hidden: true });
  const { form } = openDialog({
    title: "Import knowledge",
    width: 560,
    body: [
      field(
        "From a file",
        picker,
        "NEDAG, Tetrad, DAGitty, R formulas, GraphML, SIF, OmniPath, STRING, or a list in CSV.",
      ),
      field(
        "Or paste a list",
        h("textarea", { class: "input", name: "pasted", rows: 4, placeholder: example }, text),
        "One edge on each line, cause first. Two columns from a spreadsheet work too.",
      ),
      field(
        "Where the source does not say, its edges are",
        select(EDGES_AS, kind, { name: "edges" }),
      ),
      tick("Clear what I have drawn first", h("input", { type: "checkbox", name: "replace" })),
      h(
        "details",
        { class: "advanced" },
        h("summary", {}, "For a pathway database"),
        field(
          "Aliases",
          h("input", { type: "file", name: "aliases" }),
          "Two columns: its name, yours.",
        ),
        field("Link variables through others", select(STEPS, "0", { name: "via" })),
      ),
      question,
    ],
    confirm: "Import",
    async submit({ pasted, edges, replace, aliases, via, cause }) {
      const source =
        picker.files[0] ?? (pasted.value.trim() && new File([pasted.value], "pasted.txt"));
      if (!source) throw refusal("Choose a file, or paste a list of edges.");
      const fields = {
        edges_as: edges.value || null,
        alias_file: aliases.files[0],
        via: via.value,
        cause_column: cause?.value || null,
      };
      const path = `/datasets/${editor.root.dataset.dataset}/knowledge/import`;
      const read = (pairs, latent = []) =>
        request(
          "POST",
          path,
          formData({
            file: source,
            aliases: JSON.stringify(pairs),
            latent: JSON.stringify(latent),
            ...fields,
          }),
        );
      try {
        await review(editor, read, replace.checked);
      } catch (error) {
        if (error.code !== "cause_column_needed") throw error;
        const choices = [["", "Choose…"], ...error.details.columns.map((name) => [name, name])];
        const choice = select(choices, "", { name: "cause" });
        question.replaceChildren(
          field("Which column holds the causes?", choice, "Its headings do not say."),
        );
        question.hidden = false;
        choice.focus();
        return false;
      }
    },
  });
  if (text || file) form.querySelector(".primary").focus();
}

/** Show what would be added, changed and skipped, again whenever a name is settled. */
async function review({ commands, graph, store }, read, clear) {
  const first = await read([]);
  const questions = first.unmentioned
    ? first.unmentioned.map(aboutOurs)
    : first.unmatched.map((name) => aboutTheirs(name, [...graph.nodes.keys()]));
  const override = h("input", { type: "checkbox" });
  const overriding = tick("Let the import replace what it contradicts", override);
  const outcome = h("div", { class: "stack", "aria-live": "polite" });

  async function edits() {
    const settled = questions.filter(({ choice }) => choice.value).map(({ pair }) => pair());
    const pairs = settled.filter(([, ours]) => ours !== UNMEASURED);
    const latent = settled.filter(([, ours]) => ours === UNMEASURED).map(([theirs]) => theirs);
    const { knowledge, notices } = settled.length ? await read(pairs, latent) : first;
    const include = { op: "include", knowledge, override: override.checked, clear_first: clear };
    return { edits: [include], notices: notices.filter(({ code }) => code !== "unmatched_names") };
  }

  async function rehearse() {
    await saved();
    const { notices, ...body } = await edits();
    const { change } = await request("POST", `${store.path}/edits`, { ...body, dry_run: true });
    overriding.hidden = !change.skipped.length && !override.checked;
    const notes = notices.map(({ message, level }) => notice(message, level));
    outcome.replaceChildren(...notes, describeChange(change));
  }

  // With nothing settled yet, "clear first" may be refused for an import that only needs names.
  await rehearse().catch((error) => (questions.length ? null : Promise.reject(error)));
  const rows = questions.map(({ name, choice }) =>
    h("li", {}, h("span", { class: "grow" }, name), choice),
  );
  const lead = first.unmentioned
    ? "The source does not mention these variables. Does it call them something else?"
    : "These names are not among your variables. Say which is meant.";
  const { form, attempt } = openDialog({
    title: "Check the import",
    width: 560,
    body: [
      rows.length > 0 && h("p", {}, lead),
      rows.length > 0 && h("ul", { class: "plain-list unmatched" }, rows),
      outcome,
      overriding,
    ],
    confirm: "Import",
    async submit() {
      store.send((await edits()).edits, { label: "Import", tell: true });
      saved().then(commands.fit);
    },
  });
  form.onchange = () => attempt(rehearse);
  form.querySelector(".primary").focus();
}

/** Only a name that differs in case or punctuation is chosen beforehand. */
function aboutTheirs({ name, suggestions, likely = "" }, variables) {
  const others = variables.filter((variable) => !suggestions.includes(variable));
  const options = [
    ["", "Leave it out"],
    [UNMEASURED, "It was not measured: keep its paths"],
    ...suggestions.map((near) => [near, `${near} (similar)`]),
    ...others.map((other) => [other, other]),
  ];
  const choice = select(options, likely, { "aria-label": `Variable meant by ${name}` });
  return { name, choice, pair: () => [name, choice.value] };
}

function aboutOurs({ name, suggestions }) {
  const placeholder = suggestions.length ? `${suggestions.join(", ")}?` : "";
  const choice = h("input", { class: "input", placeholder, "aria-label": `Its name for ${name}` });
  return { name, choice, pair: () => [choice.value.trim(), name] };
}
