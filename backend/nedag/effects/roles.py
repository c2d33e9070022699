"""Place every variable before or after the exposure, by what is known. A learned graph only hints.

The firmest source that places a variable counts: the design, then the tiers and required edges,
then the question, and last the guesses.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cached_property

import networkx as nx

from nedag.dataset import Dataset
from nedag.effect_answer import EffectQuestion, Place, Role
from nedag.effects.adjustment import Adjustment
from nedag.effects.question import refusal, variable_of
from nedag.knowledge import Knowledge
from nedag.knowledge.diagram import diagram_of
from nedag.result import Result

Arrow = tuple[Hashable, Hashable]

_OPENS = "adjusting for it would open a path through a drawn hidden cause or selection"


def roles_of(
    dataset: Dataset,
    knowledge: Knowledge,
    exposure: str,
    outcome: str | None = None,
    before: Collection[str] = (),
    after: Collection[str] = (),
    result: Result | None = None,
) -> list[Role]:
    """The place of every variable but the exposure, and the `result`'s hint where there is none."""
    places = _Places(dataset, knowledge, exposure, outcome, before, after)
    return _with_hints(places.roles.values(), exposure, result)


class _Places:
    """An arrow of `order` says that its tail cannot be an effect of its head."""

    def __init__(
        self,
        dataset: Dataset,
        knowledge: Knowledge,
        exposure: str,
        outcome: str | None,
        before: Collection[str],
        after: Collection[str],
    ) -> None:
        self.roles: dict[str, Role] = {}
        self._nodes = self._by_design(dataset, exposure)
        self._start = start = self._nodes[exposure]
        self.order = nx.DiGraph(knowledge.required)
        self.order.add_nodes_from(dataset.names)
        self.order.add_edges_from((a, v.name) for v in dataset.drawn for a in v.inputs)

        tiers = knowledge.tier_of()
        for name, tier in tiers.items():
            self.order.add_edges_from([(tier, name), (name, tier + 1)])
        nx.add_path(self.order, range(len(knowledge.tiers) + 1))
        uncaused = knowledge.uncaused()
        for name, node in self._nodes.items():
            if node in uncaused and name not in (exposure, outcome):
                self._put(name, "before", "nothing here causes it")
            elif start in uncaused and node not in uncaused:
                self._put(name, "after", f"nothing here causes {exposure}")
            elif name != exposure and node in tiers and start in tiers:
                if tiers[node] != tiers[start]:
                    earlier = tiers[node] < tiers[start]
                    why = f"it is in {'an earlier' if earlier else 'a later'} tier"
                    self._put(name, "before" if earlier else "after", why)
                elif tiers[node] in knowledge.no_edges_within_tiers and name != outcome:
                    self._put(name, "before", "it is in the same tier, which has no edges inside")
        self._extend([], "it follows from the tiers and required edges")

        wanted: list[tuple[str, Place]] = [(name, "before") for name in before]
        wanted += [(name, "after") for name in after]
        for name, place in wanted:
            self._as_asked(dataset, name, place, exposure, outcome)
        guesses = knowledge.guesses()
        likely = [edge for edge in knowledge.initial if guesses[edge] >= 0.5]
        self._extend(likely, "it follows from the drawn edges")
        self.is_ordered = outcome in self.roles
        if outcome in self._nodes and not self.is_ordered:
            self._put(outcome, "after", "it is the outcome")
            self._extend([(start, self._nodes[outcome])], "it comes after the outcome")
        unplaced = "nothing says whether it came before"
        self.roles = {
            v.name: self.roles.get(v.name) or Role(name=v.name, place="unplaced", why=unplaced)
            for v in dataset.drawn
            if v.name != exposure
        }

    def _by_design(self, dataset: Dataset, exposure: str) -> dict[str, str]:
        """Place what time places. For each other variable, the name that knowledge has for it."""
        own = variable_of(dataset, exposure)
        changing = {name for v in dataset.drawn if v.lag for name in (v.name, v.of)}
        nodes = {}
        for variable in dataset.drawn:
            name = variable.name
            if variable.event and name != exposure:
                self._put(name, "after", "it is a follow-up")
            elif {name, exposure} <= changing and variable.lag != own.lag:
                earlier = variable.lag > own.lag
                why = f"it is from {'an earlier' if earlier else 'a later'} time"
                self._put(name, "before" if earlier else "after", why)
            else:  # so a lasting exposure comes before an outcome's earlier values too
                nodes[name] = variable.of or name
        return nodes

    def _as_asked(
        self, dataset: Dataset, name: str, place: Place, exposure: str, outcome: str | None
    ) -> None:
        if variable_of(dataset, name).context:
            return
        if name == exposure or (name, place) == (outcome, "before"):
            raise refusal(f"{name} is an end of the question, so it cannot be {place} {exposure}.")
        self._put(name, place, "you placed it so")
        if (role := self.roles[name]).place != place:
            raise refusal(
                f"{name} cannot be {place} {exposure}. It is {role.place}: {role.why}. Change the "
                "knowledge, or the question."
            )
        if node := self._nodes.get(name):
            arrow = (node, self._start) if place == "before" else (self._start, node)
            self._extend([arrow], f"it follows from the place that you gave {name}")

    def _put(self, name: str, place: Place, why: str) -> None:
        self.roles.setdefault(name, Role(name=name, place=place, why=why))

    def _extend(self, arrows: Iterable[Arrow], why: str) -> None:
        _add_acyclic(self.order, arrows)
        earlier = nx.ancestors(self.order, self._start)
        later = nx.descendants(self.order, self._start)
        for name, node in self._nodes.items():
            if node in earlier or node in later:
                self._put(name, "before" if node in earlier else "after", why)


