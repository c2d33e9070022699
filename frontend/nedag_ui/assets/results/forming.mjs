/* The scene of a run that is still learning: plain edges between the table's variables. */

import { request } from "../shell/api.mjs";

const LOOK = { width: 2, head: 1.2, colour: "#9aa8b5", mark: "" };

/** Resolves with null if the server cannot lay it out just now. */
export async function formingScene({ variables, tiers }, pairs) {
  const ids = new Map(variables.map(({ name, id }) => [name, id]));
  const edges = pairs.filter((pair) => pair.every((name) => ids.has(name)));
  const layout = await request("POST", "/layout", { names: [...ids.keys()], edges, tiers }).catch(
    () => null,
  );
  if (!layout) return null;
  return {
    nodes: variables.map((data) => ({ data, classes: "variable" })),
    edges: edges.map((pair) => ({
      data: { source: ids.get(pair[0]), target: ids.get(pair[1]), pair, ...LOOK },
    })),
    layered: layout.positions,
  };
}
