/* Holds the state, its undo history, and its way to the server. An edit shows before it is saved. */

import { request, saving } from "../shell/api.mjs";
import { toast } from "../shell/dom.mjs";
import { copy, empty, equal, fromApi, replay, same, toKnowledge, toPlain } from "./model.mjs";

const LONGEST_RETRY_MS = 4000;

export class Store extends EventTarget {
  state = empty();
  check = { conflicts: [], notices: [] };
  undos = [];
  redos = [];

  #stored = empty(); // the state at #revision on the server
  #sent = null; // the state in a write whose answer has not come
  #revision = -1;
  #writing = false;

  /** `arrange(state)` gives the state with a position for every variable. */
  constructor(projectId, arrange) {
    super();
    this.path = `/projects/${projectId}/knowledge`;
    this.arrange = arrange;
  }

  /** Start from the server's state, with any edits that a closed tab did not get to save. */
  async load() {
    const answer = await request("GET", this.path);
    const left = this.#unsavedEdits();
    if (left) [this.#stored, this.#sent, this.state] = left.map((plain) => plain && copy(plain));
    this.#receive(answer);
    this.#save();
  }

  /** Take in what another tab or user has changed. */
  async refresh() {
    if (this.#writing) return;
    const answer = await request("GET", this.path).catch(() => null);
    if (!answer || this.#writing || answer.revision < this.#revision) return;
    if (answer.revision > this.#revision) this.#receive(answer);
    else this.#setCheck(answer);
  }

  edit(change, ...details) {
    const draft = copy(this.state);
    change(draft, ...details);
    const after = this.arrange(draft);
    if (!equal(this.state, after)) {
      this.undos.push([this.state, after]);
      this.redos = [];
    }
    this.#show(after);
    this.#save();
  }

  undo() {
    this.#travel(this.undos, this.redos);
  }

  redo() {
    this.#travel(this.redos, this.undos);
  }

  #travel(from, to) {
    if (!from.length) return;
    const [before, after] = from.pop();
    to.push([after, before]);
    this.#show(this.arrange(replay(after, before, this.state)));
    this.#save();
  }

  #show(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  #setCheck({ conflicts, notices }) {
    if (same(this.check, { conflicts, notices })) return;
    this.check = { conflicts, notices };
    this.dispatchEvent(new Event("check"));
  }

  /** Put our unsaved edits on top of the server's newer state. */
  #receive(answer) {
    const arrived = this.#sent && same(toKnowledge(this.#sent), toKnowledge(fromApi(answer)));
    const base = arrived ? this.#sent : this.#stored;
    this.#stored = this.arrange(fromApi(answer, base));
    this.#sent = null;
    this.#revision = answer.revision;
    this.#show(this.arrange(replay(base, this.state, this.#stored)));
    this.#setCheck(answer);
  }

  #save() {
    this.#keepUnsavedEdits();
    if (!this.#writing && !equal(this.state, this.#stored)) saving(this.#writeAll());
  }

  async #writeAll() {
    this.#writing = true;
    let failures = 0;
    while (this.#sent || !equal(this.state, this.#stored)) {
      try {
        await this.#write();
        failures = 0;
      } catch (error) {
        if (error.status === undefined) throw error;
        if (error.status === 401) return; // the edits wait in this browser until the user is back
        if (error.status >= 400 && error.status < 500) this.#giveUp(error);
        else await this.#waitOut(error, failures++);
      }
    }
    this.#writing = false;
    this.#keepUnsavedEdits();
    document.body.classList.remove("unsaved");
    this.dispatchEvent(new Event("saved"));
  }

  async #write() {
    // After a failure, ask first: the write may have arrived although its answer did not.
    if (this.#sent) return this.#receive(await request("GET", this.path));
    const sent = (this.#sent = this.state);
    this.#keepUnsavedEdits();
    const body = {
      revision: this.#revision,
      knowledge: toKnowledge(sent),
      positions: Object.fromEntries(sent.positions),
    };
    try {
      const answer = await request("PUT", this.path, body);
      [this.#stored, this.#sent, this.#revision] = [sent, null, answer.revision];
      this.#setCheck(answer);
    } catch (error) {
      if (error.status !== 409) throw error;
      this.#sent = null;
      this.#receive(await request("GET", this.path));
    }
  }

  #giveUp(error) {
    toast(`Your last edit could not be saved, and is undone. ${error.message}`);
    this.#sent = null;
    this.#show(this.#stored);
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

  #keepUnsavedEdits() {
    const states = [this.#stored, this.#sent, this.state];
    try {
      if (!this.#sent && equal(this.state, this.#stored)) localStorage.removeItem(this.path);
      else
        localStorage.setItem(
          this.path,
          JSON.stringify({ version: 1, states: states.map((state) => state && toPlain(state)) }),
        );
    } catch {
      // The browser's storage is full or switched off. Saving to the server does not need it.
    }
  }

  #unsavedEdits() {
    try {
      const kept = JSON.parse(localStorage.getItem(this.path));
      return kept?.version === 1 ? kept.states : null;
    } catch {
      return null;
    }
  }
}
