/* Small things that scripts ask of the page or the browser. */

import { send } from "./api.mjs";
import { h } from "./dom.mjs";
import { onMount } from "./events.mjs";

/** @param {number} number @param {string} noun */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const textButton = (label, onclick, look = "") =>
  h("button", { type: "button", class: `text-button ${look}`, onclick }, label);

export const field = (label, control, help) =>
  h("label", { class: "field" }, label, control, help && h("span", { class: "muted small" }, help));

/** A drop-down. @param {string[][]} options Pairs of value and label. @param {string} chosen */
export function select(options, chosen, attributes = {}) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { class: "input", ...attributes }, items);
}

export function formData(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value != null) form.append(name, value);
  return form;
}

/** Build the current page again from what the server holds. */
export function rebuild() {
  dash_clientside.set_props("route", { data: { path: location.pathname, at: Date.now() } });
}

/** Let the user pick a file. @returns {Promise<File | null>} Null if they cancel. */
export function chooseFile(accept = "") {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", accept, hidden: true });
    input.onchange = input.oncancel = () => {
      resolve(input.files[0] ?? null);
      input.remove();
    };
    // Safari reports no choice from an input outside the document.
    document.body.appendChild(input).click();
  });
}

/** Save a file from the API, and give back what it says about that file. @param {string} path @param {object} [body] @param {RegExp} [dropped] Taken out of its name. */
export async function download(path, body, dropped = /$/) {
  const response = await send(body ? "POST" : "GET", path, body);
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="([^"]+)"/.exec(disposition)?.[1];
  const href = URL.createObjectURL(
    new Blob([await response.blob()], { type: "application/octet-stream" }),
  );
  h("a", { href, download: name?.replace(dropped, "") ?? "" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return JSON.parse(decodeURIComponent(response.headers.get("Nedag-Notices") ?? "[]"));
}

// The server does not know the user's time zone.
onMount("time[datetime]", (time) => {
  const moment = new Date(time.dateTime);
  time.textContent = moment.toLocaleString([], {
    day: "numeric",
    month: "short",
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });
});
