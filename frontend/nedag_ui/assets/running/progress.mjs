/* Follows one run and keeps its progress card current. */

import { request } from "../shell/api.mjs";
import { onAction } from "../shell/events.mjs";

const QUICK_POLL_MS = 200;
const SLOW_POLL_MS = 1000;
const QUICK_FOR_MS = 30000;

export const underWay = (job) => ["queued", "running"].includes(job?.status);
const busy = (run) => underWay(run) || underWay(run.stability);

function timeLeft(seconds) {
  if (seconds == null) return null;
  if (seconds < 5) return "a few seconds left";
  if (seconds < 58) return `about ${5 * Math.round(seconds / 5)} seconds left`;
  if (seconds < 90) return "about a minute left";
  if (seconds < 5400) return `about ${Math.round(seconds / 60)} minutes left`;
  return `about ${Math.round(seconds / 3600)} hours left`;
}

/** The stage, the timing and the share done, which is null while nothing has begun. @returns {[string, string, number | null]} */
function describe(run) {
  const { stage, fraction, seconds_left: seconds, queue_place: place } = run.progress;
  const draws = run.status === "succeeded" ? run.stability : null;
  if ((draws ?? run).status === "queued") {
    const where = place > 1 ? `Place ${place} in the queue` : "Next in the queue";
    return [draws ? "Waiting to check stability" : "Waiting to start", where, null];
  }
  const done = draws ? `${draws.done} of ${draws.draws}` : `${Math.floor(100 * fraction)}%`;
  const timing = [done, timeLeft(seconds)].filter(Boolean).join(" · ");
  return draws
    ? ["Checking stability", timing, draws.done / draws.draws]
    : [stage, timing, fraction];
}

function show(card, [stage, timing, share]) {
  const write = (selector, text) => {
    const element = card.querySelector(selector);
    if (element.textContent !== text) element.textContent = text;
  };
  write(".run-stage", stage);
  write(".run-timing", timing);
  if (share === null) card.querySelector("progress").removeAttribute("value");
  else card.querySelector("progress").value = share;
}

/** Call `onChange(run)` now and after every poll, until the run rests or the signal aborts. */
export async function follow(run, card, signal, onChange) {
  const began = performance.now();
  card.dataset.run = run.id;
  while (!signal.aborted) {
    card.toggleAttribute("data-busy", busy(run));
    if (busy(run)) show(card, describe(run));
    onChange(run);
    if (!busy(run)) return;
    run = await next(
      run,
      card,
      signal,
      performance.now() - began < QUICK_FOR_MS ? QUICK_POLL_MS : SLOW_POLL_MS,
    );
  }
}

/** The run's next state. A run outlives a restart of the server, so keep asking through one. */
async function next(run, card, signal, wait) {
  for (; ; wait = SLOW_POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (signal.aborted) return run;
    try {
      return await request("GET", `/runs/${run.id}`);
    } catch (error) {
      if (error.status > 0 && error.status < 500) throw error;
      if (!signal.aborted)
        show(card, ["The server is not answering", "Trying again. Your run is not lost.", null]);
    }
  }
}

onAction("run-cancel", (_, button) =>
  request("POST", `/runs/${button.closest(".run-progress").dataset.run}/cancel`),
);
