/* Every way to change knowledge. Each takes a draft copy of the state and alters it. */

import { newId, pairKey, tierOf } from "./model.mjs";

const pairsOf = ({ source, target, kind }) =>
  kind === "none" ? [pairKey(source, target), pairKey(target, source)] : [pairKey(source, target)];
const listOf = (edge) => (edge.kind === "none" ? "forbidden" : edge.kind);

/** Drawing over an edge replaces it. */
export function drawEdge(draft, edge) {
  for (const key of pairsOf(edge)) draft.edges.set(key, [listOf(edge)]);
}

export function removeEdges(draft, edges) {
  for (const edge of edges) {
    for (const key of pairsOf(edge)) {
      const left = (draft.edges.get(key) ?? []).filter((kind) => kind !== listOf(edge));
      if (left.length) draft.edges.set(key, left);
      else draft.edges.delete(key);
    }
  }
}

export function retypeEdges(draft, edges, kind) {
  for (const edge of edges) {
    if (edge.kind === "none") draft.edges.delete(pairKey(edge.target, edge.source));
    drawEdge(draft, { ...edge, kind });
  }
}

/** Whatever is said of the two directions changes places. */
export function reverseEdges(draft, edges) {
  const before = new Map(draft.edges);
  const take = (key, from) =>
    before.has(from) ? draft.edges.set(key, before.get(from)) : draft.edges.delete(key);
  for (const { source, target } of edges) {
    take(pairKey(target, source), pairKey(source, target));
    take(pairKey(source, target), pairKey(target, source));
  }
}

export function place(draft, name, position) {
  // The last to be placed is the one that gives way in a collision.
  draft.positions.delete(name);
  draft.positions.set(name, position);
}

/** `tier` is a tier's id, or null for no tier. */
export function moveToTier(draft, names, tier) {
  for (const name of names) {
    if (tierOf(draft, name) !== tier) draft.positions.delete(name);
    if (tier) draft.homes.set(name, [tier]);
    else draft.homes.delete(name);
  }
}

export function addTier(draft, tier = { name: "", closed: false }) {
  const id = newId();
  draft.tiers.set(id, tier);
  draft.order.push(id);
  return id;
}

export function changeTier(draft, id, change) {
  if (draft.tiers.has(id)) draft.tiers.set(id, { ...draft.tiers.get(id), ...change });
}

export function shiftTier(draft, id, step) {
  const from = draft.order.indexOf(id);
  draft.order.splice(from, 1);
  draft.order.splice(from + step, 0, id);
}

export function removeTier(draft, id) {
  for (const [name, ids] of draft.homes) {
    if (ids.includes(id)) moveToTier(draft, [name], ids.findLast((other) => other !== id) ?? null);
  }
  draft.tiers.delete(id);
  draft.order = draft.order.filter((other) => other !== id);
}

/** Say of `variable` what was said of `name`, or forget `name` if `variable` is null. */
export function rename(draft, name, variable) {
  for (const [key, kinds] of [...draft.edges]) {
    const pair = JSON.parse(key);
    if (!pair.includes(name)) continue;
    draft.edges.delete(key);
    if (variable === null) continue;
    const renamed = pairKey(...pair.map((end) => (end === name ? variable : end)));
    draft.edges.set(renamed, [...new Set([...(draft.edges.get(renamed) ?? []), ...kinds])]);
  }
  if (variable !== null && draft.homes.has(name)) {
    draft.homes.set(variable, [
      ...new Set([...(draft.homes.get(variable) ?? []), ...draft.homes.get(name)]),
    ]);
  }
  draft.homes.delete(name);
}

export function clearTiers(draft) {
  for (const id of [...draft.order]) removeTier(draft, id);
}

/** Add another state's edges. Its tiers, if it has any, replace the draft's. */
export function include(draft, other) {
  for (const [key, kinds] of other.edges) draft.edges.set(key, kinds);
  if (!other.order.length) return;
  draft.positions.clear();
  Object.assign(draft, {
    order: [...other.order],
    tiers: new Map(other.tiers),
    homes: new Map(other.homes),
  });
}
