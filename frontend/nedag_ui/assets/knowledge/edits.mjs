/* Every way to change knowledge by hand. Each takes a draft copy of the state and alters it. */

import { isGuess, LINKS, linkKey, newId, pairKey, selectedOn, tierOf } from "./model.mjs";

const pairsOf = ({ source, target, kind }) =>
  kind === "none" ? [pairKey(source, target), pairKey(target, source)] : [pairKey(source, target)];
const listOf = (edge) => (edge.kind === "none" ? "forbidden" : edge.kind);

/** Drawing over an edge replaces it. */
export function drawEdge(draft, edge) {
  const { source, target, kind } = edge;
  if (LINKS.includes(kind)) draft.links.set(linkKey(kind, source, target), true);
  else for (const key of pairsOf(edge)) draft.edges.set(key, [listOf(edge)]);
  if (kind === "required" || kind === "initial")
    draft.links.delete(linkKey("undirected", source, target));
  dropIdleConfidence(draft, edge);
}

export function removeEdges(draft, edges) {
  for (const edge of edges) {
    draft.links.delete(linkKey(edge.kind, edge.source, edge.target));
    for (const key of pairsOf(edge)) {
      const left = (draft.edges.get(key) ?? []).filter((kind) => kind !== listOf(edge));
      if (left.length) draft.edges.set(key, left);
      else draft.edges.delete(key);
    }
    dropIdleConfidence(draft, edge);
  }
}

function dropIdleConfidence(draft, { source, target }) {
  if (draft.links.has(linkKey("undirected", source, target))) return;
  for (const key of pairsOf({ source, target, kind: "none" }))
    if (!draft.edges.get(key)?.includes("initial")) draft.confidence.delete(key);
}

export function retypeEdges(draft, edges, kind) {
  const changed = edges.filter((edge) => edge.kind !== kind);
  removeEdges(draft, changed);
  for (const edge of changed) drawEdge(draft, { ...edge, kind });
}

export function setConfidence(draft, edges, p) {
  for (const { source, target } of edges.filter(isGuess))
    draft.confidence.set(pairKey(source, target), p);
}

/** Whatever is said of the two directions changes places. */
export function reverseEdges(draft, edges) {
  for (const map of [draft.edges, draft.confidence]) {
    const before = new Map(map);
    const take = (key, from) =>
      before.has(from) ? map.set(key, before.get(from)) : map.delete(key);
    for (const { source, target } of edges.filter(({ kind }) => !LINKS.includes(kind))) {
      take(pairKey(target, source), pairKey(source, target));
      take(pairKey(source, target), pairKey(target, source));
    }
  }
}

/** Say whether being in the table depends on these variables. */
export function setSelected(draft, names, selected) {
  const already = selectedOn(draft);
  for (const key of draft.selected.keys())
    if (!selected && names.includes(JSON.parse(key)[1])) draft.selected.delete(key);
  for (const name of names.filter((each) => selected && !already.includes(each)))
    draft.selected.set(pairKey("being in the table", name), true);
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

export function addTier(draft, tier = { name: "", closed: false }, id = newId()) {
  if (draft.tiers.has(id)) return id;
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
