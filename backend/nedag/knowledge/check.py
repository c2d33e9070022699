"""Find where knowledge contradicts itself or does not fit the table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx
from pydantic import BaseModel

from nedag.dataset import WHY_NO_VARIABLE, Variable
from nedag.errors import NedagError
from nedag.knowledge.model import TIER_BANS, Knowledge, Pair
from nedag.knowledge.names import did_you_mean, suggest
from nedag.notices import Notice, listed

_MOST_IN_A_MESSAGE = 20


class Conflict(BaseModel):
    """One reason why no graph can obey the knowledge, with the variables and edges at fault."""

    code: str
    message: str
    variables: list[str] = []
    edges: list[Pair] = []
    suggestions: list[str] = []


class KnowledgeCheck(BaseModel):
    """Conflicts block a run, and notices do not."""

    conflicts: list[Conflict] = []
    notices: list[Notice] = []


def check_knowledge(
    knowledge: Knowledge,
    variables: Sequence[Variable],
    left_out: Mapping[str, str] | None = None,
) -> KnowledgeCheck:
    """`left_out` maps the table's unused columns to the reason, which may be empty."""
    knowledge = _of_variables(knowledge, variables, left_out or {})
    conflicts = [
        *_missing_names(knowledge, [variable.name for variable in variables], left_out or {}),
        *_bad_tiers(knowledge),
        *_self_loops(knowledge),
        *_into_the_past(knowledge, variables),
        *_double_confidence(knowledge),
    ]
    required = nx.DiGraph([(a, b) for a, b in knowledge.required if a != b])
    conflicts += _banned_requirements(knowledge, required)
    conflicts += _cycles(required)
    # Only this check is quadratic, and unknown names are conflicts already.
    required.remove_nodes_from(set(required) - {variable.name for variable in variables})
    conflicts += _paths_against_tiers(knowledge, required)
    notices = [*_idle_guesses(knowledge), *_idle_confidence(knowledge)]
    return KnowledgeCheck(conflicts=conflicts, notices=notices)


def ensure_consistent(
    knowledge: Knowledge,
    variables: Sequence[Variable],
    left_out: Mapping[str, str] | None = None,
) -> Knowledge:
    """What it says of the variables. Raises a `NedagError` that lists any conflicts."""
    conflicts = check_knowledge(knowledge, variables, left_out).conflicts
    if not conflicts:
        return _of_variables(knowledge, variables, left_out or {})
    sentences = [conflict.message for conflict in conflicts[:_MOST_IN_A_MESSAGE]]
    if len(conflicts) > len(sentences):
        sentences.append(f"There are {len(conflicts) - len(sentences)} more conflicts.")
    details = {"conflicts": [conflict.model_dump(mode="json") for conflict in conflicts]}
    raise NedagError("knowledge_conflict", " ".join(sentences), details)


def nameable(variables: Sequence[Variable], left_out: Mapping[str, str]) -> list[str]:
    """What knowledge may speak of: the variables, and the columns of the study's design."""
    design = [name for name, why in left_out.items() if why in WHY_NO_VARIABLE.values()]
    return [*(variable.name for variable in variables), *design]


def _of_variables(
    knowledge: Knowledge, variables: Sequence[Variable], left_out: Mapping[str, str]
) -> Knowledge:
    """Without the columns that the design allows for. A status stands for its follow-up time.

    A column that is given a cause is meant as a variable, so it stays, and is a conflict.
    """
    times = {variable.event: variable.name for variable in variables if variable.event}
    caused = {target for _, target in (*knowledge.required, *knowledge.initial)} - set(times)
    design = {name for name, why in left_out.items() if why in WHY_NO_VARIABLE.values()} - caused
    if not design.intersection(knowledge.names()):
        return knowledge

    def names(group: list[str]) -> list[str]:
        return list(dict.fromkeys(times.get(n, n) for n in group if n in times or n not in design))

    update: dict[str, Any] = {}
    for key in ("required", "forbidden", "initial", "undirected", "hidden", "confidence", "signs"):
        # More deaths mean shorter times, so a sign does not carry over.
        edges = [e for e in getattr(knowledge, key) if key != "signs" or e[1] not in times]
        renamed = [(*ends, *e[2:]) for e in edges if len(ends := names(list(e[:2]))) == 2]
        update[key] = list({edge[:2]: edge for edge in renamed}.values())
    placed = {event for event, time in times.items() if time in knowledge.tier_of()}
    update["tiers"] = [names([n for n in tier if n not in placed]) for tier in knowledge.tiers]
    update["selected"] = [
        each.model_copy(update={"causes": names(each.causes), "hidden": names(each.hidden)})
        for each in knowledge.selected
    ]
    return knowledge.model_copy(update=update)


