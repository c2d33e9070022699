/* Holds the state and sends its changes to the server, one at a time. An edit shows at once. */

import { request, saving } from "../shell/api.mjs";
import { announceChange, ownChanges, summaryOf } from "../shell/changes.mjs";
import { toast } from "../shell/dom.mjs";
import { Refused } from "./edits.mjs";
import { empty, fromApi, newId, same } from "./model.mjs";
import { applied, placing } from "./operations.mjs";

const LONGEST_RETRY_MS = 4000;

export class Store extends EventTarget {
  state = empty();
  check = { conflicts: [], notices: [] };
  history = [];

  #stored = empty(); // the state at #revision on the server
  #waiting = []; // changes {id, edits, label, tell}, and steps {step, id} through the history
  #revision = -1;
  #writing = false;

  /** `arrange(state)` gives the state with a position for every variable. */
  constructor(project, arrange) {
    super();
    this.project = project;
    this.path = `/projects/${project}/knowledge`;
    this.arrange = arrange;
  }

  /** Start from the server's state, with any changes that a closed tab did not get to save. */
  async load() {
    const answer = await request("GET", this.path);
    this.#waiting = this.#leftOver();
    this.#receive(answer);
    this.#save();
  }

  /** Take in what another tab or user has changed. */
  async refresh() {
    if (this.#writing) return;
    const answer = await request("GET", this.path).catch(() => null);
    if (answer && !this.#writing && answer.revision >= this.#revision) this.#receive(answer);
  }

  /** Make one of edits.mjs's changes. It is sent even if it only says again what stands. */
  edit(change, ...details) {
    let edits;
    try {
      edits = change(this.state, ...details);
    } catch (error) {
      if (error instanceof Refused) return toast(error.message, "warning");
      throw error;
    }
    const after = this.arrange(applied(this.state, edits)).positions;
    const said = edits.filter(({ op }) => op !== "place");
    // Positions that the page chose are saved too, so that nothing jumps on the next visit.
    const { positions } = applied(this.#stored, this.#operations());
    if (said.length || placing(this.state.positions, after).length)
      this.send([...said, ...placing(positions, after)]);
    else this.#show();
  }

  /** Make the API's edits as one change. With `tell`, say afterwards what it did. */
  send(edits, { label = "", tell = false } = {}) {
    this.#waiting.push({ id: newId(), edits, label, tell });
    this.#show();
    this.#save();
  }

  /** Undo or redo this change, or else the next of one's own. */
  travel(step, id = null) {
    this.#waiting.push({ step, id });
    this.#save();
  }

  /** Whether there is something to undo, or to redo. @param {"undo" | "redo"} step */
  can(step) {
    return this.#waiting.length > 0 || this.#next(step) !== undefined;
  }

  #next(step) {
    const here = ownChanges(this.project);
    const own = this.history.filter(({ id, mine }) => mine && (!here.length || here.includes(id)));
    if (step === "undo") return own.find(({ undone }) => undone === null)?.id;
    const undone = own.filter((each) => each.undone > own[0].revision);
    return undone.sort((a, b) => b.undone - a.undone)[0]?.id;
  }

  #operations() {
    return this.#waiting.flatMap(({ edits = [] }) => edits);
  }

  #show() {
    this.state = this.arrange(applied(this.#stored, this.#operations()));
    this.dispatchEvent(new Event("change"));
  }

  #receive(answer) {
    const check = { conflicts: answer.conflicts, notices: answer.notices };
    if (answer.revision === this.#revision && same(check, this.check)) return;
    [this.#stored, this.#revision] = [fromApi(answer), answer.revision];
    [this.history, this.check] = [answer.history, check];
    this.#show();
  }

  #save() {
    this.#keepWaiting();
    if (!this.#writing && this.#waiting.length) saving(this.#writeAll());
  }

  async #writeAll() {
    this.#writing = true;
    for (let failures = 0; this.#waiting.length; this.#keepWaiting()) {
      try {
        await this.#write(this.#waiting[0]);
        failures = 0;
      } catch (error) {
        if (error.status === undefined) throw error;
        if (error.status === 401) return; // the edits wait in this browser until the user is back
        if (error.status >= 400 && error.status < 500) this.#giveUp(error);
        else await this.#waitOut(error, failures++);
      }
    }
    this.#writing = false;
    document.body.classList.remove("unsaved");
    this.dispatchEvent(new Event("saved"));
  }

  /** Each request names its change, so one that is sent twice counts once. */
  async #write(item) {
    const { step, tell, ...change } = item;
    if (step) item.id ??= this.#next(step);
    const address = step ? `history/${item.id}/${step}` : "edits";
    const answer =
      item.id && (await request("POST", `${this.path}/${address}`, step ? {} : change));
    this.#waiting.shift();
    if (!answer) return this.#show();
    if (!step) ownChanges(this.project, answer.change.id);
    this.#revision = -1;
    this.#receive(answer);
    const { replaced, removed, skipped } = answer.change;
    const overrides = change.edits?.some(({ op }) => op === "set_edge" || op === "remove_tier");
    if (step && skipped.length) toast(summaryOf(answer.change), "info");
    else if (tell || skipped.length || (overrides && replaced.length + removed.length > 0))
      announceChange(this.project, answer.change);
  }

  #giveUp(error) {
    toast(`Your last edit could not be saved, and is undone. ${error.message}`);
    this.#waiting.shift();
    this.#show();
  }

  #waitOut(error, failures) {
    if (!failures)
      toast(
        `${error.message} Your edits are kept in this browser and will be saved as soon as possible.`,
        "warning",
      );
    document.body.classList.add("unsaved");
    return new Promise((wake) => setTimeout(wake, Math.min(LONGEST_RETRY_MS, 250 * 2 ** failures)));
  }

  #keepWaiting() {
    const changes = this.#waiting.filter(({ edits }) => edits);
    try {
      if (changes.length) localStorage.setItem(this.path, JSON.stringify({ changes }));
      else localStorage.removeItem(this.path);
    } catch {
      // The browser's storage is full or switched off. Saving to the server does not need it.
    }
  }

  #leftOver() {
    try {
      return JSON.parse(localStorage.getItem(this.path))?.changes ?? [];
    } catch {
      return [];
    }
  }
}
