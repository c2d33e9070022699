"""For every absent edge, what it would gain and why it is not there."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.constraints import closure
from nedag.fitted.state import REASONS
from nedag.model.data import FEWEST_SHARED_ROWS
from nedag.model.family import evidence as family_evidence
from nedag.search.graph import Graph
from nedag.search.prices import threshold
from nedag.search.problem import Problem


def absences(problem: Problem, graph: Graph) -> tuple[Floats, Ints]:
    """The evidence for every edge, present or not, and the reasons. Both have [k, j] for k → j.

    It is the model's for drawn and guessed edges. For the rest it is the search's score, until
    "why no edge" asks the model.
    """
    data, constraints, scores, edges = (
        problem.data,
        problem.constraints,
        problem.scores,
        graph.edges,
    )
    evidence = np.transpose([scores.gains(j, own) for j, own in enumerate(graph.parents)]).clip(0)
    associated = scores.alone >= threshold(data)
    reasons = {
        "reversed": edges.T,
        "forbidden": constraints.forbidden,
        "tiers": constraints.earlier_tier.T | constraints.closed_tier,
        "categorical": ~constraints.possible,
        "unobserved": data.shared_rows < FEWEST_SHARED_ROWS,
        "cycle": closure(edges | constraints.before).T & associated,
        "explained": associated,
    }
    codes = [REASONS.index(reason) for reason in reasons]
    for j, family in graph.families.items():
        evidence[list(family.parents), j] = family.evidence
    guessed = constraints.initial & constraints.allowed & ~(edges | edges.T)
    for k, j in np.argwhere(guessed & (data.shared_rows >= FEWEST_SHARED_ROWS)).tolist():
        others = graph.families[j].parents if j in graph.families else ()
        evidence[k, j] = family_evidence(data, j, (*others, k))[-1]
    return evidence, np.select(list(reasons.values()), codes, REASONS.index("weak"))
