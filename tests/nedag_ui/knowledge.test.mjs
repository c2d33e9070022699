import assert from "node:assert/strict";
import test from "node:test";
import * as edits from "../../frontend/nedag_ui/assets/knowledge/edits.mjs";
import { Layout } from "../../frontend/nedag_ui/assets/knowledge/layout.mjs";
import * as model from "../../frontend/nedag_ui/assets/knowledge/model.mjs";
import {
  applied,
  operationsBetween,
} from "../../frontend/nedag_ui/assets/knowledge/operations.mjs";

/** Seeded random edits, as [layout, sizes, state before, state after]. */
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
    for (let step = 0; step < 200; step++) {
      const draft = model.copy(state);
      const [tier, edge] = [pick(state.order), pick(model.shownEdges(state))];
      const [kind, source] = [pick(model.KINDS)[0], pick(names)];
      const target = pick(names.filter((name) => name !== source));
      pick([
        () => edits.drawEdge(draft, { source, target, kind }),
        () => edge && edits.retypeEdges(draft, [edge], kind),
        () => edge && edits.removeEdges(draft, [edge]),
        () => edge && !state.links.size && edits.reverseEdges(draft, [edge]),
        () => edge && edits.setConfidence(draft, [edge], random(10) / 10),
        () => edits.setSelected(draft, [source], !random(2)),
        () => edits.addTier(draft),
        () => tier && edits.changeTier(draft, tier, { name: `t${step}`, closed: !random(2) }),
        () => tier && edits.removeTier(draft, tier),
        () => state.order.indexOf(tier) > 0 && edits.shiftTier(draft, tier, -1),
        () =>
          edits.moveToTier(
            draft,
            names.filter(() => !random(4)),
            tier ?? null,
          ),
        () => edits.place(draft, source, [random(800) - 400, random(700)]),
      ])();
      const next = layout.arrange(draft);
      yield [layout, sizes, state, next];
      state = next;
    }
  }
}

test("the operations between two states lead from one to the other", () => {
  for (const [layout, , before, after] of randomEdits()) {
    const reached = layout.arrange(applied(before, operationsBetween(before, after)));
    assert.deepEqual(model.toKnowledge(reached), model.toKnowledge(after));
    assert.deepEqual([reached.order, reached.tiers], [after.order, after.tiers]);
    assert.deepEqual(reached.selected, after.selected);
  }
});

test("an edit made on an old state leaves newer work as it is", () => {
  const old = model.empty();
  const [early, late] = [edits.addTier(old), edits.addTier(old)];
  const [mine, theirs] = [model.copy(old), model.copy(old)];
  edits.shiftTier(mine, late, -1);
  edits.moveToTier(mine, ["a"], early);
  edits.changeTier(theirs, early, { name: "Early" });
  edits.moveToTier(theirs, ["b"], early);
  const both = applied(theirs, operationsBetween(old, mine));
  assert.deepEqual(model.toKnowledge(both).tiers, [[], ["a", "b"]]);
  assert.equal(both.tiers.get(early).name, "Early");
});

test("every node lies still, apart from the others, and in its lane", () => {
  for (const [layout, sizes, , state] of randomEdits()) {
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
