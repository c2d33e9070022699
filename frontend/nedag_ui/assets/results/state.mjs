/* The state of the Results step. Its one home is the Dash stores that results/ids.py describes. */

/**
 * Reads and writes the stores: `state.run` is the data of "result-run".
 * @type {Record<"run" | "stability" | "scene" | "focus" | "selection" | "comparison" | "sheet" | "unsettable", any>}
 */
export const state = new Proxy(/** @type {any} */ ({}), {
  get: (_, name) => dash_component_api.getLayout(`result-${String(name)}`)?.props.data ?? null,
  set(_, name, data) {
    dash_clientside.set_props(`result-${String(name)}`, { data });
    return true;
  },
});

/** @param {string} value */
export const openTab = (value) => dash_clientside.set_props("result-tabs", { value });
