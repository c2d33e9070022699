/* The dialog that lists everybody's changes, and takes back one's own, or as the owner any. */

import { openDialog } from "../shell/dialog.mjs";
import { h } from "../shell/dom.mjs";
import { textButton } from "../shell/page.mjs";
import { redraw } from "./redraw.mjs";

export function showHistory({ store }) {
  const list = h("ul", { class: "plain-list change-lists", tabindex: 0 });
  const row = ({ id, summary, author, may_undo: mayUndo, at, undone }) => {
    const step = undone === null ? "undo" : "redo";
    const when = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return h(
      "li",
      {},
      h(
        "div",
        { class: "grow small" },
        h(undone === null ? "div" : "s", {}, summary),
        h("div", { class: "muted" }, [author, when].filter(Boolean).join(" · ")),
      ),
      mayUndo && textButton(step === "undo" ? "Undo" : "Redo", () => store.travel(step, id)),
    );
  };
  const draw = () =>
    redraw(list, store.history.length ? store.history.map(row) : [h("li", {}, "No changes yet.")]);
  const { dialog } = openDialog({ title: "Changes of knowledge", body: list, width: 600 });
  store.addEventListener("change", draw);
  dialog.addEventListener("close", () => store.removeEventListener("change", draw));
  draw();
}
