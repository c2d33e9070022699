/* The filter, the choice of arrangement, the search box and the legend's scale. */

import { h, notice } from "../shell/dom.mjs";
import { counted, select, textButton } from "../shell/page.mjs";
import { readCount } from "./count.mjs";

const ARRANGEMENTS = [
  ["layered", "Layered"],
  ["own", "As under Knowledge"],
  ["dragged", "As dragged here"],
];

export class Controls {
  constructor(root, { onFilter, onArrange, onFind }) {
    this.root = root;
    this.slider = h("input", {
      type: "range",
      min: 0,
      step: 0.01,
      value: 0,
      "aria-label": "Least strength",
      oninput: onFilter,
    });
    this.least = h("span", { class: "result-least" });
    this.top = h("input", {
      inputmode: "numeric",
      class: "input",
      placeholder: "all",
      oninput: onFilter,
    });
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
        h("label", { class: "row result-filter" }, "Strength from", this.slider, this.least),
        h("label", { class: "row result-filter" }, "Strongest", this.top),
      );
  }

  /** The filter as the API's export takes it. */
  get filter() {
    return { min_strength: this.slider.valueAsNumber || null, top: readCount(this.top.value) };
  }

  reset() {
    this.slider.value = "0";
    this.top.value = "";
    this.wholeGraph.checked = false;
  }

  /** Suit the controls to a scene. `arrangements` are those that have positions. */
  offer(scene, arrangements, chosen) {
    if (!scene.comparing) this.slider.max = String(Math.ceil(100 * scene.strongest) / 100);
    this.names.replaceChildren(
      ...scene.nodes.map(({ data }) => h("option", { value: data.title })),
    );
    for (const option of this.arrangement.options)
      option.disabled = !arrangements.includes(option.value);
    this.arrangement.value = chosen;
  }

  /** The edges that pass, chosen as the API's export chooses them. */
  passing(edges) {
    const { min_strength: least, top } = this.filter;
    const ranked = edges
      .toSorted((a, b) => b.data.strength - a.data.strength)
      .slice(0, top ?? undefined);
    return ranked.filter((edge) => edge.data.strength >= (least ?? 0));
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
    this.least.textContent = this.slider.valueAsNumber.toFixed(2);
    const unread = this.top.value.trim() !== "" && this.filter.top === null;
    this.top.setCustomValidity(unread ? "Give a whole number, such as 20." : "");
    if (unread) this.top.reportValidity();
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
