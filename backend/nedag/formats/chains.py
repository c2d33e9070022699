"""Join measured variables through unmeasured ones: a file's latent nodes, or a pathway's steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import networkx as nx

from nedag.formats.draft import Link
from nedag.formats.relations import Relation
from nedag.knowledge.model import Selection

Steps = dict[str, list[tuple[str, Relation]]]
Real = Mapping[str, list[str]]


def chained(links: Iterable[Link], real: Real, through: set[str], most: int) -> Iterator[Link]:
    """A link for each shortest chain with 1 to `most` of `through` between two variables.

    Signs and confidences multiply. Arrows chain with arrows, undirected links with their like.
    """
    links = list(links)
    for form in ("arrow", "undirected"):
        steps = _steps(links, form)
        for start in (name for name in steps if real[name]):
            for end, relation in _reached(start, steps, real, through, most):
                if real[end] != real[start] and not any(end == to for to, _ in steps[start]):
                    yield Link([start], [end], relation)


def confounded(links: Iterable[Link], real: Real, latent: set[str]) -> Iterator[Link]:
    """A hidden cause for each pair of variables that one latent node leads to."""
    links = list(links)
    steps = _steps(links, "arrow")

    def below(name: str) -> list[str]:
        if name not in latent:
            return [name]
        reached = _reached(name, steps, real, latent, len(latent))
        return list(dict.fromkeys(end for end, _ in reached))

    hidden = Relation("hidden")
    for name in filter(latent.__contains__, steps):
        yield from (Link([a], [b], hidden) for a, b in combinations(below(name), 2))
    for sources, targets, relation in links:
        if relation.form == "hidden" and not latent.isdisjoint([*sources, *targets]):
            left, right = (
                [end for name in side for end in below(name)] for side in (sources, targets)
            )
            yield Link(left, right, hidden)


def selections(
    links: Sequence[Link], real: Real, latent: set[str], selected: Iterable[str]
) -> Iterator[Selection]:
    """What bears on each selection node. Those that share an unmeasured cause act as one.

    A node that is a variable keeps its edges, and the rows are selected on its value.
    """
    nodes = [name for name in dict.fromkeys(selected) if not real[name]]
    for name in dict.fromkeys(selected):
        yield from (Selection(name=variable, causes=[variable]) for variable in real[name])
    if not nodes:
        return
    ends = {**real, **{name: [name] for name in nodes}}
    links = [*links, *chained(links, ends, latent, len(latent)), *confounded(links, ends, latent)]
    effects, shared = _steps(links, "arrow"), _steps(links, "hidden")
    joined = nx.Graph({a: [b for b, _ in shared.get(a, ()) if b in nodes] for a in nodes})
    for group in nx.connected_components(joined):
        causes, hidden = (
            [v for name in steps if any(to in group for to, _ in steps[name]) for v in real[name]]
            for steps in (effects, shared)
        )
        if causes or hidden:
            yield Selection(name=" and ".join(sorted(group)), causes=causes, hidden=hidden)


def _steps(links: Iterable[Link], form: str) -> Steps:
    steps: Steps = {}
    for sources, targets, relation in links:
        if relation.form == form and relation.kind != "forbidden":
            for source in sources:
                for target in targets:
                    steps.setdefault(source, []).append((target, relation))
                    if form != "arrow":
                        steps.setdefault(target, []).append((source, relation))
    return steps


def _reached(
    start: str, steps: Steps, real: Real, through: set[str], most: int
) -> Iterator[tuple[str, Relation]]:
    """Breadth first. Chains of one length that disagree on the sign leave none."""
    seen = {start}
    front: dict[str, tuple[int, float | None]] = {start: (1, 1.0)}
    for _ in range(most + 1):
        found: dict[str, tuple[int, float | None]] = {}
        for name, (sign, sure) in front.items():
            for end, step in steps.get(name, ()):
                if end not in seen:
                    new = sign * step.sign, sure and step.confidence and sure * step.confidence
                    old = found.get(end, new)
                    best = new[1] and old[1] and max(new[1], old[1])
                    found[end] = new[0] if new[0] == old[0] else 0, best
        if not found:
            return
        seen.update(found)
        form = steps[start][0][1].form
        yield from ((end, Relation(form, None, *found[end])) for end in found if real[end])
        front = {name: state for name, state in found.items() if name in through}
