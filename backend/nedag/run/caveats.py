"""Notices about how the rows were used, and about what a result does not show."""

from collections.abc import Iterator

import numpy as np

from nedag.dataset import Dataset
from nedag.knowledge import Knowledge
from nedag.model.data import FEWEST_SHARED_ROWS, MOST_LEVELS
from nedag.notices import Notice, listed
from nedag.result import Edge, Node
from nedag.search.graph import Graph
from nedag.search.moves import MOST_PARENTS
from nedag.search.problem import Problem


def about_rows(problem: Problem, dataset: Dataset, graph: Graph) -> Iterator[Notice]:
    data, gaps = problem.data, np.isnan(dataset.values)
    if gaps.any():
        yield Notice(
            code="missing_cells_used",
            public=True,
            message=f"{gaps.sum():,} cells are missing, in {gaps.any(axis=1).sum():,} of "
            f"{len(gaps):,} rows. To compare graphs on the same rows, the search drew a value for "
            "each from the rest of its row. Curves, strengths and evidence come only from rows "
            "that have an edge's target and all that target's causes. This assumes that cells are "
            "missing at random: for reasons that the other columns show, if any.",
            columns=[dataset.names[j] for j in np.flatnonzero(gaps.any(axis=0))],
        )
    apart = np.argwhere(
        np.triu(np.maximum(data.shared_rows, data.shared_rows.T) < FEWEST_SHARED_ROWS, 1)
    )
    if len(apart):
        pairs = [f"{data.names[k]} with {data.names[j]}" for k, j in apart]
        yield Notice(
            code="rarely_together",
            public=True,
            level="warning",
            message=f"Fewer than {FEWEST_SHARED_ROWS} rows have {listed(pairs, 5)}. The lack of an "
            "edge between them says nothing.",
            columns=[data.names[j] for j in np.unique(apart)],
        )
    filled = [
        data.names[j]
        for j, family in graph.families.items()
        if np.isnan(data.cells(family.posterior.rows, family.parents)).any()
    ]
    if filled:
        yield Notice(
            code="few_complete_rows",
            public=True,
            level="warning",
            message=f"Too few rows have all the causes of {listed(filled)}, so a missing cause "
            "counted as having its average effect. Those edges are less sure.",
            columns=filled,
        )
    fixed = [data.names[j] for j in np.flatnonzero(~data.varies_freely & ~data.context)]
    if fixed:
        yield Notice(
            code="too_few_values",
            public=True,
            level="warning",
            message=f"No cause could be learned for {listed(fixed)}: outside missing cells and "
            "experiments, too few different values remain.",
            columns=fixed,
        )
    if wide := [v.name for v in data.variables if v.level_count > MOST_LEVELS and not v.context]:
        yield Notice(
            code="many_levels",
            public=True,
            message=f"No causes were sought for {listed(wide)}: a category with more than "
            f"{MOST_LEVELS} levels can only be a cause. Merge levels if it may be an effect.",
            columns=wide,
        )
    if unfinished := [data.names[j] for j, f in graph.families.items() if f.fitted.stopped_early]:
        yield Notice(
            code="stopped_early",
            public=True,
            level="warning",
            message=f"Fitting stopped early for {listed(unfinished)}, so the strengths of the "
            "edges that point there are approximate.",
            columns=unfinished,
        )
    if crowded := [data.names[j] for j in graph.families if len(graph.parents[j]) >= MOST_PARENTS]:
        yield Notice(
            code="many_parents",
            public=True,
            level="warning",
            message=f"The search stops at {MOST_PARENTS} causes a variable, which "
            f"{listed(crowded)} reached. Weaker causes may be missing.",
            columns=crowded,
        )


def about_graph(nodes: list[Node], edges: list[Edge], knowledge: Knowledge) -> Iterator[Notice]:
    def named(some: list[Edge]) -> str:
        return listed([f"{edge.source} → {edge.target}" for edge in some], 5)

    if not edges:
        yield Notice(
            code="empty_graph",
            public=True,
            message="No edge has enough evidence. The variables may be unrelated, their links may "
            "be too weak to see in this many rows"
            + (", or the knowledge may rule them out." if knowledge != Knowledge() else "."),
        )
    if together := [node.id for node in nodes if node.parents_interact]:
        yield Notice(
            code="interactions",
            public=True,
            message=f"The causes of {listed(together)} act together. Strengths and predictions "
            "include the joint effect, and a curve shows one cause's average effect.",
            columns=together,
        )
    if apart := [
        e
        for e in edges
        if e.evidence > 3 and not e.strength_raw / 2 <= e.slope_rms <= 2 * e.strength_raw
    ]:
        yield Notice(
            code="strength_and_slope_differ",
            public=True,
            message=f"For {named(apart)}, the strength and the fitted curve's average slope differ "
            "more than twofold. Quote the slope as the size of the effect.",
        )
