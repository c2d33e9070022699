"""Where the data and the expert's knowledge differ."""

from collections.abc import Iterator, Sequence

import numpy as np

from nedag.arrays import Floats
from nedag.constraints import parents_in
from nedag.dataset import Variable
from nedag.knowledge import Knowledge
from nedag.result import Disagreement, Edge
from nedag.search.graph import Graph
from nedag.search.problem import Problem
from nedag.trust.chances import Chances

_SUPPORTED, _CLEAR = 1.0, 3.0  # nats


def disagreements(
    problem: Problem, graph: Graph, alone: Chances, evidence: Floats
) -> Iterator[Disagreement]:
    """`alone` are the chances with no knowledge. `evidence` covers present and absent edges."""
    names, constraints, edges = problem.data.names, problem.constraints, graph.edges
    titles = [variable.title for variable in problem.data.variables]
    for k, j in np.argwhere(constraints.required & (evidence < _SUPPORTED)).tolist():
        yield Disagreement(
            kind="required_unsupported",
            source=names[k],
            target=names[j],
            evidence=evidence[k, j],
            message=f"You required {titles[k]} → {titles[j]}, but these data do not support it. "
            "It is in the graph only because you asked for it.",
        )
    guesses = constraints.initial & constraints.allowed
    for k, j in np.argwhere(guesses & ~edges).tolist():
        guess = f"You guessed {titles[k]} → {titles[j]}"
        if guesses[j, k] and (edges[j, k] or j < k):
            continue
        if guesses[j, k]:
            guess = f"You guessed a link between {titles[k]} and {titles[j]}"
        if edges[j, k]:
            fixed = alone.fixes(j, k)
            cause = "the data fix it the other way round"
            if not fixed:
                cause = "it fits better with the rest of the graph the other way round"
            yield Disagreement(
                kind="guess_reversed",
                source=names[k],
                target=names[j],
                evidence=alone.nats(j, k) if fixed else evidence[j, k],
                message=f"{guess}, but {cause}.",
            )
        else:
            cause = "the data show too little of it"
            if evidence[k, j] >= max(graph.known.search.prices[k, j], _SUPPORTED):
                cause = "it did not fit with the other edges or did not hold up when checked"
            yield Disagreement(
                kind="guess_dropped",
                source=names[k],
                target=names[j],
                evidence=evidence[k, j],
                message=f"{guess}, but {cause}.",
            )
    yield from sorted(_kept_out(problem, graph, alone), key=lambda found: -found.evidence)


def opposite_signs(
    knowledge: Knowledge, edges: list[Edge], variables: Sequence[Variable]
) -> Iterator[Disagreement]:
    """Clear edges that rise where they were expected to fall, or the reverse.

    A pair that is guessed both ways has a sign only if both ways agree on it.
    """
    signs = {(source, target): sign for source, target, sign in knowledge.signs}
    guessed, titles = set(knowledge.initial), {v.name: v.title for v in variables}
    expected = {
        pair: sign
        for pair, sign in signs.items()
        if pair[::-1] not in guessed or signs.get(pair[::-1]) == sign
    }
    for edge in edges:
        sign, found = expected.get((edge.source, edge.target)), {"rising": 1, "falling": -1}
        if sign and found.get(edge.shape) == -sign and edge.evidence > _CLEAR:
            cause, effect = titles[edge.source], titles[edge.target]
            said, seen = ("raise", "lowers") if sign > 0 else ("lower", "raises")
            yield Disagreement(
                kind="opposite_sign",
                source=edge.source,
                target=edge.target,
                evidence=edge.evidence,
                message=f"You expected {cause} to {said} {effect}, but it {seen} it.",
            )


def _kept_out(problem: Problem, graph: Graph, alone: Chances) -> Iterator[Disagreement]:
    """An arrow that the data fix, or a clear link that may point neither way."""
    names, allowed, free = problem.data.names, problem.constraints.allowed, alone.found
    titles = [variable.title for variable in problem.data.variables]
    for j, own in enumerate(parents_in(free.edges)):
        if allowed[own, j].all():
            continue
        for k, nats in zip(own, problem.scores.evidence(j, own), strict=True):
            if allowed[k, j] or nats < 2 * free.search.prices[k, j]:
                continue
            edge = f"{titles[k]} → {titles[j]}"
            if alone.fixes(k, j):
                message = f"Without your knowledge the graph would have {edge}, which it rules out."
                if graph.edges[j, k]:
                    nats = alone.nats(k, j)
                    message = f"The data prefer {edge}, but your knowledge turned it round."
            elif not allowed[j, k]:
                message = (
                    f"The data link {titles[k]} and {titles[j]}, but your knowledge rules out an "
                    "edge either way."
                )
            else:
                continue
            yield Disagreement(
                kind="kept_out", source=names[k], target=names[j], evidence=nats, message=message
            )
