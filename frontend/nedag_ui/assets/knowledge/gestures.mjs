/*
 * The mouse on the canvas. A node dropped on another node, or its handle dragged there, draws an
 * edge. Dropped anywhere else it moves, and takes the tier of the lane.
 */

import { h, icon } from "../shell/dom.mjs";
import { drawEdge, moveToTier, place } from "./edits.mjs";
import { tierOf } from "./model.mjs";

const HANDLE_REACH = 16;

export function setUpGestures(editor) {
  const band = rubberBand(editor);
  const handle = setUpHandle(editor, band);
  setUpDragging(editor, band, handle);
  const point = (cursor) => (editor.cy.container().style.cursor = cursor);
  editor.cy.on("mouseover", "*", ({ target }) => point(target.isNode() ? "grab" : "pointer"));
  editor.cy.on("mouseout", "*", () => point(""));
}

const toScreen = (cy, { x, y }) => ({
  x: x * cy.zoom() + cy.pan().x,
  y: y * cy.zoom() + cy.pan().y,
});

function toModel(cy, event) {
  const box = cy.container().getBoundingClientRect();
  return {
    x: (event.clientX - box.left - cy.pan().x) / cy.zoom(),
    y: (event.clientY - box.top - cy.pan().y) / cy.zoom(),
  };
}

function connect(editor, source, target) {
  editor.store.edit(drawEdge, {
    source: source.data("name"),
    target: target.data("name"),
    kind: editor.kind,
  });
}

/** The arrow that follows the mouse while an edge is being drawn. */
function rubberBand(editor) {
  const { cy, graph, overlay } = editor;
  const line = overlay.appendChild(h("div", { hidden: true }));

  /** How far a ray from a node's middle runs before it leaves the node. */
  const toBorder = (node, angle) =>
    node
      ? cy.zoom() *
        Math.min(
          node.data("w") / 2 / Math.abs(Math.cos(angle)),
          node.data("h") / 2 / Math.abs(Math.sin(angle)),
        )
      : 0;

  return {
    show(source, target, pointer) {
      const [from, to] = [source.position(), target?.position() ?? pointer].map((point) =>
        toScreen(cy, point),
      );
      const angle = Math.atan2(to.y - from.y, to.x - from.x);
      const start = toBorder(source, angle);
      const length = Math.max(
        0,
        Math.hypot(to.x - from.x, to.y - from.y) - start - toBorder(target, angle),
      );
      line.className = `rubber-band swatch ${editor.kind}`;
      line.style.cssText = `left: ${from.x}px; top: ${from.y}px; width: ${length}px; transform: rotate(${angle}rad) translateX(${start}px)`;
      line.hidden = false;
      graph.mark("target", cy.collection(target ? [target] : []));
    },
    hide() {
      if (!line.hidden) graph.mark("target", cy.collection());
      line.hidden = true;
    },
  };
}

function setUpHandle(editor, band) {
  const { cy, graph, overlay, signal } = editor;
  const handle = h(
    "div",
    { class: "edge-handle", title: "Drag to another variable to draw an edge", hidden: true },
    icon("arrow-right"),
  );
  overlay.append(handle);
  let source = null;
  let drawing = false;
  const targetAt = (event) => graph.nodeAt(toModel(cy, event), 8 / cy.zoom(), source);

  cy.container().addEventListener("pointermove", (event) => {
    source = event.buttons ? null : graph.nodeAt(toModel(cy, event), HANDLE_REACH / cy.zoom());
    handle.hidden = !source;
    if (!source) return;
    const { x, y } = toScreen(cy, {
      x: source.position("x") + source.data("w") / 2,
      y: source.position("y"),
    });
    handle.style.cssText = `left: ${x}px; top: ${y}px`;
  });
  cy.on("viewport", () => (handle.hidden = !drawing));

  function stop() {
    drawing = false;
    handle.hidden = true;
    band.hide();
  }

  handle.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
    drawing = true;
  });
  handle.addEventListener(
    "pointermove",
    (event) => drawing && band.show(source, targetAt(event), toModel(cy, event)),
  );
  handle.addEventListener("pointerup", (event) => {
    const target = drawing && targetAt(event);
    stop();
    if (target) connect(editor, source, target);
  });
  handle.addEventListener("pointercancel", stop);
  addEventListener("keydown", (event) => event.key === "Escape" && stop(), { signal });
  return handle;
}

function setUpDragging(editor, band, handle) {
  const { cy, graph, lanes, store } = editor;
  let drag = null;
  let pointer = null;

  // A mouse reports its position before the node moves, and a finger afterwards.
  cy.on("tapdrag", (event) => {
    pointer = event.position;
    if (drag?.moving) follow();
  });

  cy.on("grabon", "node", ({ target: node, position }) => {
    const group = node.selected() ? cy.$("node:selected") : node;
    drag = { node, group, home: { ...node.position() }, grip: position, target: null };
    pointer = position;
    handle.hidden = true;
  });

  cy.on("drag", "node", ({ target: node }) => {
    if (node !== drag?.node) return;
    drag.moving = true;
    follow();
  });

  function follow() {
    const { node, home, grip } = drag;
    if (drag.group.length === 1) {
      drag.target = graph.nodeAt(pointer, 0, node);
      node.position(
        drag.target
          ? { ...home }
          : { x: home.x + pointer.x - grip.x, y: home.y + pointer.y - grip.y },
      );
    }
    if (drag.target) band.show(node, drag.target);
    else band.hide();
    lanes.highlight(drag.target ? null : lanes.at(node.position("y")));
  }

  cy.on("dragfreeon", "node", () => {
    const { node, group, target } = drag;
    drag = null;
    band.hide();
    lanes.highlight(null);
    if (target) connect(editor, node, target);
    else store.edit(drop, node, group);
  });

  /** A group follows the dragged node into a new lane. Otherwise each stays in its own. */
  function drop(state, node, group) {
    const lane = lanes.at(node.position("y"));
    const names = group.map((each) => each.data("name"));
    const arrives = lane && lane.id !== tierOf(state, node.data("name"));
    const moves = arrives ? moveToTier(state, names, lane.id) : [];
    if (arrives && group.length > 1) return moves;
    const places = names.flatMap((name) => {
      const { x, y } = graph.nodes.get(name).position();
      const home = arrives ? lane.id : tierOf(state, name);
      return place(state, name, [x, lane ? lanes.clamp(home, y) : y].map(Math.round));
    });
    return [...moves, ...places];
  }
}
