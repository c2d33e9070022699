/* The graph of two groups: keeps its edges clear of the nodes. */

import { bend } from "./canvas/bend.mjs";
import { fitView, onReady } from "./canvas/view.mjs";

onReady("groups-canvas", (cy) =>
  requestAnimationFrame(() => {
    bend(cy);
    fitView(cy);
  }),
);
