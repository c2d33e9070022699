/* Joins scripts to the page that Dash builds: clicks, elements that appear, and the address. */

import { toast } from "./dom.mjs";

const actions = new Map();
const mounts = [];

/** Go to another address of the app without loading the page again. @param {string} url */
export function go(url) {
  history.pushState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Handle a click on anything with data-action=name. A refusal by the API becomes a toast.
 * @param {string} name
 * @param {(data: DOMStringMap, button: HTMLButtonElement) => unknown} handler
 */
export const onAction = (name, handler) => actions.set(name, handler);

document.addEventListener("click", async ({ target }) => {
  const element = /** @type {Element} */ (target).closest?.("[data-action]");
  try {
    await actions.get(element?.dataset.action)?.(element.dataset, element);
  } catch (error) {
    if (error.status === undefined) throw error;
    toast(error.message);
  }
});

/**
 * Call `setUp` whenever a match appears. The signal aborts when it goes.
 * @param {string} selector
 * @param {(element: any, signal: AbortSignal) => unknown} setUp
 */
export function onMount(selector, setUp) {
  mounts.push({ selector, setUp, live: new Map() });
  checkMounts();
}

function checkMounts() {
  for (const { selector, setUp, live } of mounts) {
    for (const [element, controller] of live) {
      if (element.isConnected) continue;
      live.delete(element);
      controller.abort();
    }
    for (const element of document.querySelectorAll(selector)) {
      if (live.has(element)) continue;
      live.set(element, new AbortController());
      setUp(element, live.get(element).signal);
    }
  }
}

new MutationObserver(checkMounts).observe(document.body, { childList: true, subtree: true });
