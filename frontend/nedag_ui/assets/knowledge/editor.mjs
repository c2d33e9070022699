/* Wires the knowledge editor together whenever the Knowledge step appears. */

import { onReady } from "../canvas/view.mjs";
import { h, toast } from "../shell/dom.mjs";
import { onAction } from "../shell/events.mjs";
import { makeCommands } from "./commands.mjs";
import { exportKnowledge, openImport } from "./exchange.mjs";
import { Fit } from "./fit.mjs";
import { setUpGestures } from "./gestures.mjs";
import { Graph } from "./graph.mjs";
import { showHistory } from "./history.mjs";
import { isTyping, setUpKeyboard } from "./keyboard.mjs";
import { Lanes } from "./lanes.mjs";
import { Layout } from "./layout.mjs";
import { isBlank } from "./model.mjs";
import { drawPanel } from "./panel.mjs";
import { setUpPreview } from "./preview.mjs";
import { Store } from "./store.mjs";
import { Table } from "./table.mjs";

const POLL_MS = 5000;

onReady("knowledge-canvas", async (cy, signal) => {
  const root = cy.container().closest(".knowledge");
  const graph = new Graph(cy);
  const layout = new Layout(graph.sizes());
  const store = new Store(root.dataset.project, (state) => layout.arrange(state));
  try {
    await store.load();
  } catch (error) {
    return toast(`${error.message} Then load this page again.`);
  }
  if (signal.aborted) return;

  const overlay = cy
    .container()
    .closest(".canvas")
    .appendChild(h("div", { class: "canvas-overlay" }));
  /** @type {any} */
  const editor = { cy, root, graph, layout, store, overlay, signal, kind: "required" };
  editor.commands = makeCommands(editor);
  editor.lanes = new Lanes(editor);
  editor.table = new Table(editor);
  editor.fit = new Fit(editor, () => drawPanel(editor));
  setUpSearch(editor);
  setUpGestures(editor);
  setUpKeyboard(editor);
  setUpToolbar(editor);
  keepDrawn(editor);
  keepInStep(editor);
  setUpPreview(editor);
  root.dataset.view = "canvas";
});

function keepDrawn(editor) {
  const { commands, cy, graph, lanes, layout, root, signal, store, table } = editor;
  let [laneCount, conflicts] = [null, null];

  function draw() {
    graph.draw(store.state);
    lanes.draw(store.state);
    graph.mark("conflict", graph.elementsOf(store.check.conflicts));
    table.draw();
    drawPanel(editor);
    root.classList.toggle("blank", isBlank(store.state));
    for (const step of ["undo", "redo"])
      root.querySelector(`[data-action=${step}]`).disabled = !store.can(step);
    if (lanes.list.length !== laneCount) commands.fit();
    laneCount = lanes.list.length;
  }

  function report() {
    if (conflicts === store.check.conflicts.length) return;
    conflicts = store.check.conflicts.length;
    dash_clientside.set_props("knowledge-status", { data: { conflicts } });
  }

  cy.scratch("frame", () => {
    if (!lanes.list.length) return {};
    const { x1, x2 } = cy.nodes().boundingBox();
    const box = {
      x1: Math.min(x1, -layout.width / 2),
      x2: Math.max(x2, layout.width / 2),
      y1: 0,
      y2: lanes.list.at(-1).bottom,
    };
    return { box, left: 12, right: 12, top: 0, bottom: 40, fromTop: true };
  });

  store.addEventListener("change", draw, { signal });
  store.addEventListener("change", report, { signal });

  let frame = 0;
  cy.on("select unselect", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      if (signal.aborted) return;
      graph.focusOnSelection();
      drawPanel(editor);
    });
  });
  draw();
  report();
}

/** Other tabs of this browser say when they have saved. Other people's edits come by polling. */
function keepInStep({ signal, store }) {
  const channel = new BroadcastChannel(store.path);
  channel.onmessage = () => store.refresh();
  store.addEventListener("saved", () => channel.postMessage("saved"), { signal });
  addEventListener("focus", () => store.refresh(), { signal });
  // A tier's name is saved when its box loses the focus.
  addEventListener("beforeunload", () => document.activeElement.blur(), { signal });
  const timer = setInterval(() => document.hidden || store.refresh(), POLL_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    channel.close();
  });
}

function setUpSearch(editor) {
  const { cy, graph, root, signal, store } = editor;
  const box = h("input", {
    type: "search",
    class: "input",
    placeholder: "Find a variable",
    "aria-label": "Find a variable",
  });
  const tally = h("span", { class: "muted small", role: "status" });
  root.querySelector(".knowledge-search").append(tally, box);
  editor.matches = (name) =>
    [name, graph.nodes.get(name)?.data("title") ?? ""].some((text) =>
      text.toLowerCase().includes(box.value.trim().toLowerCase()),
    );
  const found = () => cy.nodes().filter((node) => editor.matches(node.data("name")));
  const fade = () => graph.mark("faded", cy.elements().not(found()).not(found().connectedEdges()));

  box.oninput = () => {
    fade();
    tally.textContent = box.value.trim() && `${found().length} found`;
    editor.table.draw();
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || !box.value.trim() || !found().length) return;
    graph.select(found());
    graph.reveal(found());
    if (root.dataset.view === "table") return;
    box.value = "";
    box.dispatchEvent(new Event("input"));
    box.blur();
  };
  store.addEventListener("change", () => box.value && queueMicrotask(fade), { signal });
}

function setUpToolbar(editor) {
  const { commands, signal, store } = editor;
  onAction("knowledge-view", ({ view }) => commands.setView(view));
  onAction("edge-kind", ({ kind }) => commands.setKind(kind));
  onAction("add-tier", commands.addTier);
  onAction("tidy", commands.tidy);
  onAction("undo", () => store.travel("undo"));
  onAction("redo", () => store.travel("redo"));
  onAction("knowledge-history", () => showHistory(editor));
  onAction("import-knowledge", () => openImport(editor));
  onAction("export-knowledge", ({ format }) => exportKnowledge(editor, format));
  addEventListener("nedag-file", ({ detail: file }) => openImport(editor, { file }), { signal });

  function onPaste(event) {
    const text = event.clipboardData.getData("text").trim();
    const listInForm = event.target.closest(".new-edge") && /[\t\n→]|->/.test(text);
    if (!text || (isTyping(event) && !listInForm)) return;
    event.preventDefault();
    openImport(editor, { text, kind: editor.table.chosenKind() });
  }
  addEventListener("paste", onPaste, { signal });
}
