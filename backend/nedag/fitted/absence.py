"""Answer "why is there no edge?" in words."""

from typing import Any

from nedag.errors import NedagError
from nedag.fitted.answers import Absence
from nedag.fitted.state import REASONS, State
from nedag.notices import listed


def why_absent(state: State, source: int, target: int) -> Absence:
    cause, effect = state.names[source], state.names[target]
    if source == target:
        raise NedagError("same_variable", f"{cause} cannot cause itself. Choose two variables.")
    if source in state.parents(target):
        raise NedagError("edge_present", f"The graph has {cause} → {effect}. Choose another pair.")
    reason: Any = REASONS[state.reasons[source, target]]
    evidence, needed = (
        float(state.evidence[source, target]),
        float(state.thresholds[source, target]),
    )
    worth = f"Its evidence would be {evidence:.1f}, where an edge needs {needed:.1f}."
    others = listed([state.names[k] for k in state.parents(target)]) or "the other variables"
    message = {
        "reversed": f"The graph has this edge the other way round, {effect} → {cause}. Its "
        "direction mark says how sure that is.",
        "forbidden": f"You forbade {cause} → {effect}. {worth}",
        "tiers": f"Your tiers rule out {cause} → {effect}. {worth}",
        "categorical": f"{effect} has too few values, or was a category in a run that gave "
        "those no causes.",
        "unobserved": f"{cause} and {effect} were measured together in too few rows to tell.",
        "cycle": f"{effect} comes before {cause} in this graph or in your knowledge, so the edge "
        f"would close a cycle. {worth} An effect often helps to predict its cause, so that "
        "figure says little here.",
        "explained": f"{cause} and {effect} go together, but {cause} adds too little after "
        f"allowing for {others}. {worth}",
        "weak": f"The data show too little link between them. {worth} A weak effect may still "
        "exist: more rows could show it.",
        "fragile": f"{worth} It was left out all the same: it did not hold up when checked on "
        "ranks, on complete rows or with causes acting together, or stronger edges took its place.",
    }[reason]
    return Absence(
        source=cause,
        target=effect,
        reason=reason,
        evidence=evidence,
        threshold=needed,
        message=message,
    )
