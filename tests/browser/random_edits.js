/* Makes seeded random edits, and gives the names of the rules that any of them broke. */
async () => {
  const [model, edits, {Layout}] = await Promise.all(
    ["model", "edits", "layout"].map((name) => import(`/assets/knowledge/${name}.mjs`)));
  let seed = 1;
  const random = (n) => (seed = (seed * 16807) % 2147483647) % n;
  const pick = (items) => items[random(items.length)];
  const faults = new Set();
  for (const size of [2, 4, 11, 40]) {
    const names = Array.from({length: size}, (_, i) => `v${i}`);
    const sizes = new Map(names.map((name) => [name, {w: 64 + random(90), h: 34 + 16 * random(3)}]));
    const layout = new Layout(sizes);
    let state = layout.arrange(model.empty());
    for (let step = 0; step < 150; step++) {
      const draft = model.copy(state);
      const [tier, edge] = [pick(state.order), pick(model.shownEdges(state))];
      const kind = pick(model.KINDS)[0];
      pick([
        () => edits.drawEdge(draft, {source: pick(names), target: pick(names), kind}),
        () => edge && edits.reverseEdges(draft, [edge]),
        () => edge && edits.retypeEdges(draft, [edge], kind),
        () => edits.addTier(draft),
        () => tier && edits.removeTier(draft, tier),
        () => state.order.indexOf(tier) > 0 && edits.shiftTier(draft, tier, -1),
        () => edits.moveToTier(draft, names.filter(() => !random(4)), tier ?? null),
        () => edits.place(draft, pick(names), [random(800) - 400, random(700)]),
      ])();
      const next = layout.arrange(draft);
      if (!model.equal(layout.arrange(model.replay(next, state, next)), state)) faults.add("undo");
      if (!model.equal(layout.arrange(next), next)) faults.add("drift");
      const stored = {knowledge: model.toKnowledge(next), positions: Object.fromEntries(next.positions)};
      if (!model.equal(model.fromApi(stored, next), next)) faults.add("round trip");
      const lanes = layout.lanes(next);
      for (const [name, [x, y]] of next.positions) {
        const lane = lanes.find(({id}) => id === model.tierOf(next, name));
        if (lane && !(lane.top < y && y < lane.bottom)) faults.add("outside its lane");
        for (const [other, [ox, oy]] of next.positions) {
          const [a, b] = [sizes.get(name), sizes.get(other)];
          const apart = 2 * Math.abs(x - ox) >= a.w + b.w || 2 * Math.abs(y - oy) >= a.h + b.h;
          if (other !== name && !apart) faults.add("overlap");
        }
      }
      state = next;
    }
  }
  return [...faults];
}
