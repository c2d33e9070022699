"""What to settle next: the answer, or the experiment, that would remove the most doubt.

An undetermined edge's doubt is the entropy of its direction, times the chance of its link. Setting
a variable shows the direction of its own edges. Others may follow by Meek's rules, which hold only
as far as the table obeys the model: that is `trust`, from 0 to 1.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import networkx as nx
from scipy.special import entr

from nedag.arrays import Ints
from nedag.result import Edge, Experiment, Question
from nedag.search.equivalence import Arrow, Pattern, colliders

_NATS_TO_ORIENT = 10.0  # that an experiment must give an edge, on average
_FEWEST_ROWS = 30


class NextSteps:
    def __init__(self, drawn: Sequence[Edge], names: Sequence[str], trust: float) -> None:
        self._index = index = {name: at for at, name in enumerate(names)}
        self._edges = edges = {(index[edge.source], index[edge.target]): edge for edge in drawn}
        self._trust = trust
        self._doubt = {
            arrow: _doubt(edge) for arrow, edge in edges.items() if edge.direction == "undetermined"
        }
        fixed = colliders(edges) | (edges.keys() - self._doubt.keys())
        self._lines = Pattern(edges, sorted(fixed)).lines
        parts = nx.connected_components(nx.Graph(list(self._lines)))
        self._part = {variable: part for part in parts for variable in part}

    def questions(self) -> list[Question]:
        """The undetermined edges, those whose answer would remove the most doubt first."""
        ranked = []
        for arrow, doubt in self._doubt.items():
            edge, chance = self._edges[arrow], self._edges[arrow].direction_chance or 0.5
            kept, turned = (self._following(arrow[0], [way]) for way in (arrow, arrow[::-1]))
            others = chance * self._total(kept) + (1 - chance) * self._total(turned)
            question = Question(
                source=edge.source,
                target=edge.target,
                orients_if_kept=int(round(self._trust) * len(kept)),
                orients_if_reversed=int(round(self._trust) * len(turned)),
            )
            ranked.append((doubt + self._trust * others, question))
        return [question for _, question in sorted(ranked, key=lambda each: -each[0])]

    def experiments(
        self, settable: Iterable[str], orders: Sequence[Ints], rows: int
    ) -> list[Experiment]:
        """Each sampled order stands for one way in which an experiment could come out."""
        places, found = [order.argsort() for order in orders], []
        for name in settable:
            variable = self._index[name]
            if not (own := [arrow for arrow in self._doubt if variable in arrow]):
                continue
            outcomes = Counter(
                tuple((a, b) if place[a] < place[b] else (b, a) for a, b in own) for place in places
            )
            chances = dict.fromkeys(own, 1.0)
            for answers, count in outcomes.items():
                for arrow in self._following(variable, answers):
                    chances[arrow] = chances.get(arrow, 0) + self._trust * count / len(places)
            named = [self._edges[arrow] for arrow, chance in chances.items() if chance > 0.5]
            found.append(
                Experiment(
                    variable=name,
                    edges=[(edge.source, edge.target) for edge in named],
                    doubt_removed=round(sum(self._doubt[a] * p for a, p in chances.items()), 3),
                    rows=_rows_needed([self._edges[arrow] for arrow in own], rows),
                )
            )
        return sorted(found, key=lambda experiment: -experiment.doubt_removed)

    def _following(self, variable: int, answers: Iterable[Arrow]) -> list[Arrow]:
        """The other undetermined edges that these directions, all at `variable`, would force."""
        lines, part = self._lines, self._part.get(variable, set())
        if not (given := [way for way in answers if way in lines or way[::-1] in lines]):
            return []
        near = [arrow for arrow in self._edges if part.issuperset(arrow)]
        after = Pattern(near, [arrow for arrow in near if arrow not in lines] + given).lines
        forced = (arrow for arrow in near if arrow in lines and arrow not in after)
        return [arrow for arrow in forced if arrow not in given and arrow[::-1] not in given]

    def _total(self, arrows: Iterable[Arrow]) -> float:
        return sum(self._doubt[arrow] for arrow in arrows)


def _doubt(edge: Edge) -> float:
    """In bits."""
    chance = edge.direction_chance or 0.5
    return float((edge.link_chance or 1.0) * (entr(chance) + entr(1 - chance)) / math.log(2))


def _rows_needed(edges: list[Edge], rows: int) -> int:
    """For the weakest edge, whose evidence grows with the rows. Rounded up to one digit."""
    weakest = max(min(edge.evidence for edge in edges), 1.0)
    needed = max(rows * _NATS_TO_ORIENT / weakest, _FEWEST_ROWS)
    unit = 10 ** math.floor(math.log10(needed))
    return int(math.ceil(needed / unit) * unit)
