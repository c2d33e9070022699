/* Sends changes of the reading to the API, one after another, so that quick clicks lose none. */

import { request, saving } from "../shell/api.mjs";
import { openDialog } from "../shell/dialog.mjs";
import { h, toast } from "../shell/dom.mjs";
import { onAction } from "../shell/events.mjs";
import { chooseFile, formData, rebuild, textButton } from "../shell/page.mjs";

let queue = Promise.resolve();

const datasetPath = () => `/datasets/${document.querySelector(".data").dataset.dataset}`;
const onDataStep = (id, data) =>
  document.querySelector(".data") && dash_clientside.set_props(id, { data });

/** Resolves with the dataset as it then is, or with null if the API refused. */
export function changeReading(body, method = "PATCH") {
  const path = `${datasetPath()}/reading?if_current=true`;
  const change = queue
    .then(() => request(method, path, body))
    .catch((error) => {
      toast(error.message);
      if (error.code === "changed_meanwhile") rebuild();
      return null;
    })
    .finally(() => change === queue && onDataStep("data-changed", Date.now()));
  queue = change;
  return saving(change);
}

export async function openDataDialog(which) {
  await queue;
  onDataStep("data-open", { ...which, at: Date.now() });
}

onAction("data-dialog", ({ dialog }) => openDataDialog({ dialog }));

onAction("patch-reading", async (button) => {
  const patch = JSON.parse(button.patch);
  // A condition is of no use until its targets are known.
  if ((await changeReading(patch)) && patch.condition)
    await openDataDialog({ dialog: "experiments" });
});

/** A run that a question about the table stopped goes ahead once it is answered, or `resume` does. */
addEventListener("table-question", (/** @type {any} */ { detail }) => {
  const answer = (patch) =>
    attempt(async () => {
      await request("PATCH", `/datasets/${detail.dataset}/reading?if_current=true`, patch);
      dialog.close();
      if (detail.resume) detail.resume();
      else document.getElementById("run-button").click();
    });
  const answers = detail.fixes.map((fix) => textButton(fix.label, () => answer(fix.reading)));
  const { dialog, attempt } = openDialog({
    title: "Before you run",
    body: [h("p", {}, detail.question), h("div", { class: "row wrap" }, answers)],
    cancel: "Not now",
  });
});

onAction("read-targets", async ({ condition }) => {
  const file = await chooseFile();
  if (!file) return;
  const { targets, activity } = await request(
    "POST",
    `${datasetPath()}/targets`,
    formData({ file }),
  );
  await openDataDialog({ dialog: "experiments", condition, targets, activity });
});

onAction("restore-table", async ({ table }) => {
  await request("POST", `/datasets/${table}/restore`);
  rebuild();
});

onAction("reset-reading", () =>
  openDialog({
    title: "Take back all your changes?",
    body: h("p", {}, "The table will be read as it was when you added it."),
    confirm: "Take back all",
    submit: () => changeReading({}, "PUT"),
  }),
);
