/* Import from a file or pasted text, and export. */

import { request, saved } from "../shell/api.mjs";
import { openDialog, refusal } from "../shell/dialog.mjs";
import { h, notice, toast } from "../shell/dom.mjs";
import { counted, download, field, formData, select } from "../shell/page.mjs";
import { clearTiers, include, rename } from "./edits.mjs";
import { fromApi, shownEdges } from "./model.mjs";

const EDGES_AS = [
  ["", "Initial guesses, unless it is a whitelist or blacklist"],
  ["required", "Required"],
  ["initial", "Initial guesses"],
  ["forbidden", "Forbidden"],
];

export async function exportKnowledge({ store }, format) {
  await saved();
  const notices = await download(`${store.path}/export?format=${format}`);
  if (notices.length)
    openDialog({ title: "About this export", body: notices.map((text) => notice(text)) });
}

export function openImport(editor, { text = "", file = null } = {}) {
  const picker = h("input", { type: "file", name: "file" });
  if (file) {
    const transfer = new DataTransfer();
    transfer.items.add(file);
    picker.files = transfer.files;
  }
  const { form } = openDialog({
    title: "Import knowledge",
    width: 560,
    body: [
      field(
        "From a file",
        picker,
        "NEDAG JSON, Tetrad, DAGitty, GraphML, SIF, or a list of edges or tiers in CSV.",
      ),
      field(
        "Or paste a list",
        h(
          "textarea",
          { class: "input", name: "pasted", rows: 5, placeholder: "smoking -> tar\ntar -> cancer" },
          text,
        ),
        "One edge on each line, cause first. Two columns from a spreadsheet work too.",
      ),
      field(
        "Where the source does not say, its edges are",
        select(EDGES_AS, text ? editor.kind.replace("none", "forbidden") : "", { name: "edges" }),
      ),
      h(
        "label",
        { class: "row" },
        h("input", { type: "checkbox", name: "replace" }),
        "Clear what I have drawn first",
      ),
    ],
    confirm: "Import",
    async submit({ pasted, edges, replace }) {
      const source =
        picker.files[0] ?? (pasted.value.trim() && new File([pasted.value], "pasted.txt"));
      if (!source) throw refusal("Choose a file, or paste a list of edges.");
      const body = formData({
        file: source,
        edges_as: edges.value || null,
        keep_unmatched: "true",
      });
      const imported = await request(
        "POST",
        `/datasets/${editor.root.dataset.dataset}/knowledge/import`,
        body,
      );
      review(editor, imported, replace.checked);
    },
  });
  if (text || file) form.querySelector(".primary").focus();
}

/** Take the import at once, unless the user must first see a notice or settle a name. */
function review(editor, imported, replace) {
  const incoming = fromApi(imported);
  const { unmatched } = imported;
  const notices = imported.notices
    .filter((each) => each.code !== "unmatched_names")
    .map((each) => notice(each.message, each.level));
  if (!replace && incoming.order.length && editor.store.state.order.length) {
    notices.push(notice("The imported tiers will replace the ones that you have.", "warning"));
  }
  if (!unmatched.length && !notices.length) return apply(editor, incoming, replace);

  const choices = unmatched.map(({ name, suggestions }) => nameChoice(editor, name, suggestions));
  const lead = `${counted(unmatched.length, "name")} in the import ${unmatched.length === 1 ? "is" : "are"} not among your variables. Say which is meant.`;
  const row = (choice, index) =>
    h("li", {}, h("span", { class: "grow" }, unmatched[index].name), choice);
  openDialog({
    title: "Check the import",
    width: 560,
    body: [
      ...notices,
      unmatched.length > 0 && h("p", {}, lead),
      h("ul", { class: "plain-list unmatched" }, choices.map(row)),
    ],
    confirm: "Import",
    submit() {
      unmatched.forEach(({ name }, index) => rename(incoming, name, choices[index].value || null));
      apply(editor, incoming, replace);
    },
  });
}

function nameChoice({ graph }, name, suggestions) {
  const others = [...graph.nodes.keys()].filter((variable) => !suggestions.includes(variable));
  const options = [
    ...suggestions.map((near) => [near, `${near} (suggested)`]),
    ["", "Leave it out"],
    ...others.map((other) => [other, other]),
  ];
  return select(options, suggestions[0] ?? "", { "aria-label": `Variable meant by ${name}` });
}

function apply({ commands, store }, incoming, replace) {
  store.edit((draft) => {
    if (replace) {
      draft.edges.clear();
      clearTiers(draft);
    }
    include(draft, incoming);
  });
  commands.fit();
  const found = [
    [shownEdges(incoming).length, "edge"],
    [incoming.order.length, "tier"],
  ].filter(([number]) => number);
  if (found.length)
    toast(`Imported ${found.map((pair) => counted(...pair)).join(" and ")}.`, "success");
  else toast("The import held no edges or tiers.", "info");
}
