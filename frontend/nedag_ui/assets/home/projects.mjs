/* What can be done to a project: open an example, rename, export, share, leave, delete. */

import { request, saved } from "../shell/api.mjs";
import { openDialog, refusal } from "../shell/dialog.mjs";
import { h, iconButton, toast } from "../shell/dom.mjs";
import { go, onAction } from "../shell/events.mjs";
import { counted, download, field, rebuild } from "../shell/page.mjs";

/** Handle an action with the project as it is now, and its path in the API. */
function onProject(action, handler) {
  onAction(action, async ({ project }) =>
    handler(await request("GET", `/projects/${project}`), `/projects/${project}`),
  );
}

onAction("open-example", async ({ example }, button) => {
  button.disabled = true;
  try {
    const project = await request("POST", "/projects", { example });
    go(`/projects/${project.id}/data`);
  } catch (error) {
    button.disabled = false;
    throw error;
  }
});

onAction("export-project", async ({ project }) => {
  // Safari unpacks a download whose name ends in .zip.
  const notices = await download(`/projects/${project}/archive`, undefined, /\.zip$/);
  if (notices.length) toast(notices.join(" "), "warning");
});

onProject("rename", (project, path) => {
  const input = h("input", { class: "input", value: project.name, required: true, maxlength: 200 });
  openDialog({
    title: "Rename the project",
    body: field("Name", input),
    confirm: "Rename",
    async submit() {
      if (!input.value.trim()) throw refusal("Type a name for the project.");
      await request("PATCH", path, { name: input.value });
      await saved();
      rebuild();
    },
  });
  input.select();
});

onProject("delete-project", (project, path) => {
  const runs = project.run_count
    ? `, its knowledge and ${counted(project.run_count, "run")}`
    : " and its knowledge";
  openDialog({
    title: `Delete “${project.name}”?`,
    body: h(
      "p",
      {},
      `Its table${runs} will be deleted for good. To keep a copy, export the project first.`,
    ),
    confirm: "Delete",
    danger: true,
    submit: () => request("DELETE", path).then(rebuild),
  });
});

onProject("leave-project", async (project, path) => {
  const { user } = await request("GET", "/session");
  openDialog({
    title: `Leave “${project.name}”?`,
    body: h(
      "p",
      {},
      `It will no longer be in your list. ${project.owner} keeps it, and can share it with you again.`,
    ),
    confirm: "Leave",
    submit: () => request("DELETE", `${path}/shares/${encodeURIComponent(user)}`).then(rebuild),
  });
});

onProject("share", (project, path) => {
  const list = h("ul", { class: "plain-list" });

  function show(users) {
    const row = (user) =>
      h(
        "li",
        {},
        h("span", { class: "grow" }, user),
        iconButton("x", `Stop sharing with ${user}`, () => attempt(() => remove(user))),
      );
    list.replaceChildren(...users.map(row));
  }

  async function remove(user) {
    await request("DELETE", `${path}/shares/${encodeURIComponent(user)}`);
    show((await request("GET", path)).shared_with);
  }

  show(project.shared_with);
  const { dialog, attempt } = openDialog({
    title: `Share “${project.name}”`,
    body: [
      h(
        "p",
        { class: "muted" },
        "People you share with can do nearly all that you can: download the data and the whole project, replace the table, change its reading and the knowledge, rename the project, and start, cancel and delete runs. Only you can share or delete it.",
      ),
      list,
      field(
        "User name",
        h("input", {
          class: "input",
          name: "user",
          required: true,
          autofocus: true,
          autocapitalize: "none",
        }),
      ),
    ],
    confirm: "Share",
    cancel: "Close",
    async submit({ user }) {
      show((await request("POST", `${path}/shares`, { user: user.value.trim() })).shared_with);
      user.value = "";
      return false;
    },
  });
  dialog.addEventListener("close", rebuild);
});
