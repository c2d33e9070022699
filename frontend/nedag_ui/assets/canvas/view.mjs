/* Zoom and fit for every Cytoscape canvas. */

import { onAction, onMount } from "../shell/events.mjs";

const LARGEST_FIT = 1.25;

// dash-cytoscape offers no public way to its instance.
const instanceIn = (element) => element.closest(".canvas").querySelector(".canvas-graph")._cyreg.cy;

/**
 * Call `setUp` whenever the canvas with this id appears.
 * @param {string} id
 * @param {(cy: cytoscape.Core, signal: AbortSignal) => unknown} setUp
 */
export function onReady(id, setUp) {
  onMount(`#${id}:has(canvas)`, (element, signal) => setUp(element._cyreg.cy, signal));
}

/** Show everything. `cy.scratch("frame", () => ({box, left, ...}))` changes the box or margins. */
export function fitView(cy) {
  cy.resize();
  if (!cy.nodes().length || !cy.width()) return;
  const frame = { left: 36, right: 36, top: 36, bottom: 60, ...cy.scratch("frame")?.() };
  const box = frame.box ?? cy.elements().boundingBox();
  const width = cy.width() - frame.left - frame.right;
  const height = cy.height() - frame.top - frame.bottom;
  const zoom = Math.max(
    cy.minZoom(),
    Math.min(LARGEST_FIT, width / (box.x2 - box.x1), height / (box.y2 - box.y1)),
  );
  const x = frame.left + (width - zoom * (box.x1 + box.x2)) / 2;
  const y = frame.fromTop
    ? frame.top - zoom * box.y1
    : frame.top + (height - zoom * (box.y1 + box.y2)) / 2;
  cy.viewport({ zoom, pan: { x, y } });
}

/** @param {cytoscape.Core} cy @param {number} factor */
export function zoomBy(cy, factor) {
  cy.zoom({
    level: cy.zoom() * factor,
    renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
  });
}

onAction("zoom-in", (_, button) => zoomBy(instanceIn(button), 1.3));
onAction("zoom-out", (_, button) => zoomBy(instanceIn(button), 1 / 1.3));
onAction("zoom-fit", (_, button) => fitView(instanceIn(button)));

onMount(".canvas-graph:has(canvas)", (element) => {
  const cy = element._cyreg.cy;
  // Cytoscape remembers where it is on the page, and misses clicks once the page has shifted.
  element.addEventListener("pointerenter", () => cy.resize());
  cy.on("mouseover", "node", (event) => (element.title = event.target.data("name") ?? ""));
  cy.on("mouseout", "node", () => element.removeAttribute("title"));
});
