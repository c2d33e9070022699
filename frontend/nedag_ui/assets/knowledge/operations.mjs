/* What the API's edits do to a state, so that the page need not wait for the server. */

import { copy, LINKS, linkKey, pairKey, same } from "./model.mjs";

/** Take an item out of a list in a map. */
function discard(map, key, item) {
  const left = (map.get(key) ?? []).filter((each) => each !== item);
  if (left.length) map.set(key, left);
  else map.delete(key);
}

/** The server lists things in the order in which they were last written. */
function rewrite(map, key, value) {
  map.delete(key);
  if (value) map.set(key, value);
}

function dropIdleDetails(draft, { source, target }) {
  if (draft.links.has(linkKey("undirected", source, target))) return;
  for (const key of [pairKey(source, target), pairKey(target, source)]) {
    const kinds = draft.edges.get(key) ?? [];
    if (!kinds.includes("initial")) draft.confidence.delete(key);
    if (kinds.every((kind) => kind === "forbidden")) draft.signs.delete(key);
  }
}

const EFFECTS = {
  set_edge(draft, op) {
    const { source, target, kind, confidence, sign } = op;
    const key = pairKey(source, target);
    if (LINKS.includes(kind)) draft.links.set(linkKey(kind, source, target), [source, target]);
    else rewrite(draft.edges, key, [kind]);
    if (kind === "required" || kind === "initial")
      draft.links.delete(linkKey("undirected", source, target));
    if (confidence != null) draft.confidence.set(key, confidence);
    if (sign != null) draft.signs.set(key, sign);
    dropIdleDetails(draft, op);
  },
  remove_edge(draft, op) {
    draft.links.delete(linkKey(op.kind, op.source, op.target));
    discard(draft.edges, pairKey(op.source, op.target), op.kind);
    dropIdleDetails(draft, op);
  },
  set_selection(draft, { name, names, bearing }) {
    for (const variable of names) rewrite(draft.selected, pairKey(name, variable), bearing && true);
  },
  add_tier(draft, { tier }) {
    if (draft.tiers.has(tier)) return;
    draft.tiers.set(tier, { name: "", closed: false, uncaused: false });
    draft.order.push(tier);
  },
  remove_tier(draft, { tier }) {
    for (const name of draft.homes.keys()) discard(draft.homes, name, tier);
    draft.tiers.delete(tier);
    draft.order = draft.order.filter((id) => id !== tier);
  },
  change_tier(draft, { op: _, tier, ...change }) {
    if (draft.tiers.has(tier)) draft.tiers.set(tier, { ...draft.tiers.get(tier), ...change });
  },
  move_tier(draft, { tier, before }) {
    if (!draft.tiers.has(tier) || (before && !draft.tiers.has(before))) return;
    const others = draft.order.filter((id) => id !== tier);
    others.splice(before ? others.indexOf(before) : others.length, 0, tier);
    draft.order = others;
  },
  put_in_tier(draft, { names, tier }) {
    if (tier && !draft.tiers.has(tier)) return;
    for (const name of names) rewrite(draft.homes, name, tier && [tier]);
  },
  place(draft, { positions }) {
    // The last to be placed is the one that gives way in a collision.
    for (const [name, at] of Object.entries(positions)) rewrite(draft.positions, name, at);
  },
};

/** The state once the server has made these edits. One that only the server can make waits. */
export function applied(state, operations) {
  const draft = copy(state);
  for (const operation of operations) EFFECTS[operation.op]?.(draft, operation);
  return draft;
}

/** The edit that leads from some positions to others, or none. It names only those that differ. */
export function placing(before, after) {
  const moved = [...after].filter(([name, at]) => !same(before.get(name), at));
  return moved.length ? [{ op: "place", positions: Object.fromEntries(moved) }] : [];
}
