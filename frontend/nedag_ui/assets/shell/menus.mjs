/* Drop-down menus close on a choice, a click elsewhere or Escape. Pages name the browser's tab. */

import { onMount } from "./events.mjs";

const openMenus = () =>
  [...document.querySelectorAll("details")].filter((each) => each.matches(".menu[open]"));

document.addEventListener("click", (event) => {
  if (/** @type {Element} */ (event.target).closest?.(".menu-list summary")) return;
  for (const menu of openMenus()) {
    if (!event.composedPath().includes(menu.firstElementChild)) menu.open = false;
  }
});

const MARGIN = 8;

/** A menu hangs from its button's right edge, unless that would take it out of the window. */
function keepInWindow(list) {
  list.style.right = "";
  const { left, top } = list.getBoundingClientRect();
  list.style.right = `${Math.min(0, left - MARGIN)}px`;
  list.style.maxHeight = `${innerHeight - top - MARGIN}px`;
}

const placeMenus = () => openMenus().forEach((menu) => keepInWindow(menu.lastElementChild));
document.addEventListener("toggle", placeMenus, true);
addEventListener("resize", placeMenus);

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

onMount(".page-title", (title) => (document.title = title.textContent));
