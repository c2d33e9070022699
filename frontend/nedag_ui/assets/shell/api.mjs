/* Calls the HTTP API, and knows which writes are still under way. */

import { toast } from "./dom.mjs";

export const API = "/api/v1";
const writes = new Set();

/** The error for an answer of the API. @param {number} status 0 if none came. @param {string} text */
export function failure(status, text) {
  /** @type {{message: string, code?: string, details?: any}} */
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
  const { code, details = {} } = error;
  // The message for a script names keys of the reading, where the page has buttons.
  const message = details.question ? `${details.question} See the Data step.` : error.message;
  return Object.assign(new Error(message), { status, code, details });
}

/** Give back the API's Response. @param {string} method @param {string} path @param {object} [body] JSON or FormData. @param {AbortSignal} [signal] */
export async function send(method, path, body, signal) {
  const json = body !== undefined && !(body instanceof FormData);
  const response = await fetch(API + path, {
    method,
    signal,
    headers: json ? { "Content-Type": "application/json" } : {},
    body: json ? JSON.stringify(body) : /** @type {FormData} */ (body),
  }).catch(() => Promise.reject(failure(0, "")));
  if (!response.ok) throw failure(response.status, await response.text());
  return response;
}

/** Give back the API's JSON. @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] Withdraws it, which stops the server's work. */
export async function request(method, path, body, signal) {
  const text = await (await send(method, path, body, signal)).text();
  return text ? JSON.parse(text) : null;
}

/** Hold `saved()` back until this write has ended. @template T @param {Promise<T>} write */
export function saving(write) {
  const show = () => document.body.classList.toggle("saving", writes.size > 0);
  const forget = () => writes.delete(write) && show();
  writes.add(write);
  show();
  write.then(forget, forget);
  return write;
}

/** Resolves once every edit has reached the server. */
export async function saved() {
  while (writes.size) await Promise.allSettled([...writes]);
}

let lastView = Promise.resolve();

/** Keep choices such as the run settings with a project, in the order made. @param {string} project @param {object} view */
export function saveView(project, view) {
  const write = () => request("PATCH", `/projects/${project}`, { view });
  lastView = saving(lastView.then(write).catch((error) => toast(error.message)));
}
