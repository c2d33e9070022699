/* Modal dialogs. */

import { h, notice } from "./dom.mjs";
import { textButton } from "./page.mjs";

/**
 * Show a dialog. `submit(elements)` runs on confirmation; the dialog then closes, unless `submit`
 * returns false or the API refuses, whose message is shown. `attempt` does the same for any task.
 * @param {{title: string, body: any, confirm?: string, submit?: (elements: any) => unknown,
 *   danger?: boolean, cancel?: string, width?: number}} options
 */
export function openDialog({
  title,
  body,
  confirm,
  submit,
  danger = false,
  cancel = confirm ? "Cancel" : "Close",
  width,
}) {
  const problem = h("div", { role: "alert", hidden: true });
  const main =
    confirm && h("button", { class: `text-button primary ${danger ? "danger" : ""}` }, confirm);
  const buttons = h(
    "div",
    { class: "dialog-buttons" },
    textButton(cancel, () => dialog.close()),
    main,
  );
  const form = h("form", { class: "stack", onsubmit }, h("h2", {}, title), body, problem, buttons);
  const dialog = h(
    "dialog",
    { class: "dialog", "aria-label": title, style: width && `width: ${width}px` },
    form,
  );

  async function attempt(task) {
    problem.hidden = true;
    try {
      return await task();
    } catch (error) {
      if (error.status === undefined) throw error;
      problem.replaceChildren(notice(error.message, "error"));
      problem.hidden = false;
      return false;
    }
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (!main) return;
    main.disabled = true;
    const outcome = await attempt(() => submit(form.elements));
    main.disabled = false;
    if (outcome !== false) dialog.close();
  }

  dialog.addEventListener("close", () => dialog.remove());
  addEventListener("popstate", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, form, attempt };
}

/** An error for `submit` to throw, shown like one from the API. */
export const refusal = (message) => Object.assign(new Error(message), { status: 422 });
