/* Starts the Results step, and connects its buttons and Dash's callbacks to the workbench. */

import { onReady } from "../canvas/view.mjs";
import { request } from "../shell/api.mjs";
import { openDialog } from "../shell/dialog.mjs";
import { h, toast } from "../shell/dom.mjs";
import { go, onAction, onMount } from "../shell/events.mjs";
import { chooseFile, download, formData } from "../shell/page.mjs";
import { readCount } from "./count.mjs";
import { openTab, state } from "./state.mjs";
import { Workbench } from "./workbench.mjs";

let bench = null;

export const show = () => bench?.show().catch(tell);
export const select = (selection) => bench?.select(selection);

/** Go to a run that has just been started. */
export function visit(project, run) {
  if (!bench) return go(`/projects/${project}/results?run=${run}`);
  openTab("details");
  bench.open(run).catch(tell);
}

function tell(error) {
  if (error.status === undefined) throw error;
  toast(error.message);
}

onReady("result-canvas", (cy, signal) => {
  const mine = (bench = new Workbench(cy.container().closest(".results"), cy, signal));
  signal.addEventListener("abort", () => bench === mine && (bench = null));
  bench.open(new URLSearchParams(location.search).get("run")).catch(tell);
});

// Dash cannot set the name that makes a group open one at a time.
onMount(".result-topic", (topic) => {
  topic.setAttribute("name", "result-topic");
  topic.addEventListener("toggle", () => topic.open && topic.parentElement.scrollIntoView());
});

onAction("result-view", ({ view }) => bench.setView(view));
onAction("result-select", (selection) => bench.select(selection));
onAction("result-focus", ({ variable }) => bench.focus(variable ?? null));
onAction("result-unsettable", ({ variable }) => bench.ruleOut(variable));
onAction("result-open", ({ run }) => bench.open(run));

onAction("result-correct", (correction, button) => {
  dash_clientside.set_props("result-correction", { data: { ...correction, at: Date.now() } });
  // A double click must not start two runs.
  button.disabled = true;
  setTimeout(() => (button.disabled = false), 1500);
});

onAction("result-trust", ({ topic }) => {
  openTab("trust");
  document.getElementById(`trust-${topic}`).closest("details").open = true;
});

onAction("result-stability", async () => {
  const { id } = state.run;
  const draws = readCount(document.querySelector("#trust-stability").querySelector("input").value);
  if (!(draws >= 2 && draws <= 500))
    return toast("The number of subsamples must be a whole number from 2 to 500.");
  await request("POST", `/runs/${id}/stability`, { draws });
  await bench?.open(id);
});

onAction("result-compare", async ({ other, number }) => {
  if (other === undefined) return bench.compare(null);
  const run = state.run.id;
  const comparison = await request("GET", `/runs/${run}/compare?other=${other}`);
  bench?.compare({ ...comparison, run, reference: `run ${number}` });
});

onAction("result-reference", async () => {
  const run = state.run.id;
  const file = await chooseFile();
  if (!file) return;
  const comparison = await request("POST", `/runs/${run}/compare`, formData({ file }));
  bench?.compare({ ...comparison, run, reference: file.name });
});

onAction("result-delete", ({ run, number }) =>
  openDialog({
    title: `Delete run ${number}?`,
    body: h("p", {}, "Its result goes for good. Your data and knowledge stay."),
    confirm: "Delete",
    danger: true,
    async submit() {
      await request("DELETE", `/runs/${run}`);
      await bench.open(run === state.run.id ? null : state.run.id);
      state.comparison = state.selection = null; // makes the list and the summary anew
    },
  }),
);

onAction("result-download", async ({ format, columns }) => {
  const { controls, graph } = bench;
  const filter = controls.wholeGraph.checked ? {} : controls.filter;
  // A PDF folds the layers to its own width. A neighbourhood or a time course places only some nodes.
  const afresh =
    state.focus !== null ||
    bench.scene.folded ||
    (columns && controls.arrangement.value === "layered");
  const notices = await download(`/runs/${state.run.id}/export`, {
    format,
    columns: Number(columns ?? 2),
    positions: afresh ? null : graph.positions(),
    ...filter,
  });
  if (notices.length) toast(notices.join(" "), "warning");
});
