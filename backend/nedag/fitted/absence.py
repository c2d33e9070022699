"""Answer "why is there no edge?" in words, with the evidence that a run would give that edge."""

from typing import Any

import numpy as np

from nedag.dataset import varies
from nedag.errors import NedagError
from nedag.fitted.answers import Absence
from nedag.fitted.state import REASONS, State
from nedag.notices import listed

_CLEAR = 20.0  # nats on the stored rows, from which they can speak for a longer table


def why_absent(state: State, source: int, target: int) -> Absence:
    titles = state.titles
    cause, effect = titles[source], titles[target]
    if source == target:
        raise NedagError("same_variable", f"{cause} cannot cause itself. Choose two variables.")
    if source in state.parents(target):
        raise NedagError("edge_present", f"The graph has {cause} → {effect}. Choose another pair.")
    reason: Any = REASONS[state.reasons[source, target]]
    evidence = float(state.evidence[source, target])
    needed = float(state.thresholds[source, target])
    if state.rows is not None and reason not in ("categorical", "unobserved"):
        evidence = _evidence(state, source, target, state.rows / len(state.sample))
        if reason in ("weak", "explained") and evidence >= needed:
            reason = "fragile"
    worth = f"Its evidence would be {evidence:.1f}, where an edge needs {needed:.1f}."
    others = listed([titles[k] for k in state.parents(target)]) or "the other variables"
    message = {
        "reversed": f"The graph has this edge the other way round, {effect} → {cause}. That "
        "edge says how sure its direction is.",
        "forbidden": f"You forbade {cause} → {effect}. {worth}",
        "tiers": f"Your tiers rule out {cause} → {effect}. {worth}",
        "categorical": f"No cause was sought for {effect}, or {cause} cannot be one: the kind of "
        "a column, its number of values or the study's design rules it out.",
        "unobserved": f"{cause} and {effect} were measured together in too few rows to tell.",
        "cycle": f"{effect} comes before {cause} in this graph or in your knowledge, so the edge "
        f"would close a cycle. {worth} An effect often helps to predict its cause, so that "
        "figure says little here.",
        "explained": f"{cause} and {effect} go together, but {cause} adds too little after "
        f"allowing for {others}. {worth}",
        "weak": f"The data show too little link between them. {worth} A weak effect may still "
        "exist: more rows could show it.",
        "fragile": f"{worth} It was left out all the same. The search asks more of an edge: it "
        "must hold without the extreme rows, and fit with the rest of the graph.",
    }[reason]
    return Absence(
        source=state.names[source],
        target=state.names[target],
        reason=reason,
        evidence=evidence,
        threshold=needed,
        message=message,
    )


def _evidence(state: State, source: int, target: int, scale: float) -> float:
    """The family is fitted with one more parent, on the stored rows.

    A longer table's weak links are beyond those, so there the search's score on all rows stands.
    """
    from nedag.model.data import Data  # Numba is slow to import, and no other answer needs it
    from nedag.model.family import evidence

    kept = [target, *sorted([*state.parents(target), source])]
    values, fitted = state.sample[:, kept], ~np.isnan(state.residuals[:, target])
    own, place = ~np.isnan(values) & fitted[:, None], kept.index(source)
    nats = 0.0
    if all(varies(x[own[:, place]]) for x in values.T[[0, place]]):
        variables = tuple(state.columns[k].variable for k in kept)
        units = np.zeros(len(kept)), np.ones(len(kept))
        data = Data(variables, values, own, *units, np.arange(len(values)), np.zeros_like(own))
        nats = float(evidence(data, 0, tuple(range(1, len(kept))))[place - 1])
    return nats * scale if scale == 1 or nats > _CLEAR else float(state.evidence[source, target])
