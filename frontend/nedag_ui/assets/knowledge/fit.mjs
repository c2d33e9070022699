/* "Does my diagram fit?" Once asked, the test follows every change until it is closed. */

import { request, saved } from "../shell/api.mjs";
import { h, iconButton, notice } from "../shell/dom.mjs";
import { counted, textButton } from "../shell/page.mjs";
import { drawEdge } from "./edits.mjs";
import { shownEdges, toKnowledge } from "./model.mjs";

const QUESTION = "Does my diagram fit?";
const MOST_SHOWN = 10;
const MOST_LISTED = 200;

const said = (p) => (p < 0.001 ? "p < 0.001" : `p = ${Number(p.toPrecision(2))}`);

export class Fit {
  #open = false;
  #unlinked = [];
  #asking = false;
  #answered = null;
  #answer = null;

  /** `redraw()` draws the side panel. */
  constructor(editor, redraw) {
    this.editor = editor;
    this.redraw = redraw;
    editor.store.addEventListener("change", () => this.#update(), { signal: editor.signal });
  }

  #question() {
    const knowledge = toKnowledge(this.editor.store.state);
    const selected = [...this.editor.store.state.selected.keys()];
    return this.#open ? JSON.stringify([knowledge, selected, this.#unlinked]) : null;
  }

  #set(open, unlinked = []) {
    [this.#open, this.#unlinked] = [open, unlinked];
    this.#update();
  }

  /** One request at a time. An answer to a drawing that has changed since is dropped. */
  async #update() {
    const { root, signal } = this.editor;
    const question = this.#question();
    if (question === this.#answered || signal.aborted) return;
    this.#show(null, null);
    if (question === null || this.#asking) return;
    this.#asking = true;
    await Promise.resolve(); // an edit shows first, and only then is sent
    await saved();
    const path = `/datasets/${root.dataset.dataset}/test`;
    const answer = await request("POST", path, { unlinked: this.#unlinked }).catch((error) => ({
      problem: error,
      claims: [],
    }));
    this.#asking = false;
    if (question !== this.#question()) this.#update();
    else if (!signal.aborted) this.#show(question, answer);
  }

  #show(question, answer) {
    [this.#answered, this.#answer] = [question, answer];
    const failed = (answer?.claims ?? []).filter((claim) => claim.failed);
    this.editor.graph.doubt(
      failed.slice(0, MOST_SHOWN).map((claim) => ({
        source: claim.a,
        target: claim.b,
        label: said(claim.p),
        choices: this.#remedies(claim),
      })),
    );
    this.redraw();
  }

  #title(name) {
    return this.editor.graph.nodes.get(name)?.data("title") || name;
  }

  /** [label, edge] for each way to mend a claim. A new arrow is like most of the others. */
  #remedies({ a, b, edges }) {
    const drawn = shownEdges(this.editor.store.state);
    const count = (kind) => drawn.filter((edge) => edge.kind === kind).length;
    const kind = count("initial") > count("required") ? "initial" : "required";
    return [
      ...edges.map(([source, target]) => [
        `Add ${this.#title(source)} → ${this.#title(target)}`,
        { source, target, kind },
      ]),
      ["Add a hidden cause", { source: a, target: b, kind: "hidden" }],
    ];
  }

  #words({ a, b, given, p }) {
    const alike = given.length
      ? `, given ${given.map((name) => this.#title(name)).join(", ")}`
      : "";
    return `${this.#title(a)} and ${this.#title(b)}${alike}: ${said(p)}`;
  }

  #card(claim) {
    const { store } = this.editor;
    const buttons = this.#remedies(claim).map(([label, edge]) =>
      textButton(label, () => store.edit(drawEdge, edge)),
    );
    const text = `The data link ${this.#words(claim)}.`;
    return notice(
      text,
      claim.failed ? "warning" : "info",
      h("div", { class: "row wrap" }, buttons),
    );
  }

  /** The button, once there are arrows to test, or the outcome. */
  section() {
    const { edges } = this.editor.store.state;
    if (!this.#open) {
      const arrows = [...edges.values()].filter((kinds) => kinds[0] !== "forbidden");
      const button = textButton(QUESTION, () => this.#set(true));
      button.title = "For a finished diagram: tests that what you left unlinked is unrelated";
      return arrows.length > 1 && h("section", { class: "section fit" }, button);
    }
    const close = iconButton("x", "Close the test", () => this.#set(false));
    return h(
      "section",
      { class: "section fit" },
      h("div", { class: "row" }, h("h2", { class: "grow" }, QUESTION), close),
      h("div", { class: "stack", role: "status" }, this.#outcome()),
    );
  }

  /** A question about the table can be answered from here. */
  #problem({ message, details }) {
    if (!details?.question) return notice(message, "warning");
    const resume = () => {
      this.#answered = null;
      this.#update();
    };
    const detail = { ...details, dataset: this.editor.root.dataset.dataset, resume };
    const ask = () => dispatchEvent(new CustomEvent("table-question", { detail }));
    return notice(details.question, "warning", textButton("Answer", ask));
  }

  #outcome() {
    if (!this.#answer) return h("p", { class: "muted small" }, "Testing…");
    const { problem, sentence, claims, undrawn, notices } = this.#answer;
    if (problem) return this.#problem(problem);
    const doubted = claims.filter((claim, at) => claim.failed || (!at && claim.p < 0.05));
    const include = textButton("Test them as unlinked", () => this.#set(true, undrawn), "quiet");
    const all = claims.slice(0, MOST_LISTED).map((claim) => h("li", {}, this.#words(claim)));
    return [
      h("p", { class: "small" }, sentence),
      ...doubted.slice(0, MOST_SHOWN).map((claim) => this.#card(claim)),
      ...notices.map(({ code, message }) =>
        h("p", { class: "muted small" }, message, code === "undrawn" && include),
      ),
      claims.length > 0 &&
        h(
          "details",
          { class: "small" },
          h("summary", {}, `${counted(claims.length, "pair")} that it claims to be unrelated`),
          h("ul", {}, all),
        ),
    ];
  }
}
