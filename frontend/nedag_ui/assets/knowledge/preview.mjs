/* The graph that the data suggest, drawn faintly behind the expert's own edges. */

import { request, saveView } from "../shell/api.mjs";
import { h } from "../shell/dom.mjs";
import { textButton } from "../shell/page.mjs";
import { drawEdge } from "./edits.mjs";
import { toKnowledge } from "./model.mjs";

const LINGER_MS = 400;

export function setUpPreview(editor) {
  const { graph, root, signal, store } = editor;
  const box = h("input", { type: "checkbox", checked: root.dataset.preview !== "off" });
  const status = h("span", { class: "muted", role: "status" });
  const label = h(
    "label",
    { class: "row" },
    box,
    h("span", { class: "swatch suggested" }),
    "Preview",
  );
  editor.overlay.append(h("div", { class: "preview-switch small row" }, label, status));
  const hideChoices = setUpChoices(editor);
  let [answered, asking] = [null, false];
  const wanted = () => (box.checked ? JSON.stringify(toKnowledge(store.state)) : null);

  function show(edges, text, title = text) {
    graph.suggest(edges);
    hideChoices();
    Object.assign(status, { textContent: text, title });
    root.dataset.previewing = "done";
  }

  /** One question at a time. An answer to knowledge that has changed since is dropped. */
  async function update() {
    if (asking || wanted() === answered || signal.aborted) return;
    const question = wanted();
    if (question === null) {
      answered = null;
      return show([], "");
    }
    asking = true;
    root.dataset.previewing = "waiting";
    status.textContent = "working…";
    const path = `/datasets/${root.dataset.dataset}/preview`;
    const ask = (wait) =>
      request("POST", path, { knowledge: JSON.parse(question), wait }, signal).catch((error) => ({
        edges: [],
        off: error.status === 422 ? "waits for the conflicts" : error.message,
      }));
    let answer = await ask(false);
    if (answer.compiling) {
      status.textContent = answer.off;
      answer = await ask(true);
    }
    asking = false;
    answered = question === wanted() ? question : undefined;
    if (signal.aborted) return;
    if (answered === undefined) return update();
    if (answer.off) show([], answer.off);
    else if (!answer.edges.length) show([], "the data suggest no edge");
    else
      show(answer.edges, "only a suggestion", "A run fits the curves and checks each direction.");
  }

  box.onchange = () => {
    saveView(store.project, { preview: box.checked });
    update();
  };
  store.addEventListener("change", update, { signal });
  update();
}

/** Buttons on the suggested or doubted edge under the pointer. Gives the function that hides them. */
function setUpChoices({ cy, overlay, store }) {
  const choices = h("div", { class: "suggestion", role: "group", hidden: true });
  overlay.append(choices);
  let timer;
  const hide = () => (choices.hidden = true);
  const hideSoon = () => (timer = setTimeout(hide, LINGER_MS));

  function offer({ target: edge, renderedPosition: at }) {
    if (cy.nodes(":grabbed").length) return;
    const doubt = edge.data("doubt");
    const { source, target } = doubt ?? edge.data("suggestion");
    const offered = doubt?.choices ?? [
      ["Require", { source, target, kind: "required" }],
      ["Reverse", { source: target, target: source, kind: "required" }],
      ["Forbid", { source, target, kind: "forbidden" }],
    ];
    const choice = ([label, drawn]) =>
      textButton(label, () => {
        hide();
        store.edit(drawEdge, drawn);
      });
    clearTimeout(timer);
    const pair = doubt ? `${source} – ${target}` : `${source} → ${target}`;
    choices.ariaLabel = `The data ${doubt ? "link" : "suggest"} ${pair}`;
    choices.replaceChildren(h("span", { class: "clipped small" }, pair), ...offered.map(choice));
    const x = Math.max(130, Math.min(cy.width() - 130, at.x));
    choices.style.cssText = `left: ${x}px; top: ${Math.min(at.y + 10, cy.height() - (doubt ? 150 : 80))}px`;
    choices.classList.toggle("stacked", Boolean(doubt));
    choices.hidden = false;
  }

  cy.on("tap", "edge.suggested, edge.doubted", offer);
  cy.on("mouseover", "edge.suggested, edge.doubted", (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => event.target.inside() && offer(event), LINGER_MS);
  });
  cy.on("mouseout", "edge.suggested, edge.doubted", () => {
    clearTimeout(timer);
    hideSoon();
  });
  cy.on("viewport tapstart", hide);
  choices.onpointerenter = () => clearTimeout(timer);
  choices.onmouseleave = hideSoon;
  return hide;
}
