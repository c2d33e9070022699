/* window.nedag: what every script on the page shares. */

window.nedag = (() => {
  const API = "/api/v1";
  const actions = new Map();
  const mounts = [];
  const writes = new Set();

  /** Build an element. Strings become text, so a user's words are never read as HTML. */
  function h(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element[name] = value;
      else if (value !== false && value != null)
        element.setAttribute(name, value === true ? "" : value);
    }
    element.append(...children.flat().filter((child) => child != null && child !== false));
    return element;
  }

  const icon = (name) =>
    h("span", {
      class: "icon",
      "aria-hidden": "true",
      style: `--icon: url(/assets/icons/${name}.svg)`,
    });

  const iconButton = (name, label, onclick, attributes = {}) =>
    h(
      "button",
      {
        type: "button",
        class: "icon-button",
        title: label,
        "aria-label": label,
        onclick,
        ...attributes,
      },
      icon(name),
    );

  function notice(message, level = "info", ...extras) {
    const icons = {
      info: "info",
      warning: "triangle-alert",
      error: "circle-alert",
      success: "circle-check",
    };
    const body = h("div", { class: "notice-body" }, h("div", {}, message), ...extras);
    return h("div", { class: `notice notice-${level}` }, icon(icons[level]), body);
  }

  function toast(message, level = "error") {
    const list =
      document.querySelector(".toasts") ?? document.body.appendChild(h("div", { class: "toasts" }));
    const item = notice(message, level);
    item.classList.add("toast");
    item.role = level === "error" ? "alert" : "status";
    item.append(iconButton("x", "Dismiss", () => item.remove()));
    list.replaceChildren(item);
    setTimeout(() => item.remove(), level === "error" ? 20000 : 6000);
  }

  /** The error for an answer of the API. Status 0 means that none came. */
  function failure(status, text) {
    let error = {
      message: "NEDAG's server did not answer. Check that it is running, then try again.",
    };
    try {
      error = JSON.parse(text).error ?? error;
    } catch {
      if (status) error = { message: `NEDAG's server answered with error ${status}. Try again.` };
    }
    if (status === 401 && location.pathname !== "/login") {
      location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
    }
    return Object.assign(new Error(error.message), {
      status,
      code: error.code,
      details: error.details ?? {},
    });
  }

  /** Call the API with JSON or FormData, and give back its Response. */
  async function send(method, path, body) {
    const json = body !== undefined && !(body instanceof FormData);
    const response = await fetch(API + path, {
      method,
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
    }).catch(() => Promise.reject(failure(0, "")));
    if (!response.ok) throw failure(response.status, await response.text());
    return response;
  }

  async function request(method, path, body) {
    const text = await (await send(method, path, body)).text();
    return text ? JSON.parse(text) : null;
  }

  /** Hold `saved()` back until this write has ended. */
  function saving(write) {
    const show = () => document.body.classList.toggle("saving", writes.size > 0);
    const forget = () => {
      writes.delete(write);
      show();
    };
    writes.add(write);
    show();
    write.then(forget, forget);
    return write;
  }

  /** Resolves once every edit has reached the server. */
  async function saved() {
    while (writes.size) await Promise.allSettled([...writes]);
  }

  /** Go to another address of the app without loading the page again. */
  function go(url) {
    history.pushState({}, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** Call `handler(element.dataset, element)` on a click on anything with data-action=name. */
  const onAction = (name, handler) => actions.set(name, handler);

  document.addEventListener("click", async (event) => {
    const element = event.target.closest?.("[data-action]");
    try {
      await actions.get(element?.dataset.action)?.(element.dataset, element);
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    }
  });

  /** Call `setUp(element, signal)` whenever a match appears. The signal aborts when it goes. */
  function onMount(selector, setUp) {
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

  return {
    API,
    h,
    icon,
    iconButton,
    notice,
    toast,
    failure,
    send,
    request,
    saving,
    saved,
    go,
    onAction,
    onMount,
  };
})();
