/* Tells the user what a change of knowledge does. */

import { request, saving } from "./api.mjs";
import { h, toast } from "./dom.mjs";
import { textButton } from "./page.mjs";

/**
 * @typedef {{id: string | null, summary: string, added: string[], replaced: string[],
 *   removed: string[], skipped: string[]}} Change
 */

const MOST_LISTED = 200;

/** The lists of a change, with those that touch earlier work open. @param {Change} change */
export function describeChange(change) {
  const list = (key) => {
    const phrases = change[key];
    const title = `${key[0].toUpperCase()}${key.slice(1)}: ${phrases.length.toLocaleString("en")}`;
    const items = phrases.slice(0, MOST_LISTED).map((phrase) => h("li", {}, phrase));
    if (phrases.length > items.length) items.push(h("li", {}, "…"));
    const open = key !== "added" || phrases.length < 6;
    return h("details", { open }, h("summary", {}, title), h("ul", { class: "small" }, items));
  };
  const lists = ["replaced", "removed", "skipped", "added"].filter((key) => change[key].length);
  return h("div", { class: "change-lists" }, lists.length ? lists.map(list) : "Nothing changes.");
}

/** A change in a sentence or two, with the other work that it left alone. @param {Change} change */
export function summaryOf({ summary, skipped }) {
  const more = skipped.length > 2 ? `, as do ${skipped.length - 2} more` : "";
  return skipped.length ? `${summary} Note: ${skipped.slice(0, 2).join("; ")}${more}.` : summary;
}

/** The ids of the changes that this tab has made, with `id` added. They outlast a reload. */
export function ownChanges(project, id = null) {
  const key = `changes of ${project}`;
  const ids = (sessionStorage.getItem(key) ?? "").split(" ").concat(id).filter(Boolean);
  if (id) sessionStorage.setItem(key, ids.slice(-MOST_LISTED).join(" "));
  return ids;
}

/** Say what a change did, with a button that takes it back. @param {string} project @param {Change} change */
export function announceChange(project, change) {
  ownChanges(project, change.id);
  async function undo() {
    const path = `/projects/${project}/knowledge`;
    try {
      const answer = await saving(request("POST", `${path}/history/${change.id}/undo`));
      toast(`Undone. ${summaryOf(answer.change)}`, "info");
      new BroadcastChannel(path).postMessage("saved");
    } catch (error) {
      toast(error.message);
    }
  }
  toast(summaryOf(change), "success", ...(change.id ? [textButton("Take it back", undo)] : []));
}
