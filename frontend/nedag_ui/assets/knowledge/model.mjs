/*
 * Knowledge as the editor holds it. A state is never changed in place.
 *
 *   edges       pairKey(source, target) -> kinds (more than one only in a conflict)
 *   links       linkKey(kind, a, b) -> the ends as drawn, for the kinds that have no direction
 *   confidence  pairKey(source, target) -> the probability of a guess
 *   signs       pairKey(source, target) -> 1 or -1
 *   selected    pairKey(selection node, variable) -> true
 *   tiers       id -> {name, closed, uncaused}
 *   order       tier ids, earliest first
 *   homes       variable -> tier ids (more than one only in a conflict)
 *   positions   variable -> [x, y]
 */

/**
 * @typedef {{order: string[]} & Record<"edges" | "links" | "confidence" | "signs" | "selected"
 *   | "tiers" | "homes" | "positions", Map<string, any>>} State
 * @typedef {{source: string, target: string, kind: string}} Edge
 */

/** @type {[string, string][]} */
export const KINDS = [
  ["required", "Required"],
  ["initial", "Initial guess"],
  ["forbidden", "Forbidden"],
  ["none", "No edge either way"],
  ["hidden", "Hidden cause"],
  ["undirected", "Guess, either way"],
];
export const LINKS = ["hidden", "undirected"];
export const USUAL_CONFIDENCE = 0.8;

const LISTS = ["required", "initial", "forbidden"];
const MAPS = ["edges", "links", "confidence", "signs", "selected", "tiers", "homes", "positions"];

export const pairKey = (source, target) => JSON.stringify([source, target]);
export const linkKey = (kind, a, b) => JSON.stringify([kind, ...[a, b].sort()]);
export const isDirected = (kind) => LISTS.includes(kind);
export const isGuess = ({ kind }) => kind === "initial" || kind === "undirected";
export const newId = () => Math.random().toString(36).slice(2);
export const tierOf = (state, name) => state.homes.get(name)?.at(-1) ?? null;
export const tierLabel = (state, id) =>
  state.tiers.get(id).name || `Tier ${state.order.indexOf(id) + 1}`;
export const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);
export const isBlank = (state) =>
  state.edges.size + state.links.size + state.selected.size + state.order.length === 0;

/** @returns {State} */
const withMaps = (order, make) => ({
  order: [...order],
  .../** @type {any} */ (Object.fromEntries(MAPS.map((key) => [key, make(key)]))),
});
export const copy = (state) => withMaps(state.order, (key) => new Map(state[key]));
export const empty = () => withMaps([], () => new Map());

/** @param {State} a @param {State} b */
export function equal(a, b) {
  const sameMap = (key) =>
    a[key].size === b[key].size &&
    [...a[key]].every(([name, value]) => same(value, b[key].get(name)));
  return same(a.order, b.order) && MAPS.every(sameMap);
}

/** The probability that the expert gives a guess. @param {State} state @param {Edge} edge */
export function confidenceIn({ confidence }, { source, target, kind }) {
  const reverse = kind === "undirected" ? confidence.get(pairKey(target, source)) : undefined;
  return confidence.get(pairKey(source, target)) ?? reverse ?? USUAL_CONFIDENCE;
}

const append = (map, key, value) => map.set(key, [...new Set([...(map.get(key) ?? []), value])]);
const membersOf = (state, id) =>
  [...state.homes].filter(([, ids]) => ids.includes(id)).map(([name]) => name);

export function fromApi({ knowledge, tier_ids: order, positions }) {
  const state = { ...empty(), order, positions: new Map(Object.entries(positions)) };
  for (const kind of LISTS)
    for (const [source, target] of knowledge[kind])
      append(state.edges, pairKey(source, target), kind);
  for (const kind of LINKS)
    for (const [a, b] of knowledge[kind]) state.links.set(linkKey(kind, a, b), [a, b]);
  for (const detail of ["confidence", "signs"])
    for (const [source, target, value] of knowledge[detail])
      state[detail].set(pairKey(source, target), value);
  for (const { name: node, causes, hidden } of knowledge.selected)
    for (const name of [...causes, ...hidden]) state.selected.set(pairKey(node, name), true);
  state.order.forEach((id, index) => {
    state.tiers.set(id, {
      name: knowledge.tier_names[index] ?? "",
      closed: knowledge.no_edges_within_tiers.includes(index),
      uncaused: knowledge.no_edges_into_tiers.includes(index),
    });
    for (const name of knowledge.tiers[index]) append(state.homes, name, id);
  });
  return state;
}

/** The variables that bear on which rows are in the table. @param {State} state */
export const selectedOn = (state) => [
  ...new Set([...state.selected.keys()].map((key) => JSON.parse(key)[1])),
];

/** What bears on the graph, in one order whatever the state's. @param {State} state */
export function toKnowledge(state) {
  const parsed = (map) => [...map.keys()].sort().map((key) => [JSON.parse(key), map.get(key)]);
  const [edges, links] = [parsed(state.edges), parsed(state.links)];
  const list = (kind) => edges.filter(([, kinds]) => kinds.includes(kind)).map(([pair]) => pair);
  const pairs = (kind) => links.filter(([key]) => key[0] === kind).map(([key]) => key.slice(1));
  const having = (ban) => state.order.flatMap((id, at) => (state.tiers.get(id)[ban] ? [at] : []));
  return {
    ...Object.fromEntries(LISTS.map((kind) => [kind, list(kind)])),
    ...Object.fromEntries(LINKS.map((kind) => [kind, pairs(kind)])),
    confidence: parsed(state.confidence).map(([pair, p]) => [...pair, p]),
    tiers: state.order.map((id) => membersOf(state, id).sort()),
    no_edges_within_tiers: having("closed"),
    no_edges_into_tiers: having("uncaused"),
  };
}

/** Edges as they are shown: a pair forbidden both ways is one edge of the kind "none". */
export function shownEdges(state) {
  /** @type {Edge[]} */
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
  for (const [key, [source, target]] of state.links)
    shown.push({ source, target, kind: JSON.parse(key)[0] });
  return shown;
}
