/*
 * Knowledge as the editor holds it. A state is never changed in place.
 *
 *   edges      pairKey(source, target) -> kinds (more than one only in a conflict)
 *   tiers      id -> {name, closed}
 *   order      tier ids, earliest first
 *   homes      variable -> tier ids (more than one only in a conflict)
 *   positions  variable -> [x, y]
 */

export const KINDS = [
  ["required", "Required"],
  ["initial", "Initial guess"],
  ["forbidden", "Forbidden"],
  ["none", "No edge either way"],
];

const LISTS = ["required", "initial", "forbidden"];
const MAPS = ["edges", "tiers", "homes", "positions"];

export const pairKey = (source, target) => JSON.stringify([source, target]);
export const newId = () => Math.random().toString(36).slice(2);
export const tierOf = (state, name) => state.homes.get(name)?.at(-1) ?? null;
export const tierLabel = (state, id) =>
  state.tiers.get(id).name || `Tier ${state.order.indexOf(id) + 1}`;
export const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

const withMaps = (order, make) => ({
  order: [...order],
  ...Object.fromEntries(MAPS.map((key) => [key, make(key)])),
});
export const copy = (state) => withMaps(state.order, (key) => new Map(state[key]));
export const toPlain = (state) => withMaps(state.order, (key) => [...state[key]]);
export const empty = () => withMaps([], () => new Map());

export function equal(a, b) {
  const sameMap = (key) =>
    a[key].size === b[key].size &&
    [...a[key]].every(([name, value]) => same(value, b[key].get(name)));
  return same(a.order, b.order) && MAPS.every(sameMap);
}

const append = (map, key, value) => map.set(key, [...new Set([...(map.get(key) ?? []), value])]);
const membersOf = (state, id) =>
  [...state.homes].filter(([, ids]) => ids.includes(id)).map(([name]) => name);

/** The server keeps no tier ids, so recognise the tiers of `known` by name, members and place. */
function tierIds({ tiers, tier_names: names }, known) {
  const pairs = tiers.flatMap((members, index) =>
    known.order.map((id, place) => {
      const shared = members.filter((name) => known.homes.get(name)?.includes(id)).length;
      const named = Boolean(names[index]) && names[index] === known.tiers.get(id).name;
      return { index, id, score: 4 * named + Math.min(shared, 3) + 1.5 * (index === place) };
    }),
  );
  const ids = tiers.map(() => null);
  for (const { index, id, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score && !ids[index] && !ids.includes(id)) ids[index] = id;
  }
  return ids.map((id) => id ?? newId());
}

export function fromApi({ knowledge, positions = {} }, known = empty()) {
  const state = {
    ...empty(),
    order: tierIds(knowledge, known),
    positions: new Map(Object.entries(positions)),
  };
  for (const kind of LISTS)
    for (const pair of knowledge[kind]) append(state.edges, pairKey(...pair), kind);
  state.order.forEach((id, index) => {
    state.tiers.set(id, {
      name: knowledge.tier_names[index] ?? "",
      closed: knowledge.no_edges_within_tiers.includes(index),
    });
    for (const name of knowledge.tiers[index]) append(state.homes, name, id);
  });
  return state;
}

export function toKnowledge(state) {
  const list = (kind) =>
    [...state.edges].filter(([, kinds]) => kinds.includes(kind)).map(([key]) => JSON.parse(key));
  const names = state.order.map((id) => state.tiers.get(id).name);
  return {
    ...Object.fromEntries(LISTS.map((kind) => [kind, list(kind)])),
    tiers: state.order.map((id) => membersOf(state, id)),
    tier_names: names.some(Boolean) ? names : [],
    no_edges_within_tiers: state.order.flatMap((id, index) =>
      state.tiers.get(id).closed ? [index] : [],
    ),
  };
}

/** Edges as they are shown: a pair forbidden both ways is one edge of the kind "none". */
export function shownEdges(state) {
  const shown = [];
  const seen = new Set();
  for (const [key, kinds] of state.edges) {
    const [source, target] = JSON.parse(key);
    const opposite = pairKey(target, source);
    for (const kind of kinds) {
      const mutual =
        kind === "forbidden" && source !== target && state.edges.get(opposite)?.includes(kind);
      if (!(mutual && seen.has(opposite)))
        shown.push({ source, target, kind: mutual ? "none" : kind });
    }
    seen.add(key);
  }
  return shown;
}

/** Make in `current` the changes that led from `before` to `after`. Undo and second tabs rest on this. */
export function replay(before, after, current) {
  const next = copy(current);
  for (const map of MAPS) {
    for (const key of before[map].keys()) if (!after[map].has(key)) next[map].delete(key);
    for (const [key, value] of after[map])
      if (!same(value, before[map].get(key))) next[map].set(key, value);
  }
  const preferred = same(before.order, after.order) ? current.order : after.order;
  next.order = [...new Set([...preferred, ...current.order, ...after.order])].filter((id) =>
    next.tiers.has(id),
  );
  for (const [name, ids] of next.homes) {
    const left = ids.filter((id) => next.tiers.has(id));
    if (left.length) next.homes.set(name, left);
    else next.homes.delete(name);
  }
  return next;
}
