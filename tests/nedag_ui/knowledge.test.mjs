import assert from "node:assert/strict";
import test from "node:test";
import * as edits from "../../frontend/nedag_ui/assets/knowledge/edits.mjs";
import { Layout } from "../../frontend/nedag_ui/assets/knowledge/layout.mjs";
import * as model from "../../frontend/nedag_ui/assets/knowledge/model.mjs";
import { applied } from "../../frontend/nedag_ui/assets/knowledge/operations.mjs";

const after = (state, edit, ...details) => applied(state, edit(state, ...details));
const drawn = (...edges) =>
  edges.reduce((state, edge) => after(state, edits.drawEdge, edge), model.empty());
const edge = (source, target, kind) => ({ source, target, kind });

/** Seeded random edits, as [layout, sizes, state]. */
function* randomEdits() {
  let seed = 1;
  const random = (n) => (seed = (seed * 16807) % 2147483647) % n;
  const pick = (items) => items[random(items.length)];
  for (const size of [2, 4, 11, 40]) {
    const names = Array.from({ length: size }, (_, i) => `v${i}`);
    const sizes = new Map(
      names.map((name) => [name, { w: 64 + random(90), h: 34 + 16 * random(3) }]),
    );
    const layout = new Layout(sizes);
    let state = layout.arrange(model.empty());
    for (let step = 0; step < 100; step++) {
      const [tier, source] = [pick(state.order), pick(names)];
      const made = pick([
        () => edits.addTier(),
        () => tier && edits.removeTier(state, tier),
        () => state.order.indexOf(tier) > 0 && edits.shiftTier(state, tier, -1),
        () =>
          edits.moveToTier(
            state,
            names.filter(() => !random(4)),
            tier ?? null,
          ),
        () => edits.place(state, source, [random(800) - 400, random(700)]),
      ])();
      state = layout.arrange(applied(state, made || []));
      yield [layout, sizes, state];
    }
  }
}

test("an edge keeps its direction through every other kind, and its sign as an arrow", () => {
  const start = applied(model.empty(), [
    { op: "set_edge", ...edge("b", "a", "initial"), sign: -1 },
  ]);
  for (const [kind] of model.KINDS) {
    const other = after(start, edits.retypeEdges, model.shownEdges(start), kind);
    assert.deepEqual(model.shownEdges(other), [edge("b", "a", kind)]);
    const back = after(other, edits.retypeEdges, model.shownEdges(other), "required");
    assert.deepEqual(model.shownEdges(back), [edge("b", "a", "required")]);
    assert.equal(back.signs.size, Number(["required", "initial", "undirected"].includes(kind)));
  }
});

test("reversing an edge leaves alone what is said the other way", () => {
  const [required, ban] = [edge("a", "b", "required"), edge("b", "a", "forbidden")];
  assert.throws(() => edits.reverseEdges(drawn(required, ban), [ban]), /a → b is required/);
  const both = after(drawn(required, ban), edits.reverseEdges, [required, ban]);
  assert.deepEqual(model.shownEdges(both), [
    edge("b", "a", "required"),
    edge("a", "b", "forbidden"),
  ]);
});

test("an edit made on an old state leaves newer work as it is", () => {
  const old = applied(model.empty(), [...edits.addTier(), ...edits.addTier()]);
  const [early, late] = old.order;
  const mine = [...edits.shiftTier(old, late, -1), ...edits.moveToTier(old, ["a"], early)];
  const theirs = [
    ...edits.changeTier(old, early, { name: "Early" }),
    ...edits.moveToTier(old, ["b"], early),
  ];
  const both = applied(old, [...theirs, ...mine]);
  assert.deepEqual(model.toKnowledge(both).tiers, [[], ["a", "b"]]);
  assert.equal(both.tiers.get(early).name, "Early");
});

test("every node lies still, apart from the others, and in its lane", () => {
  for (const [layout, sizes, state] of randomEdits()) {
    assert.ok(model.equal(layout.arrange(state), state));
    const lanes = layout.lanes(state);
    for (const [name, [x, y]] of state.positions) {
      const lane = lanes.find(({ id }) => id === model.tierOf(state, name));
      assert.ok(!lane || (lane.top < y && y < lane.bottom));
      for (const [other, [ox, oy]] of state.positions) {
        const [a, b] = [sizes.get(name), sizes.get(other)];
        assert.ok(
          other === name || 2 * Math.abs(x - ox) >= a.w + b.w || 2 * Math.abs(y - oy) >= a.h + b.h,
        );
      }
    }
  }
});
