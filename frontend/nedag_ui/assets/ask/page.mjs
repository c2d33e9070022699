/* The Ask step's buttons. They reach ask/page.py through one store. */

import { toast } from "../shell/dom.mjs";
import { onAction, onMount } from "../shell/events.mjs";

/** @param {object} request */
function send(request) {
  dash_clientside.set_props("ask-request", { data: { ...request, at: Date.now() } });
}

/** @param {HTMLElement} button @param {string} selector */
const inChecklist = (button, selector) => [
  ...button.closest(".ask-checklist").querySelectorAll(`.choices ${selector}`),
];

/** @param {Element} button */
function press(button) {
  for (const each of button.parentElement.children) {
    each.setAttribute("aria-pressed", String(each === button));
  }
}

// A new answer is read from its top, unless it only follows a choice of mediators further down.
let stay = false;
onMount(".ask-card h2", (heading) => {
  if (!stay) heading.closest(".ask-main").scrollTo(0, 0);
  stay = false;
});

onAction("ask", ({ question, fix }, button) => {
  stay = button.closest(".ask-chips") !== null;
  send({ question: JSON.parse(question), fix: fix && JSON.parse(fix) });
});
onAction("ask-open", ({ id }) => send({ open: id }));
onAction("ask-forget", ({ id }) => {
  const shown = document.querySelector(".ask-kept [aria-current] button");
  send({ forget: id, open: shown?.dataset.id });
});

onAction("ask-place", (_, button) => press(button));
onAction("ask-place-all", ({ place }, button) => {
  for (const each of inChecklist(button, `[data-place=${place}]`)) press(each);
});

onAction("ask-confirm", ({ question }, button) => {
  const [before, after] = ["before", "after"].map((place) =>
    inChecklist(button, `[data-place=${place}][aria-pressed=true]`).map((b) => b.dataset.variable),
  );
  if (!before.length && !after.length) return toast("Choose Yes or No first.", "info");
  const asked = JSON.parse(question);
  const through = (asked.through ?? []).filter((name) => !before.includes(name));
  send({ question: { ...asked, before, after, through } });
});