def _add_acyclic(graph: nx.DiGraph, arrows: Iterable[Arrow]) -> None:
    """Add these, but for any that would lie on a cycle."""
    new = [arrow for arrow in arrows if not graph.has_edge(*arrow)]
    graph.add_edges_from(new)
    parts = enumerate(nx.strongly_connected_components(graph) if new else ())
    part = {node: at for at, nodes in parts for node in nodes}
    graph.remove_edges_from((a, b) for a, b in new if part[a] == part[b])


def _with_hints(roles: Iterable[Role], exposure: str, result: Result | None) -> list[Role]:
    """Only what the graph has cause the exposure is hinted as before: it lacks weak edges."""
    if result is None or exposure not in (graph := result.to_networkx()):
        return list(roles)
    causes = nx.ancestors(graph, exposure)
    return [
        role.model_copy(update={"suggested": "before" if role.name in causes else "after"})
        if role.place == "unplaced" and role.name in graph
        else role
        for role in roles
    ]


class Roles:
    """What one question adjusts for, by the places and by d-separation on the drawn graph.

    needed    a minimal valid set, or None if there is no valid one
    drawn     those of them that the drawing names, which are kept however few the rows are
    adjusted  `needed`, and whatever else is before the exposure and keeps it valid
    open      the unplaced variables that could be adjusted for
    """

    def __init__(self, dataset: Dataset, knowledge: Knowledge, question: EffectQuestion) -> None:
        self.question = question
        exposure, outcome, instrument = question.exposure, question.outcome, question.instrument
        before = [*question.before, *filter(None, [instrument])]
        places = _Places(
            dataset, knowledge, exposure, outcome, before, [*question.after, *question.through]
        )
        self._order, self._roles, self.is_ordered = places.order, places.roles, places.is_ordered
        self.outcome = self._roles.pop(outcome)
        self.is_backwards = self.outcome.place == "before"
        for name in question.through:
            if nx.has_path(self._order, outcome, name):
                raise refusal(f"{name} comes after {outcome}, so it is no mediator of it.")

        drawn = diagram_of(knowledge, (variable.name for variable in dataset.drawn))
        self.adjustment = Adjustment(
            self._graph(drawn.graph, knowledge), exposure, outcome, drawn.selected, self.at("after")
        )
        self.needed = None if self.is_backwards else self._needed(instrument)
        self.drawn = [name for name in self.needed or [] if drawn.graph.degree(name)]
        self.adjusted: list[str] = []
        self.open: list[str] = []
        if self.needed is not None:
            usable = self._usable(instrument)
            self.adjusted = self.adjustment.widened(
                self.needed, usable.intersection(self.at("before")), instrument
            )
            wider = self.adjustment.widened(
                self.adjusted, usable.intersection(self.at("unplaced")), instrument
            )
            self.open = [name for name in wider if name not in self.adjusted]

    def at(self, place: Place) -> list[str]:
        """The names with this place."""
        return [name for name, role in self._roles.items() if role.place == place]

    def listed(self, adjusted: Collection[str], result: Result | None = None) -> list[Role]:
        """For the answer. `adjusted` are those that an estimate did adjust for."""
        return _with_hints(self._explained(adjusted), self.question.exposure, result)

    def _explained(self, adjusted: Collection[str]) -> Iterator[Role]:
        usable = {*self.adjusted, *self.open}
        for name, role in self._roles.items():
            place, why = role.place, role.why
            if name == self.question.instrument:
                why = "it is the instrument"
            elif place == "unplaced" and name in self.adjusted:
                place, why = "before", "it closes a drawn back-door path"
            elif place != "after" and self.needed is not None and name not in usable:
                why = "it follows the instrument" if self.question.instrument else _OPENS
            yield Role(name=name, place=place, why=why, adjusted=name in adjusted)

    def _graph(self, drawn: nx.DiGraph, knowledge: Knowledge) -> nx.DiGraph:
        """The drawing, less the guesses that were overruled, and with what the places leave open.

        What lies between the two ends may be a mediator. A variable with no drawn edge may be a
        common cause if it is earlier, and a common effect if it is later than both. A later one
        that shares a hidden cause with the exposure, and is not drawn as its effect, may carry that
        cause to the outcome.
        """
        exposure, outcome = self.question.exposure, self.question.outcome
        graph, guesses = drawn.copy(), knowledge.guesses()
        graph.remove_edges_from(
            (a, b)
            for a, b in set(knowledge.initial) - set(knowledge.required)
            if guesses[a, b] < 0.5 or nx.has_path(self._order, b, a) or (b, a) in knowledge.initial
        )
        guessed = set(graph.edges) - set(knowledge.required)
        graph.remove_edges_from(guessed)
        _add_acyclic(graph, sorted(guessed, key=str))
        earlier, later = nx.ancestors(self._order, outcome), nx.descendants(self._order, outcome)
        shared = {name for pair in knowledge.hidden if exposure in pair for name in pair}
        doubtful = shared - nx.descendants(graph, exposure)
        arrows: list[Arrow] = []
        for name, role in self._roles.items():
            bare = not drawn.degree(name) and name != self.question.instrument
            if role.place == "before" and bare:
                arrows += [(name, exposure), (name, outcome)]
            elif role.place == "after" and name in later and bare:
                arrows += [(exposure, name), (outcome, name)]
            elif role.place == "after" and name in earlier and name in knowledge.tier_of():
                arrows += [(exposure, name), (name, outcome)]
            elif role.place == "after" and name in doubtful - later:
                arrows += [(name, outcome)]
        forbidden = set(knowledge.forbidden)
        arrows = [arrow for arrow in arrows if arrow not in forbidden]
        arrows += [(name, exposure) for name in [self.question.instrument] if name]
        arrows += [a for m in self.question.through for a in ((exposure, m), (m, outcome))]
        if not self.is_backwards:
            _add_acyclic(graph, [*arrows, (exposure, outcome)])
        return graph

    def _usable(self, instrument: str | None) -> set[str]:
        if instrument is None:
            return self.adjustment.allowed
        return self.adjustment.allowed - {instrument} - nx.descendants(self._order, instrument)

    def _needed(self, instrument: str | None) -> list[str] | None:
        """From what is known to be before if that will do, and else from what the drawing has."""
        usable = self.adjustment.allowed - {instrument}
        options = (self._usable(instrument).intersection(self.at("before")), usable)
        found = (self.adjustment.minimal_within(names, instrument) for names in options)
        return next((names for names in found if names is not None), None)

    @cached_property
    def instruments(self) -> list[str]:
        """Those that move the exposure, and reach the outcome only through it."""
        adjustment, exposure = self.adjustment, self.question.exposure
        graph, found = adjustment.graph, []
        for name in [] if self.is_backwards else adjustment.in_order(adjustment.allowed):
            if graph.degree(name) and not graph.has_edge(name, adjustment.outcome):
                given = self._needed(name)
                if given is not None and not nx.is_d_separator(graph, name, exposure, set(given)):
                    found.append(name)
        return found

    @cached_property
    def between(self) -> list[str]:
        """Later variables that come before a mediator, and so may confound it."""
        through = self.question.through
        earlier = set().union(*(nx.ancestors(self._order, name) for name in through))
        return [name for name in self.at("after") if name in earlier and name not in through]

    def confounded_mediators(self) -> list[str]:
        """Those with a path to the outcome that adjusting leaves open."""
        through, adjustment = self.question.through, self.adjustment
        graph = adjustment.graph.copy()
        graph.remove_edges_from(list(graph.out_edges(through)))
        given = {
            adjustment.exposure,
            *self.adjusted,
            *self.open,
            *self.between,
            *adjustment.selected,
        }
        return [m for m in through if not nx.is_d_separator(graph, m, adjustment.outcome, given)]
