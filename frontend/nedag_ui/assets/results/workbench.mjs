/* Keeps the canvas and the controls in step with the state. */

import { follow, underWay } from "../running/progress.mjs";
import { request, saveView } from "../shell/api.mjs";
import { toast } from "../shell/dom.mjs";
import { Controls, drawScale } from "./controls.mjs";
import { Graph } from "./graph.mjs";
import { around, forming, layered } from "./layout.mjs";
import { openTab, state } from "./state.mjs";

const SHEET_DELAY_MS = 120;
const MOST_NODES_TO_READ = 40;

export class Workbench {
  #following = new AbortController();
  #sheetTimer;
  #layouts = 0;
  #layered = null;
  #part = null;

  constructor(root, cy, signal) {
    this.root = root;
    this.setup = JSON.parse(root.dataset.setup);
    this.view = this.setup.view;
    this.graph = new Graph(cy, {
      onPick: (picked) => this.select(picked ?? {}),
      onDrag: (positions) => this.#keep(positions),
    });
    this.controls = new Controls(root, {
      onFilter: () => this.#filter(),
      onCandidates: () => this.#draw(),
      onArrange: (arrangement) => {
        this.#save({ arrangement });
        this.#arrange();
      },
      onFind: (text) => this.#find(text),
    });
    cy.on("zoom", () => this.#scale());
    signal.addEventListener("abort", () => {
      this.#following.abort();
      clearTimeout(this.#sheetTimer);
    });
    state.unsettable = this.view.unsettable ?? [];
    this.setView("graph");
  }

  /** The scene of the run on show, once the server has built it. */
  get scene() {
    const { scene, run } = state;
    return scene && scene.run === run?.id ? scene : null;
  }

  /** Show the run with this id, or else the project's latest. */
  async open(id) {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    const runs = await request("GET", `/runs?project_id=${this.setup.project}`);
    if (signal.aborted) return;
    const run = runs.find((each) => each.id === id) ?? runs[0] ?? null;
    if (id && run?.id !== id) toast("That run has been deleted.", "info");
    history.replaceState(history.state, "", run ? `?run=${run.id}` : location.pathname);
    if (run?.id !== state.run?.id || !run) this.#clear();
    if (!run) return this.#update(null, signal);
    follow(run, this.root.querySelector(".run-progress"), signal, (latest) =>
      this.#update(latest, signal),
    ).catch((error) => {
      if (error.status === undefined) throw error;
      if (error.status === 404 && !signal.aborted) this.open(run.id);
    });
  }

  /** Draw the scene, or the neighbourhood in focus. */
  async show() {
    const [{ scene }, { focus }, turn] = [this, state, ++this.#layouts];
    if (!scene) return;
    const part = focus === null ? scene : around(scene, focus);
    const positions = await layered(part, this.graph.room);
    if (turn !== this.#layouts || !this.scene) return;
    const moved = JSON.stringify(positions) !== JSON.stringify(this.#layered);
    this.#layered = positions;
    this.root.dataset.phase = scene.comparing ? "comparing" : "ready";
    const title = scene.nodes.find(({ data }) => data.name === focus)?.data.title ?? focus;
    this.controls.reportFocus(title, part.nodes.length, scene.nodes.length);
    this.#part = part;
    this.#draw(moved);
  }

  #draw(fit = false) {
    const part = this.#part;
    const candidates = this.controls.candidates.checked ? part.candidates : [];
    this.graph.draw({ ...part, edges: [...part.edges, ...candidates] });
    this.#arrange({ fit });
    this.#filter();
    this.graph.highlight(state.selection);
  }

  /** Rule a variable out for experiments, or with none bring all back. */
  ruleOut(variable) {
    state.unsettable = variable === undefined ? [] : [...state.unsettable, variable];
    this.#save({ unsettable: state.unsettable });
  }

  /** Draw only this variable and its neighbours, or everything for null. */
  focus(variable) {
    state.focus = variable;
    this.setView("graph");
  }

  /** Select {source, target} or {variable}, or nothing. @param {Record<string, string>} what */
  select({ source, target, variable } = {}) {
    if (!this.scene) return;
    const pair = source === target ? null : { source, target };
    state.selection = variable === undefined ? pair : { variable };
    if (state.selection) openTab("details");
    // What is chosen outside the neighbourhood on show brings its own into view.
    const hidden = Object.values(state.selection ?? {}).find(
      (n) =>
        !Object.hasOwn(this.#layered ?? {}, n) &&
        this.scene.nodes.some(({ data }) => data.name === n),
    );
    if (state.focus !== null && hidden !== undefined) this.focus(hidden);
    else this.graph.highlight(state.selection);
  }

  /** Lay the API's comparison over the run, or end the comparison with null. */
  compare(comparison) {
    this.select();
    state.focus = null;
    state.comparison = comparison;
    if (!comparison) return;
    this.setView("graph");
    openTab("history");
  }

  setView(view) {
    this.root.dataset.view = view;
    for (const button of this.root.querySelectorAll("[data-action=result-view]")) {
      button.setAttribute("aria-pressed", button.dataset.view === view);
    }
    this.#filter();
  }

  #clear() {
    this.forming =
      this.#layered =
      state.focus =
      state.scene =
      state.selection =
      state.comparison =
      state.sheet =
        null;
    this.controls.reset();
    this.controls.report(0, 0);
    this.controls.reportFocus(null);
    this.setView("graph");
  }

  #update(run, signal) {
    const differ = (a, b, keys) => keys.some((key) => a?.[key] !== b?.[key]);
    const { stability = null, progress, ...rest } = run ?? {};
    if (!run || differ(run, state.run, ["id", "status"])) state.run = run && rest;
    if (differ(stability, state.stability, ["status", "draws"])) state.stability = stability;
    if (!this.#layered) this.root.dataset.phase = run?.status ?? "none";
    if (underWay(run)) this.#form(progress.edges ?? [], signal);
  }

  /** Draw the best graph so far. */
  async #form(edges, signal) {
    const key = JSON.stringify(edges);
    if (key === this.forming) return;
    this.forming = key;
    const scene = forming(this.setup, edges);
    const positions = await layered(scene, this.graph.room).catch(() => null);
    if (!positions || signal.aborted || this.scene || key !== this.forming) return;
    this.graph.draw(scene);
    this.graph.arrange(positions, { glide: true });
  }

  #arrange({ fit = true } = {}) {
    const { scene, view } = this;
    if (!scene || !this.#layered) return;
    const names = Object.keys(this.#layered);
    const others = state.focus === null ? { own: scene.own, dragged: view.dragged ?? {} } : {};
    const choices = { layered: this.#layered, ...others };
    const complete = Object.keys(choices).filter((key) =>
      names.every((name) => Object.hasOwn(choices[key], name)),
    );
    const chosen = complete.includes(view.arrangement) ? view.arrangement : "layered";
    this.controls.offer(scene, complete, chosen);
    this.graph.arrange(choices[chosen], { tiers: chosen === "layered" ? scene.tiers : [], fit });
    this.#scale();
  }

  #keep(dragged) {
    if (!this.scene || state.focus !== null) return this.graph.arrange(dragged, { fit: false });
    this.#save({ arrangement: "dragged", dragged });
    this.#arrange({ fit: false });
  }

  #save(change) {
    Object.assign(this.view, change);
    saveView(this.setup.project, change);
  }

  #filter() {
    if (!this.scene) return;
    const { edges, candidates, comparing } = this.scene;
    const shown = comparing ? edges : this.controls.passing(edges);
    const drawn = [...shown, ...this.controls.passing(candidates)];
    this.graph.filter(new Set(drawn.map((edge) => edge.data.id)));
    this.controls.report(shown.length, edges.length);
    const { view } = this.root.dataset;
    const sheet = view === "graph" ? null : { view, edges: shown.map((edge) => edge.data.pair) };
    clearTimeout(this.#sheetTimer);
    this.#sheetTimer = setTimeout(() => (state.sheet = sheet), SHEET_DELAY_MS);
  }

  #find(text) {
    const nodes = (this.scene?.nodes ?? []).map(({ data }) => data);
    const named = (matches) => nodes.find(({ title, name }) => [title, name].some(matches))?.name;
    const variable =
      named((name) => name === text) ??
      named((name) => name.toLowerCase().includes(text.toLowerCase()));
    if (variable === undefined) return toast(`No variable has “${text}” in its name.`, "info");
    this.select({ variable });
    if (nodes.length > MOST_NODES_TO_READ || state.focus !== null) this.focus(variable);
    else this.graph.reveal(variable);
  }

  #scale() {
    if (this.scene?.scale)
      drawScale(this.root.querySelector(".result-scale"), this.scene.scale, this.graph.cy.zoom());
  }
}
