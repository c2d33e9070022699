/* Drop-down menus close on a choice, a click elsewhere or Escape. Pages name the browser's tab. */

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) {
    if (!menu.firstElementChild.contains(event.target)) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

nedag.onMount(".page-title", (title) => (document.title = title.textContent));
