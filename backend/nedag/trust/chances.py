"""Calibrated chances: three small logistic models on the raw shares.

Each has one set of terms for a table that obeys the model and one for a table that does not, mixed
by the table's `doubt`. `python -m benchmarks.chances` fits the weights.
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Bools, Floats
from nedag.search.auto import Found
from nedag.search.equivalence import Arrow, arrows_in
from nedag.search.orders import TEMPERATURE
from nedag.search.prices import threshold
from nedag.trust.shares import Orientation, Shares

SURE, LEANING = 0.95, 0.7  # chances of a direction
LIKELY = 0.8  # the chance of a link that detail="main" keeps
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, list[float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
_TABLE_DEPENDENCE, _EDGE_DEPENDENCE = 0.01, 0.03  # shares at which trust falls to 1/e
_LEAST_SHARE, _MOST_SHARE = 0.003, 0.8  # of a candidate, as far as the fit has seen any
_CANDIDATES = 4  # at most, to a variable


def doubt(misfit: float, dependence: float) -> float:
    """From 0, for a table that obeys the model, to 1."""
    return 1 - float(np.exp(-2 * misfit - dependence / _TABLE_DEPENDENCE))


def direction_terms(signs: Orientation, doubt: float) -> Floats:
    """A shape counts only as far as it leaves the residuals independent.

    The share of the orders is bounded, since it is high wherever more orders agree with an arrow.
    """
    shape = np.sign(signs.shape) * np.log1p(abs(signs.shape) / 2)
    shape *= np.exp(-signs.dependence / _EDGE_DEPENDENCE)
    terms = [np.tanh(signs.curves / 1.5), signs.lines, shape]
    return np.r_[_mixed(terms, doubt), np.tanh(signs.experiments / 5)]


def link_terms(share: float, evidence: float, doubt: float) -> Floats:
    """`evidence` is the model's, plus a nat, as a multiple of the edge's price."""
    return _mixed([1, logit(np.clip(share, 0.01, 0.99)), np.log(evidence)], doubt)


def candidate_terms(share: float, doubt: float) -> Floats:
    return _mixed([1, logit(min(share, _MOST_SHARE))], doubt)


def _mixed(terms: list[float], doubt: float) -> Floats:
    return np.outer([1 - doubt, doubt], terms).ravel()


def chance(terms: Floats, weights: list[float] | Floats) -> float:
    """To a tenth of a percent. The data alone never give certainty."""
    return round(float(np.clip(expit(terms @ weights), 0.001, 0.999)), 3)


class Chances:
    """For one search. Nothing is computed before it is asked for."""

    def __init__(self, found: Found) -> None:
        self.found, self.shares = found, Shares(found)

    @property
    def doubt(self) -> float:
        return doubt(self.found.misfit, self.shares.dependence)

    def direction(self, source: int, target: int) -> float:
        """That the edge points this way, if the two are linked."""
        signs = self.shares.orientation(source, target)
        return chance(direction_terms(signs, self.doubt), WEIGHTS["direction"])

    def fixes(self, source: int, target: int) -> bool:
        return bool(self.found.edges[source, target]) and self.direction(source, target) >= SURE

    def nats(self, source: int, target: int) -> float:
        """By how much the edge beats its reverse, in its shape and with straight lines."""
        signs = self.shares.orientation(source, target)
        return signs.shape + TEMPERATURE * signs.lines

    def link_shares(self, source: int, target: int, evidence: float) -> tuple[float, float]:
        """What `link_terms` takes. Only the subjects' means can show a steady cause."""
        data, links = self.found.problem.data, self.shares.links
        share = links[source, target] + links[target, source]
        if data.steady[source]:
            share = expit((evidence - threshold(data)) / TEMPERATURE)
        price = max(self.found.search.prices[source, target], threshold(data))
        return float(share), float((max(evidence, 0.0) + 1) / price)

    def link(self, source: int, target: int, evidence: float) -> float:
        """That the ends of a drawn edge, with this evidence, are directly linked.

        One that only the paper's method drew is judged as the candidate that it is to the search.
        """
        (share, multiple), edges = self.link_shares(source, target, evidence), self.found.edges
        steady = self.found.problem.data.steady[source]
        if edges[source, target] or edges[target, source] or steady:
            return chance(link_terms(share, multiple, self.doubt), WEIGHTS["link"])
        return chance(candidate_terms(max(share, _LEAST_SHARE), self.doubt), WEIGHTS["candidate"])

    def candidate_shares(self, edges: Bools) -> dict[Arrow, float]:
        """The pairs without an edge that came nearest, each the likelier way round."""
        links = self.shares.links
        either, ahead = links + links.T, (links > links.T) | np.triu(links == links.T)
        pairs = arrows_in(ahead & ~(edges | edges.T) & (either > _LEAST_SHARE))
        pairs.sort(key=lambda pair: -either[pair])
        return {pair: float(either[pair]) for pair in pairs[: _CANDIDATES * len(edges)]}

    def candidates(self, edges: Bools) -> dict[Arrow, float]:
        """Those pairs, with the chance that they are linked."""
        return {
            pair: chance(candidate_terms(share, self.doubt), WEIGHTS["candidate"])
            for pair, share in self.candidate_shares(edges).items()
        }
