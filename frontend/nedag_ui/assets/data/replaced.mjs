/* Builds a project's page again once a colleague or another tab has replaced its table,
   or once the project is no longer there for this user. */

import { request, saved } from "../shell/api.mjs";
import { toast } from "../shell/dom.mjs";
import { rebuild } from "../shell/page.mjs";

const POLL_MS = 5000;

/** @returns {DOMStringMap | undefined} The project and table that the page was built for. */
const shown = () => document.querySelector("[data-shown-table]")?.dataset;

async function check() {
  const { shownProject, shownTable } = shown() ?? {};
  if (!shownProject || document.hidden || document.querySelector("dialog[open]")) return;
  const project = await request("GET", `/projects/${shownProject}`).catch((error) => {
    if (error.status !== 404) return;
    toast("This project has been deleted, or is no longer shared with you.");
    rebuild();
  });
  await saved();
  const still = shown()?.shownProject === shownProject && shown().shownTable === shownTable;
  if (!project || !still || (project.dataset?.id ?? "") === shownTable) return;
  toast(`The project's table is now ${project.dataset?.name ?? "deleted"}.`, "info");
  rebuild();
}

setInterval(check, POLL_MS);
addEventListener("focus", check);
document.addEventListener("visibilitychange", check);
