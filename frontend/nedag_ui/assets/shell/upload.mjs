/* Sends a dropped or chosen file from the browser straight to the API, with a progress bar. */

import { API, failure, request } from "./api.mjs";
import { openDialog, refusal } from "./dialog.mjs";
import { h, toast } from "./dom.mjs";
import { go, onAction } from "./events.mjs";
import { chooseFile, formData, rebuild } from "./page.mjs";

const taker = () => document.querySelector("[data-takes-table]");

/** POST a form. Resolves with the answer, or with null if the user cancels. */
function post(path, fields) {
  const bar = h("progress", { max: 1, value: 0, "aria-label": "Upload" });
  const stage = h("p", { class: "muted" }, "Sending the file…");
  const { dialog } = openDialog({ title: fields.file.name, body: [stage, bar], cancel: "Cancel" });
  const transfer = new XMLHttpRequest();
  transfer.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
  transfer.upload.onload = () => {
    stage.textContent = "Reading and checking it…";
    bar.removeAttribute("value");
    // The server has the file now, and would keep it whatever the dialog said.
    dialog.onclose = null;
    dialog.querySelector("button").disabled = true;
  };
  dialog.onclose = () => transfer.abort();
  transfer.open("POST", API + path);
  transfer.send(formData(fields));
  return new Promise((resolve, reject) => {
    transfer.onabort = () => resolve(null);
    transfer.onload = transfer.onerror = () => {
      if (transfer.status === 201) resolve(JSON.parse(transfer.responseText));
      else reject(failure(transfer.status, transfer.responseText));
      dialog.close();
    };
  });
}

async function uploadTable(file, projectId) {
  const limit = (await request("GET", "/session")).max_upload_mb;
  if (file.size > limit * 2 ** 20) {
    throw refusal(
      `${file.name} is larger than the limit of ${limit} MB. Save fewer rows or columns and try again.`,
    );
  }
  const options = { keep_unreadable: "true", keep_reading: "true", file };
  const send = (id) => post("/datasets", { project_id: id, ...options });
  if (projectId) {
    await send(projectId);
    return rebuild();
  }
  const name =
    file.name
      .replace(/\.\w+$/, "")
      .trim()
      .slice(0, 100) || undefined;
  const project = await request("POST", "/projects", { name });
  let dataset = null;
  try {
    dataset = await send(project.id);
  } finally {
    if (dataset) go(`/projects/${project.id}/data`);
    else await request("DELETE", `/projects/${project.id}`);
  }
}

async function importProject(file) {
  const project = await post("/projects/import", { file });
  if (project) go(`/projects/${project.id}`);
}

/** Whatever it is called: a zip file lists its members at its end. */
async function isArchive(file) {
  const [start, end] = await Promise.all([file.slice(0, 2).text(), file.slice(-65536).text()]);
  return start === "PK" && end.includes("project.json");
}

async function take(file) {
  const { takesTable: projectId, replaces } = taker().dataset;
  if (await isArchive(file)) return importProject(file);
  if (!replaces) return uploadTable(file, projectId);
  openDialog({
    title: "Replace the table?",
    body: h(
      "p",
      {},
      `${file.name} takes the place of ${replaces}. Your knowledge and earlier runs stay. So do your reading choices, where they apply; the others are listed. You can go back to the old file.`,
    ),
    confirm: "Replace",
    submit: () => uploadTable(file, projectId),
  });
}

onAction("choose-table", async () => {
  const file = await chooseFile();
  if (file) await take(file);
});

onAction("import-project", async () => {
  const file = await chooseFile();
  if (file) await importProject(file);
});

// The whole window takes a drop: a near miss would otherwise make the browser leave the page.
const highlight = (on) => document.body.classList.toggle("file-over", on);
const holdsFiles = (event) =>
  event.dataTransfer?.types.includes("Files") && event.target.type !== "file";

addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  highlight(true);
});

addEventListener("dragleave", (event) => highlight(event.relatedTarget !== null));

addEventListener("drop", async (event) => {
  highlight(false);
  if (!holdsFiles(event)) return;
  event.preventDefault();
  const { files } = event.dataTransfer;
  if (files.length !== 1) return toast("Drop one file at a time.", "info");
  if (!taker()) return dispatchEvent(new CustomEvent("nedag-file", { detail: files[0] }));
  try {
    await take(files[0]);
  } catch (error) {
    toast(error.message);
  }
});
