/* Builds elements, notices and toasts. */

/** @typedef {"info" | "warning" | "error" | "success"} Level */

const ICONS = {
  info: "info",
  warning: "triangle-alert",
  error: "circle-alert",
  success: "circle-check",
};

/**
 * Build an element. Strings become text, so a user's words are never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** @param {string} name One of Lucide's. */
export function icon(name) {
  const style = `--icon: url(/assets/icons/${name}.svg)`;
  return h("span", { class: "icon", "aria-hidden": "true", style });
}

/** @param {string} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick, attributes = {}) {
  const usual = { type: "button", class: "icon-button", title: label, "aria-label": label };
  return h("button", { ...usual, onclick, ...attributes }, icon(name));
}

/** @param {string} message @param {Level} level */
export function notice(message, level = "info", ...extras) {
  const body = h("div", { class: "notice-body" }, h("div", {}, message), ...extras);
  return h("div", { class: `notice notice-${level}` }, icon(ICONS[level]), body);
}

/** A passing notice, which takes the place of the last. @param {string} message @param {Level} level */
export function toast(message, level = "error", ...extras) {
  const list =
    document.querySelector(".toasts") ?? document.body.appendChild(h("div", { class: "toasts" }));
  const item = notice(message, level, ...extras);
  item.classList.add("toast");
  item.role = level === "error" ? "alert" : "status";
  item.append(iconButton("x", "Dismiss", () => item.remove()));
  list.replaceChildren(item);
  setTimeout(() => item.remove(), level === "error" || extras.length ? 20000 : 6000);
}
