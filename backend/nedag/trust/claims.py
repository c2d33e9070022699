"""Does a finished drawing fit? Each claim of its basis set is tested, and Fisher's C joins them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import chdtrc
from statsmodels.stats.multitest import multipletests

from nedag.dataset import Dataset
from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent, parse_knowledge
from nedag.knowledge.diagram import Claim, Diagram, DiagramTest, basis_set, diagram_of
from nedag.knowledge.model import Pair
from nedag.look import counted
from nedag.model.data import prepare
from nedag.notices import Notice, listed
from nedag.search.factors import with_factors
from nedag.tables import Table, table_from_frame
from nedag.trust.dependence import dependence

LEVEL = 0.05


def check_diagram(
    table: pd.DataFrame | Table | Dataset,
    knowledge: Knowledge | dict[str, Any],
    unlinked: Sequence[str] = (),
) -> DiagramTest:
    """The diagram has the variables that an edge or a hidden cause touches, and the `unlinked`."""
    table = table_from_frame(table) if not isinstance(table, Table | Dataset) else table
    dataset = table.dataset() if isinstance(table, Table) else table
    unlinked = [unlinked] if isinstance(unlinked, str) else unlinked
    knowledge = ensure_consistent(parse_knowledge(knowledge), dataset.drawn, dataset.left_out)
    lone = ensure_consistent(Knowledge(tiers=[list(unlinked)]), dataset.drawn, dataset.left_out)
    diagram = _finished(dataset, knowledge, lone.names())
    names = [variable.name for variable in dataset.drawn if variable.name in diagram.graph]
    data = prepare(_within_clusters(with_factors(dataset)), seed=0)
    at = {name: index for index, name in enumerate(data.names)}
    stated = list(basis_set(diagram, names))
    found = [dependence(data, at[a], at[b], [at[z] for z in given]) for a, b, given in stated]
    pairs = zip(found, stated, strict=True)
    tested = sorted((p, claim) for p, claim in pairs if p is not None)
    untested = [claim[:2] for p, claim in zip(found, stated, strict=True) if p is None]

    p_values = np.array([p for p, _ in tested])
    fisher_c, df = float(-2 * np.log(p_values).sum()), 2 * len(tested)
    whole = float(chdtrc(df, fisher_c)) if tested else None
    adjusted = multipletests(p_values, method="holm")[1] if tested else []
    misfit = whole is not None and whole < LEVEL
    claims = [
        Claim(
            a=a,
            b=b,
            given=given,
            p=p,
            adjusted_p=adjusted[rank],
            failed=adjusted[rank] < LEVEL or (misfit and rank == 0),
            edges=[edge for edge in ((a, b), (b, a)) if _has_room(diagram, knowledge, edge)],
        )
        for rank, (p, (a, b, given)) in enumerate(tested)
    ]
    figures = f"Fisher's C = {fisher_c:.1f} on {df} degrees of freedom, {_said(whole or 0)}"
    titles = {variable.name: variable.title for variable in dataset.drawn}
    undrawn = [name for name in titles if name not in names]
    return DiagramTest(
        p=whole,
        fisher_c=fisher_c,
        df=df,
        sentence=_sentence(claims, misfit, figures, titles, bool(stated)),
        method=(
            f"We tested the {counted(len(claims), 'conditional independence')} that the drawn "
            "diagram implies, each by a generalised covariance measure that allows for curves, "
            f"and joined them as Shipley (2000) does: {figures}."
        )
        * bool(claims),
        claims=claims,
        undrawn=undrawn,
        notices=list(_notices(dataset, titles, undrawn, untested)),
    )


def _finished(dataset: Dataset, knowledge: Knowledge, unlinked: Sequence[str]) -> Diagram:
    """The drawing with what the design adds to it, or an error that says what it lacks."""
    if knowledge.undirected:
        links = listed([f"{a} – {b}" for a, b in knowledge.undirected])
        message = f"To be tested, every edge needs a direction. Give one to {links}."
        raise NedagError("diagram_unfinished", message)
    graph, _ = diagram = diagram_of(knowledge, unlinked)
    if not graph.edges and len(graph) < 2:
        message = "There is no diagram to test. Draw its edges, as required ones or as guesses."
        raise NedagError("diagram_unfinished", message)
    drawn = [variable for variable in dataset.drawn if variable.name in graph]
    graph.add_edges_from((name, v.name) for v in drawn for name in v.inputs if name in graph)
    # Earlier values share a past that is not in the row.
    for pair in combinations((variable.name for variable in drawn if variable.lag), 2):
        graph.add_edges_from((("hidden", *pair), end) for end in pair)
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [source for source, _ in nx.find_cycle(graph)]
        path = " → ".join([*cycle, cycle[0]])
        message = f"A diagram with a cycle cannot be tested. Remove an edge of {path}."
        raise NedagError("diagram_unfinished", message)
    return diagram


def _within_clusters(dataset: Dataset) -> Dataset:
    """A survey's clusters make rows alike, so rows are compared within them."""
    if dataset.clusters is None:
        return dataset
    codes, numbers = np.unique(dataset.clusters, return_inverse=True)
    wider = dataset.with_context(["survey cluster"], numbers[:, None].astype(float))
    cluster = replace(wider.variables[-1], kind="categorical", levels=tuple(map(str, codes)))
    return replace(wider, variables=(*dataset.variables, cluster))


def _has_room(diagram: Diagram, knowledge: Knowledge, edge: Pair) -> bool:
    source, target = edge
    tier = knowledge.tier_of()
    against = source in tier and target in tier and tier[source] > tier[target]
    return not (
        against or target in knowledge.uncaused() or nx.has_path(diagram.graph, target, source)
    )


def _said(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def _sentence(
    claims: list[Claim], misfit: bool, figures: str, titles: dict[str, str], any_stated: bool
) -> str:
    if not claims:
        return (
            "None of the diagram's claims could be tested on these rows."
            if any_stated
            else "The diagram claims no independence, so no data could contradict it."
        )
    worst = claims[0]
    given = f", given {listed([titles[name] for name in worst.given])}" if worst.given else ""
    weakest = (
        f"that {titles[worst.a]} and {titles[worst.b]} are unrelated{given} ({_said(worst.p)})"
    )
    if misfit:
        return f"The diagram does not fit the data ({figures}). Its worst claim is {weakest}."
    if worst.failed:
        return (
            f"The diagram passes as a whole ({figures}), but the data reject its claim {weakest}."
        )
    doubt = f" Its weakest claim is {weakest}." if worst.p < LEVEL else ""
    return (
        f"The data do not contradict the diagram ({figures}).{doubt} Other diagrams may fit as "
        "well."
    )


def _notices(
    dataset: Dataset, titles: dict[str, str], undrawn: list[str], untested: list[Pair]
) -> Iterator[Notice]:
    if undrawn:
        message = f"Not in the diagram, and so not tested: {listed([titles[n] for n in undrawn])}."
        yield Notice(code="undrawn", message=message, columns=undrawn, public=True)
    if untested:
        pairs = listed([f"{titles[a]} – {titles[b]}" for a, b in untested])
        message = f"Too few rows, or too little variation, are left to test {pairs}."
        yield Notice(code="untested_claims", message=message, level="warning", public=True)
    if dataset.weights is not None:
        message = "The test is of the rows as they were sampled: it does not use their weights."
        yield Notice(code="unweighted", message=message, public=True)
