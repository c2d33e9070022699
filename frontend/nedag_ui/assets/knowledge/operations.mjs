/* The API's edits: those that lead from one state to another, and what they do to a third. */

import * as edits from "./edits.mjs";
import { copy, pairKey, same, tierOf } from "./model.mjs";

const keysOf = (a, b) => [...new Set([...a.keys(), ...b.keys()])];
const changed = (a, b) => keysOf(a, b).filter((key) => !same(a.get(key), b.get(key)));

/** Each names only what changed, so that it overrides nobody's other work. */
export function operationsBetween(before, after) {
  const moved = changed(before.positions, after.positions).filter((n) => after.positions.has(n));
  const positions = Object.fromEntries(moved.map((name) => [name, after.positions.get(name)]));
  return [
    ...onEdges(before, after),
    ...changed(before.selected, after.selected).map((key) => {
      const [name, ...names] = JSON.parse(key);
      return {
        op: "set_selection",
        name,
        names,
        bearing: after.selected.has(key) ? "causes" : null,
      };
    }),
    ...onTiers(before, after),
    ...(moved.length ? [{ op: "place", positions }] : []),
  ];
}

function onEdges(before, after) {
  const [removed, set] = [[], []];
  const sure = new Set(changed(before.confidence, after.confidence));
  const setting = (source, target, kind) => {
    const confidence = after.confidence.get(pairKey(source, target));
    set.push({ op: "set_edge", source, target, kind, keep_reverse: true, confidence });
  };
  for (const key of keysOf(before.edges, after.edges)) {
    const [[source, target], was, now] = [
      JSON.parse(key),
      before.edges.get(key),
      after.edges.get(key),
    ];
    const fresh = now?.find(
      (kind) => !was?.includes(kind) || (kind === "initial" && sure.has(key)),
    );
    for (const kind of was ?? [])
      if (fresh || !now?.includes(kind)) removed.push({ op: "remove_edge", source, target, kind });
    if (fresh) setting(source, target, fresh);
  }
  for (const key of keysOf(before.links, after.links)) {
    const [kind, source, target] = JSON.parse(key);
    if (!after.links.has(key)) removed.push({ op: "remove_edge", source, target, kind });
    else if (!before.links.has(key) || (kind === "undirected" && sure.has(pairKey(source, target))))
      setting(source, target, kind);
  }
  // An edge whose confidence alone changed keeps its sign by not being removed.
  const again = ({ source, target, kind }) =>
    set.some(
      (op) =>
        op.confidence != null && same([op.source, op.target, op.kind], [source, target, kind]),
    );
  return [...removed.filter((op) => !again(op)), ...set];
}

function onTiers(before, after) {
  const found = [];
  for (const tier of before.order.filter((id) => !after.tiers.has(id)))
    found.push({ op: "remove_tier", tier });
  const order = before.order.filter((id) => after.tiers.has(id));
  for (const tier of after.order) {
    const [was, now] = [
      before.tiers.get(tier) ?? { name: "", closed: false },
      after.tiers.get(tier),
    ];
    if (!order.includes(tier)) {
      order.push(tier);
      found.push({ op: "add_tier", tier });
    }
    for (const key of ["name", "closed"].filter((each) => was[each] !== now[each]))
      found.push({ op: "change_tier", tier, [key]: now[key] });
  }
  after.order.forEach((tier, index) => {
    if (order[index] === tier) return;
    found.push({ op: "move_tier", tier, before: order[index] });
    order.splice(index, 0, ...order.splice(order.indexOf(tier), 1));
  });
  const moved = changed(before.homes, after.homes);
  for (const tier of new Set(moved.map((name) => tierOf(after, name))))
    found.push({ op: "put_in_tier", tier, names: moved.filter((n) => tierOf(after, n) === tier) });
  return found;
}

const EFFECTS = {
  set_edge(draft, op) {
    edits.drawEdge(draft, op);
    if (op.confidence != null) edits.setConfidence(draft, [op], op.confidence);
  },
  remove_edge: (draft, op) => edits.removeEdges(draft, [op]),
  set_selection(draft, { name, names, bearing }) {
    for (const key of names.map((variable) => pairKey(name, variable)))
      if (bearing) draft.selected.set(key, true);
      else draft.selected.delete(key);
  },
  add_tier: (draft, { tier }) => edits.addTier(draft, undefined, tier),
  remove_tier: (draft, { tier }) => edits.removeTier(draft, tier),
  change_tier: (draft, { op: _, tier, ...change }) => edits.changeTier(draft, tier, change),
  move_tier(draft, { tier, before }) {
    if (!draft.tiers.has(tier) || !draft.tiers.has(before)) return;
    draft.order = draft.order.filter((id) => id !== tier);
    draft.order.splice(draft.order.indexOf(before), 0, tier);
  },
  put_in_tier(draft, { names, tier }) {
    for (const name of !tier || draft.tiers.has(tier) ? names : [])
      if (tier) draft.homes.set(name, [tier]);
      else draft.homes.delete(name);
  },
  place(draft, { positions }) {
    for (const [name, at] of Object.entries(positions)) edits.place(draft, name, at);
  },
};

/** The state once the server has made these edits. One that only the server can make waits. */
export function applied(state, operations) {
  const draft = copy(state);
  for (const operation of operations) EFFECTS[operation.op]?.(draft, operation);
  return draft;
}