def _along(code: str, path: Sequence[str], message: str) -> Conflict:
    variables = list(dict.fromkeys(path))
    return Conflict(code=code, message=message, variables=variables, edges=list(pairwise(path)))


def _missing_names(
    knowledge: Knowledge, names: Sequence[str], left_out: Mapping[str, str]
) -> Iterator[Conflict]:
    known = set(names)
    missing = [name for name in knowledge.names() if name not in known]
    for name in missing:
        if name in left_out:
            reason = f" ({left_out[name].rstrip('.')})" if left_out[name] else ""
            message = (
                f'The knowledge mentions "{name}", but that column is left out of the '
                f"analysis{reason}. Use the column, or remove it from the knowledge."
            )
            yield Conflict(code="column_left_out", message=message, variables=[name])
    for name, nearest in suggest((n for n in missing if n not in left_out), names).items():
        remedy = did_you_mean(nearest) or " Correct the name, or remove it from the knowledge."
        message = f'The table has no variable called "{name}".{remedy}'
        yield Conflict(code="unknown_name", message=message, variables=[name], suggestions=nearest)


def _bad_tiers(knowledge: Knowledge) -> Iterator[Conflict]:
    homes: dict[str, list[str]] = {}
    for index, tier in enumerate(knowledge.tiers):
        for name in set(tier):
            homes.setdefault(name, []).append(knowledge.tier_label(index))
    for name in knowledge.tier_of():
        if len(homes[name]) > 1:
            message = f"{name} is in {listed(homes[name])}. Keep it in one tier."
            yield Conflict(code="two_tiers", message=message, variables=[name])
    for key in TIER_BANS.values():
        for index in sorted(set(getattr(knowledge, key)) - set(range(len(knowledge.tiers)))):
            message = (
                f"{key} holds {index}, but there are {len(knowledge.tiers)} tiers, counted from "
                "0. Correct that number."
            )
            yield Conflict(code="unknown_tier", message=message)


def _self_loops(knowledge: Knowledge) -> Iterator[Conflict]:
    for kind, edges in (("required", knowledge.required), ("initial", knowledge.initial)):
        for source, target in edges:
            edge = f"The {kind} edge {source} → {target}"
            if source == target:
                message = f"{edge} makes a variable its own cause. Remove it."
                yield _along("self_loop", (source, target), message)
    for first, second in (*knowledge.hidden, *knowledge.undirected):
        if first == second:
            message = f"A hidden or undirected pair joins {first} to itself. Remove it."
            yield _along("self_loop", (first, second), message)


def _into_the_past(knowledge: Knowledge, variables: Sequence[Variable]) -> Iterator[Conflict]:
    lagged = {variable.name for variable in variables if variable.lag}
    last = {variable.name for variable in variables if variable.event}
    for source, target in knowledge.required:
        if source in last:
            message = (
                f"The required edge {source} → {target} starts at a follow-up time, which has "
                "causes and no effects. Remove it."
            )
            yield _along("into_the_past", (source, target), message)
        elif target in lagged:
            message = (
                f"The required edge {source} → {target} points at an earlier value. Remove it."
            )
            yield _along("into_the_past", (source, target), message)


def _double_confidence(knowledge: Knowledge) -> Iterator[Conflict]:
    counts = Counter((source, target) for source, target, _ in dict.fromkeys(knowledge.confidence))
    for edge, count in counts.items():
        if count > 1:
            message = f"The guess {' → '.join(edge)} has {count} values of confidence. Keep one."
            yield _along("two_confidences", edge, message)


