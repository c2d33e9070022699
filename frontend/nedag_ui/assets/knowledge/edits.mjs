/* Every way to change knowledge by hand. Each takes the state, and gives the API's edits. */

import { isDirected, isGuess, newId, pairKey, same, selectedOn, tierOf } from "./model.mjs";

/** An edit that is not made. The message says why. */
export class Refused extends Error {}

const reversed = ({ source, target, kind }) => ({ source: target, target: source, kind });

/** "No edge either way" is two forbidden edges. */
function partsOf({ source, target, kind }) {
  const ban = { source, target, kind: "forbidden" };
  return kind === "none" ? [ban, reversed(ban)] : [{ source, target, kind }];
}

const setting = (edge) => ({ op: "set_edge", ...edge, keep_reverse: true });
const removing = (edge) => ({ op: "remove_edge", ...edge });

/** New edges are set before the old ones go, so that a sign outlasts a change of kind. */
function exchange(old, fresh) {
  const gone = old.flatMap(partsOf).filter((part) => !fresh.some((each) => same(each, part)));
  return [...fresh.map(setting), ...gone.map(removing)];
}

/** Drawing over an edge replaces it. */
export const drawEdge = (_, edge) => partsOf(edge).map(setting);

export const removeEdges = (_, edges) => exchange(edges, []);

export const retypeEdges = (_, edges, kind) =>
  exchange(
    edges,
    edges.flatMap((edge) => partsOf({ ...edge, kind })),
  );

export const setConfidence = (_, edges, confidence) =>
  edges.filter(isGuess).map((edge) => ({ ...setting(edge), confidence }));

/** An edge takes its confidence and sign along. It replaces nothing that is said the other way. */
export function reverseEdges(state, edges) {
  const turned = edges.filter(({ kind }) => isDirected(kind));
  const leaving = new Set(turned.map(({ source, target }) => pairKey(source, target)));
  const fresh = turned.map((edge) => {
    const { source, target } = edge;
    const [forth, back] = [pairKey(source, target), pairKey(target, source)];
    const [other] = (!leaving.has(back) && state.edges.get(back)) || [];
    if (other && other !== edge.kind) {
      const said = other === "initial" ? "guessed" : other;
      throw new Refused(`${target} → ${source} is ${said} already. Delete that first.`);
    }
    const details = { confidence: state.confidence.get(forth), sign: state.signs.get(forth) };
    return { ...setting(reversed(edge)), ...details };
  });
  return [...turned.map(removing), ...fresh];
}

/** Say whether being in the table depends on these variables. */
export function setSelected(state, names, selected) {
  const edit = (name, chosen, bearing) => ({ op: "set_selection", name, names: chosen, bearing });
  const fresh = names.filter((name) => !selectedOn(state).includes(name));
  const nodes = new Set([...state.selected.keys()].map((key) => JSON.parse(key)[0]));
  return selected
    ? [edit("being in the table", fresh, "causes")]
    : [...nodes].map((node) => edit(node, names, null));
}

export const place = (_, name, position) => [{ op: "place", positions: { [name]: position } }];

/** Let the page choose where these variables lie. */
export const unplace = (_, names) => [
  { op: "place", positions: Object.fromEntries(names.map((name) => [name, null])) },
];

/** `tier` is a tier's id, or null for no tier. */
export function moveToTier(state, names, tier) {
  const moved = names.filter((name) => tierOf(state, name) !== tier);
  return [{ op: "put_in_tier", names, tier }, ...unplace(state, moved)];
}

export const addTier = () => [{ op: "add_tier", tier: newId() }];

export const changeTier = (_, tier, change) => [{ op: "change_tier", tier, ...change }];

export function shiftTier({ order }, tier, step) {
  const before = order.filter((id) => id !== tier)[order.indexOf(tier) + step] ?? null;
  return [{ op: "move_tier", tier, before }];
}

export function removeTier(state, tier) {
  const members = [...state.homes.keys()].filter((name) => tierOf(state, name) === tier);
  return [{ op: "remove_tier", tier }, ...unplace(state, members)];
}
