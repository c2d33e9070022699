import assert from "node:assert/strict";
import { test } from "node:test";

import { controlPoints, curve } from "../../frontend/nedag_ui/assets/canvas/bend.mjs";

/** 120 boxes of several widths, in rows that are shifted against each other. */
const boxes = Array.from({ length: 120 }, (_, at) => ({
  x: 130 * (at % 12) + 47 * (Math.floor(at / 12) % 3),
  y: 70 * Math.floor(at / 12),
  w: 64 + ((at * 7) % 36),
  h: 34,
}));

test("no edge of a crowded canvas passes behind a node", () => {
  for (let edge = 0; edge < 400; edge++) {
    const [a, b] = [boxes[(edge * 37) % 120], boxes[(edge * edge + 11) % 119]];
    const path = curve(a, controlPoints(a, b, boxes), b);
    const others = boxes.filter((box) => box !== a && box !== b);
    for (let at = 1; at < path.length; at++) {
      for (let t = 0; t < 1; t += 0.04) {
        const [x, y] = ["x", "y"].map((axis) => (1 - t) * path[at - 1][axis] + t * path[at][axis]);
        const behind = (box) => Math.abs(x - box.x) < box.w / 2 && Math.abs(y - box.y) < box.h / 2;
        assert.equal(others.find(behind), undefined, `edge ${edge}`);
      }
    }
  }
});

test("a clear edge is straight, and two opposite ones bow to different sides", () => {
  const [a, b] = boxes;
  assert.deepEqual(controlPoints(a, b, boxes), []);
  assert.equal(controlPoints(a, b, boxes, 24)[0].y, -controlPoints(b, a, boxes, 24)[0].y);
});