def _idle_confidence(knowledge: Knowledge) -> Iterator[Notice]:
    guessed = knowledge.guesses()
    for source, target, _ in knowledge.confidence:
        if (source, target) not in guessed:
            yield Notice(
                code="confidence_without_guess",
                message=f"{source} → {target} has a confidence but is not an initial edge, so "
                "the confidence has no effect. Add the edge to the initial ones.",
                level="warning",
                columns=[source, target],
                public=True,
            )


def _bans(knowledge: Knowledge, edges: Sequence[Pair]) -> Iterator[tuple[Pair, str, str]]:
    """Each of `edges` that the knowledge rules out, with a code and the reason."""
    forbidden, tier = set(knowledge.forbidden), knowledge.tier_of()
    closed, uncaused = set(knowledge.no_edges_within_tiers), set(knowledge.uncaused())
    for source, target in edges:
        if (source, target) in forbidden:
            yield (source, target), "and_forbidden", "is also forbidden"
        if target in uncaused:
            reason = f"points into {knowledge.tier_label(tier[target])}, which nothing causes"
            yield (source, target), "against_tiers", reason
        elif source in tier and target in tier:
            start, end = knowledge.tier_label(tier[source]), knowledge.tier_label(tier[target])
            if tier[source] > tier[target]:
                reason = f"runs against the tiers, from {start} back to {end}"
                yield (source, target), "against_tiers", reason
            elif tier[source] == tier[target] and tier[source] in closed:
                reason = f"lies inside {start}, which allows no edges"
                yield (source, target), "in_closed_tier", reason


def _banned_requirements(knowledge: Knowledge, required: nx.DiGraph) -> Iterator[Conflict]:
    for (source, target), code, reason in _bans(knowledge, list(required.edges)):
        remedy = "Keep one of the two" if code == "and_forbidden" else "Change it or the tiers"
        message = f"The required edge {source} → {target} {reason}. {remedy}."
        yield _along(f"required_{code}", (source, target), message)


def _cycles(required: nx.DiGraph) -> Iterator[Conflict]:
    """One cycle from each tangle of required edges."""
    place = {name: index for index, name in enumerate(required)}
    for tangle in nx.strongly_connected_components(required):
        if len(tangle) > 1:
            start = min(tangle, key=place.__getitem__)
            step = next(name for name in required.successors(start) if name in tangle)
            path = [start, *nx.shortest_path(required, step, start)]
            message = (
                f"The required edges {' → '.join(path)} form a cycle. "
                "Remove one of them, or make it an initial edge."
            )
            yield _along("required_cycle", path, message)


def _paths_against_tiers(knowledge: Knowledge, required: nx.DiGraph) -> Iterator[Conflict]:
    """Chains of required edges that reach an earlier tier through variables in no tier."""
    tier = knowledge.tier_of()
    for start in (name for name in required if name in tier):

        def onward(name: str, start: str = start) -> Iterator[str]:
            if name == start:
                return (step for step in required.successors(name) if step not in tier)
            return iter(()) if name in tier else required.successors(name)

        came_from: dict[str, str] = {}
        for before, end in nx.generic_bfs_edges(required, start, neighbors=onward):
            came_from[end] = before
            if end in tier and tier[end] < tier[start]:
                path = [end]
                while path[0] != start:
                    path.insert(0, came_from[path[0]])
                message = (
                    f"The required edges {' → '.join(path)} run against the tiers, from "
                    f"{knowledge.tier_label(tier[start])} back to "
                    f"{knowledge.tier_label(tier[end])}. Change one of them or the tiers."
                )
                yield _along("required_path_against_tiers", path, message)
                break


def _idle_guesses(knowledge: Knowledge) -> Iterator[Notice]:
    reasons = {edge: reason for edge, _, reason in _bans(knowledge, knowledge.initial)}
    required = set(knowledge.required)
    for source, target in knowledge.initial:
        if (target, source) in required:
            reasons[source, target] = "is the reverse of a required edge"
    for (source, target), reason in reasons.items():
        yield Notice(
            code="initial_edge_banned",
            message=f"The initial edge {source} → {target} {reason}, so it cannot be in the graph.",
            level="warning",
            columns=[source, target],
            public=True,
        )
