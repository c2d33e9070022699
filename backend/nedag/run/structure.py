"""The graph, by either method, and the chances that go with it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from nedag.search.auto import search_freely, search_informed
from nedag.search.between import with_steady_causes
from nedag.search.equivalence import Arrow, arrows_in
from nedag.search.graph import Graph, fit_graph
from nedag.search.paper import search_paper
from nedag.search.problem import Problem
from nedag.trust.chances import LIKELY, Chances


@dataclass(frozen=True)
class Structure:
    """`alone` are the chances with no knowledge, and `informed` those with it.

    `links` has the chance of each edge, and of any that detail="main" left out.
    """

    graph: Graph
    alone: Chances
    informed: Chances
    links: dict[Arrow, float]

    def candidates(self) -> list[tuple[Arrow, float]]:
        """The pairs with no edge, and their chances, likeliest first."""
        edges, fitted = self.graph.edges, np.zeros_like(self.graph.edges)
        for arrow in self.links:
            fitted[arrow] = True
        left_out = {arrow: chance for arrow, chance in self.links.items() if not edges[arrow]}
        return sorted(
            (left_out | self.informed.candidates(fitted)).items(), key=lambda one: -one[1]
        )


def learn_structure(problem: Problem) -> Structure:
    """The paper's method chooses its own edges. Their chances still come from sampled orders."""
    edges, optimum, constraints = None, None, problem.constraints
    if problem.settings.edges is not None:
        edges, optimum = search_paper(problem, problem.settings.edges)
    alone = Chances(search_freely(problem))
    known = search_informed(problem, alone.found, alone.fixes)
    informed = alone if known is alone.found else Chances(known)
    edges = with_steady_causes(problem, known.edges) if edges is None else edges
    with ThreadPoolExecutor(1) as spare:
        if problem.threads > 1:  # the fits hold the GIL, which leaves a core for the directions
            spare.map(lambda arrow: alone.direction(*arrow), arrows_in(edges))
        graph = fit_graph(problem, known, edges, optimum)
    links = {
        arrow: 1.0 if constraints.required[arrow] else informed.link(*arrow, graph.evidence(*arrow))
        for arrow in arrows_in(edges)
    }
    unlikely = [arrow for arrow, chance in links.items() if chance < LIKELY]
    if problem.settings.detail == "main" and optimum is None and unlikely:
        edges = edges.copy()
        edges[tuple(np.transpose(unlikely))] = False
        graph = fit_graph(problem, known, edges, None)
    return Structure(graph, alone, informed, links)
