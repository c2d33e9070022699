/* Tier lanes: bands behind the canvas, with their names and controls at the left. */

import { h, iconButton } from "../shell/dom.mjs";
import { changeTier, removeTier, shiftTier } from "./edits.mjs";
import { same, tierLabel } from "./model.mjs";
import { redraw } from "./redraw.mjs";

export class Lanes {
  list = [];
  #drawn = null;

  constructor({ cy, store, layout }) {
    this.cy = cy;
    this.store = store;
    this.layout = layout;
    this.element = h("div", { class: "lanes" });
    cy.container().closest(".canvas").prepend(this.element);
    cy.on("viewport resize", () => this.#follow());
  }

  draw(state) {
    this.list = this.layout.lanes(state);
    const tiers = state.order.map((id) => [id, state.tiers.get(id)]);
    if (!same(tiers, this.#drawn)) {
      this.#drawn = tiers;
      redraw(
        this.element,
        this.list.map(({ id }) =>
          h("div", { class: id ? "lane" : "lane unassigned" }, this.#header(state, id)),
        ),
      );
      this.element.parentElement.classList.toggle("has-lanes", tiers.length > 0);
      this.cy.resize();
    }
    this.#follow();
  }

  /** The lane at a height of the model. The first and last reach on for ever. */
  at(y) {
    return this.list.find((lane) => y < lane.bottom) ?? this.list.at(-1);
  }

  clamp(id, y) {
    const { top, bottom } = this.list.find((lane) => lane.id === id);
    return Math.max(top + this.layout.margin, Math.min(bottom - this.layout.margin, y));
  }

  highlight(lane) {
    this.list.forEach((each, index) =>
      this.element.children[index].classList.toggle("over", each === lane),
    );
  }

  #follow() {
    const height = this.cy.height();
    const onScreen = (y) => Math.max(0, Math.min(height, y * this.cy.zoom() + this.cy.pan().y));
    this.list.forEach((lane, index) => {
      const top = index ? onScreen(lane.top) : 0;
      const bottom = lane.id ? onScreen(lane.bottom) : height;
      this.element.children[index].setAttribute(
        "style",
        `top: ${top}px; height: ${bottom - top}px`,
      );
    });
  }

  #header(state, id) {
    const note = h("p", { class: "muted small" }, "Free to come before or after any tier");
    const content = id ? tierControls(this.store, state, id) : [h("strong", {}, "No tier"), note];
    return h("div", { class: "lane-header" }, content);
  }
}

/** A tier's name, its switch and its buttons. The Table view shows the same. */
export function tierControls(store, state, id) {
  const { name, uncaused } = state.tiers.get(id);
  const index = state.order.indexOf(id);
  const label = tierLabel(state, id);
  const change = (values) => store.edit(changeTier, id, values);
  const button = (icon, words, edit, step, disabled = false) =>
    iconButton(icon, words, () => store.edit(edit, id, step), { disabled });
  const title = h("input", {
    class: "lane-name",
    value: name,
    title: name || "Click to name this tier",
    maxlength: 80,
    placeholder: `Tier ${index + 1}`,
    "aria-label": `Name of tier ${index + 1}`,
    onchange: ({ target }) => change({ name: target.value.trim() }),
  });
  const ban = (key, words, spoken) =>
    h(
      "label",
      { class: "lane-switch" },
      h("input", {
        type: "checkbox",
        checked: state.tiers.get(id)[key],
        "aria-label": spoken,
        onchange: ({ target }) => change({ [key]: target.checked }),
      }),
      words,
    );
  const buttons = h(
    "div",
    { class: "lane-buttons" },
    button("arrow-up", `Move ${label} earlier`, shiftTier, -1, index === 0),
    button("arrow-down", `Move ${label} later`, shiftTier, 1, index === state.order.length - 1),
    button("x", `Remove ${label}`, removeTier),
  );
  const bans = [
    !uncaused && ban("closed", "No edges inside", `No edges inside ${label}`),
    (uncaused || index === 0) && ban("uncaused", "No causes", `Nothing causes ${label}`),
  ];
  return [title, ...bans.filter(Boolean), buttons];
}
