"""What subsamples say about a graph."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from nedag.arrays import Ints
from nedag.dataset import Dataset
from nedag.result import Edge, NearMiss, Result, Stability

_SHARE = 2 / 3
_NEAR_MISS = 0.25


class Draw(BaseModel):
    """One subsample's edges, as (source, target, strength)."""

    edges: list[tuple[str, str, float]]


def draw_rows(dataset: Dataset, seed: int, index: int) -> Ints:
    """Two thirds of the subjects, without replacement: repeated rows look like signal to a GP."""
    subjects = np.arange(len(dataset.values)) if dataset.subjects is None else dataset.subjects
    everyone, rng = np.unique(subjects), np.random.default_rng([seed, index])
    drawn = rng.choice(everyone, round(_SHARE * len(everyone)), replace=False)
    return np.flatnonzero(np.isin(subjects, drawn))


def with_stability(result: Result, draws: Sequence[Draw]) -> Result:
    strengths: dict[tuple[str, str], list[float]] = defaultdict(list)
    for draw in draws:
        for source, target, strength in draw.edges:
            strengths[source, target].append(strength)

    def share(source: str, target: str) -> float:
        return len(strengths.get((source, target), ())) / len(draws)

    def presence(source: str, target: str) -> float:
        either_way = (source, target), (target, source)
        return sum(len(strengths.get(pair, ())) for pair in either_way) / len(draws)

    def described(edge: Edge) -> Edge:
        pair = (edge.source, edge.target)
        found = strengths.get(pair)
        low, high = np.percentile(found, [5, 95]).tolist() if found else (None, None)
        figures = {"stability": share(*pair), "presence": presence(*pair)}
        return edge.model_copy(update=figures | {"strength_low": low, "strength_high": high})

    adjacent = {frozenset((edge.source, edge.target)) for edge in result.edges}
    near_misses = [
        NearMiss(source=a, target=b, stability=share(a, b), presence=presence(a, b))
        for a, b in sorted(strengths)
        if {a, b} not in adjacent
        and presence(a, b) >= _NEAR_MISS
        and (share(a, b), b) > (share(b, a), a)
    ]
    near_misses.sort(key=lambda miss: -miss.presence)
    update = {
        "stability": Stability(draws=len(draws), near_misses=near_misses),
        "settings": result.graph.settings.model_copy(update={"stability": len(draws)}),
    }
    edges = [described(edge) for edge in result.edges]
    return result.model_copy(
        update={"edges": edges, "graph": result.graph.model_copy(update=update)}
    )
