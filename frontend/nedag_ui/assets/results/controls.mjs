/* The filter, the choice of arrangement, the search box and the legend's scale. */

import { h, notice } from "../shell/dom.mjs";
import { counted, select, textButton } from "../shell/page.mjs";

const ARRANGEMENTS = [
  ["layered", "Layered"],
  ["own", "As under Knowledge"],
  ["dragged", "As dragged here"],
];

const MEASURES = [
  ["chance", "Chance from"],
  ["strength", "Strength from"],
];

export class Controls {
  #strongest = 1;

  constructor(root, { onFilter, onCandidates, onArrange, onFind }) {
    this.root = root;
    this.slider = h("input", {
      type: "range",
      min: 0,
      step: 0.01,
      value: 0,
      "aria-label": "Least value to show",
      oninput: onFilter,
    });
    this.least = h("span", { class: "result-least" });
    this.measure = select(MEASURES, "chance", {
      "aria-label": "Filter by",
      onchange: () => {
        this.slider.value = "0";
        this.#stretch();
        onFilter();
      },
    });
    this.candidates = h("input", { type: "checkbox", onchange: onCandidates });
    const title = "Also show the likeliest links that are not in the graph";
    this.wholeGraph = h("input", { type: "checkbox", onchange: onFilter });
    this.arrangement = select(ARRANGEMENTS, "layered", {
      "aria-label": "Layout",
      onchange: () => onArrange(this.arrangement.value),
    });
    this.count = h("span");
    const showAll = textButton(
      "Show all",
      () => {
        this.reset();
        onFilter();
      },
      "quiet",
    );
    this.pill = h(
      "div",
      { class: "result-pill small", role: "status", hidden: true },
      this.count,
      showAll,
    );
    this.around = h("div", { class: "result-pill small", role: "status", hidden: true });
    this.names = h("datalist", { id: "result-names" });
    const search = h("input", {
      type: "search",
      class: "input",
      list: this.names.id,
      placeholder: "Find a variable",
      "aria-label": "Find a variable",
    });
    search.addEventListener("change", () => search.value && onFind(search.value));

    root.querySelector(".result-find").append(search, this.names, this.arrangement);
    root.querySelector(".result-filtered").append(this.around, this.pill);
    root
      .querySelector(".result-controls")
      .append(
        h("div", { class: "row result-filter" }, this.measure, this.slider, this.least),
        h("label", { class: "row result-filter", title }, this.candidates, "Candidates"),
      );
  }

  /** The filter as the API's export takes it. */
  get filter() {
    return { [`min_${this.measure.value}`]: this.slider.valueAsNumber || null };
  }

  reset() {
    this.slider.value = "0";
    this.wholeGraph.checked = false;
  }

  /** Suit the controls to a scene. `arrangements` are those that have positions. */
  offer(scene, arrangements, chosen) {
    if (!scene.comparing) {
      this.#strongest = Math.ceil(100 * scene.strongest) / 100;
      // The results of older releases have no chances.
      this.measure.options[0].disabled = scene.edges.some(({ data }) => data.chance === null);
      if (this.measure.options[0].disabled) this.measure.value = "strength";
      this.candidates.parentElement.hidden = scene.candidates.length === 0;
      this.#stretch();
    }
    this.names.replaceChildren(
      ...scene.nodes.map(({ data }) => h("option", { value: data.title })),
    );
    for (const option of this.arrangement.options)
      option.disabled = !arrangements.includes(option.value);
    this.arrangement.value = chosen;
  }

  /** The edges that pass, chosen as the API's export chooses them. */
  passing(edges) {
    return edges.filter(({ data }) => data[this.measure.value] >= this.slider.valueAsNumber);
  }

  #stretch() {
    this.slider.max = String(this.measure.value === "chance" ? 1 : this.#strongest);
  }

  /** Say that only `shown` of `all` variables are drawn, around the one called `name`. */
  reportFocus(name, shown = 0, all = 0) {
    const back = { type: "button", class: "text-button quiet", "data-action": "result-focus" };
    const text = `${shown} of ${counted(all, "variable")}, around ${name}`;
    this.around.hidden = name === null;
    this.around.replaceChildren(
      h("span", { class: "clipped" }, text),
      h("button", back, "Whole graph"),
    );
  }

  report(shown, all) {
    const part = `${shown} of ${counted(all, "edge")}`;
    const least = this.slider.valueAsNumber;
    this.least.textContent =
      this.measure.value === "chance" ? `${Math.round(100 * least)}%` : least.toFixed(2);
    this.count.textContent = `Showing ${part}`;
    this.pill.hidden = shown === all;
    const note = this.root.querySelector(".result-download-note");
    if (shown === all)
      return note.replaceChildren(
        notice(`Not filtered: the whole graph, ${counted(all, "edge")}.`),
      );
    const whole = h(
      "label",
      { class: "row", onclick: (event) => event.stopPropagation() },
      this.wholeGraph,
      "Ignore the filter",
    );
    const message = this.wholeGraph.checked
      ? `Not filtered: all ${counted(all, "edge")}.`
      : `Filtered: only the ${part} on show.`;
    note.replaceChildren(notice(message, this.wholeGraph.checked ? "info" : "warning", whole));
  }
}

/** Fill the legend's scale, with lines as thick as the canvas draws them at this zoom. */
export function drawScale(element, samples, zoom) {
  const sample = ({ label, width }) =>
    h("span", {}, h("i", { style: `height: ${width * zoom}px` }), label);
  element.replaceChildren(...samples.map(sample), h("span", { class: "muted" }, "σ/ℓ"));
}
