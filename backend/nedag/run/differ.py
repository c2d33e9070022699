"""What differs between two groups of rows: one graph, and a test of each of its links."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control

from nedag.arrays import Bools
from nedag.dataset import Dataset, Variable
from nedag.differences import LEVEL, Differences, Group, Link
from nedag.errors import NedagError
from nedag.fitted.answers import Curve
from nedag.fitted.column import Column
from nedag.fitted.curves import curve
from nedag.fitted.state import State
from nedag.knowledge import Knowledge, ensure_consistent, parse_knowledge
from nedag.knowledge.names import did_you_mean, suggest
from nedag.look import counted
from nedag.model.data import Data, prepare
from nedag.model.family import Family, fit_family
from nedag.notices import Notice, listed
from nedag.run import plan
from nedag.run.feasible import ensure_learnable
from nedag.run.preview import Previewer
from nedag.search.factors import with_factors
from nedag.settings import Settings
from nedag.trust.invariance import Graph, Invariance

FEWEST_ROWS = 15
MOST_GROUPS = 20
_POOLED_SHARE = 0.8
_CLEAR = 2.0  # nats
_MOST_CURVES = 60


def compare_groups(
    table: plan.Data | Dataset,
    group: str,
    knowledge: Knowledge | dict[str, Any] | None = None,
    levels: Sequence[str | float] = (),
) -> Differences:
    """Test each link for a difference between two groups. `levels` picks two among more."""
    dataset = table if isinstance(table, Dataset) else plan.table_for(table, Settings()).dataset()
    notices, knowledge = list(dataset.notices), _without(parse_knowledge(knowledge), group)
    knowledge = ensure_consistent(knowledge, dataset.drawn, dataset.left_out)
    dataset, groups = _two_groups(dataset, group, levels, notices)
    ensure_learnable(dataset, knowledge, Settings())
    dataset = replace(with_factors(dataset), hidden_factors=0)
    data = prepare(dataset, 0)
    if dataset.clusters is not None:  # they count as subjects do
        data = replace(
            data, subjects=prepare(replace(dataset, subjects=dataset.clusters), 0).subjects
        )
    second = dataset.values[:, dataset.names.index(group)] == 1
    pooled, *own = (
        {(data.names.index(a), data.names.index(b)) for a, b, _ in Previewer(part).edges(knowledge)}
        for part in (dataset, _alone(dataset, ~second, group), _alone(dataset, second, group))
    )
    graphs = [{(k, j) for k, j in graph if not data.context[k]} for graph in (pooled, *own)]
    links = _tested(data, data.names.index(group), graphs, notices)
    for link in [link for link in links if link.differs][:_MOST_CURVES]:
        link.curves = _curves(data, group, link, links)
    between = f"{groups[0].level} and {groups[1].level} ({group})"
    count = sum(link.differs for link in links)
    return Differences(
        group=group,
        groups=groups,
        sentence=f"{counted(count, 'link differs', 'links differ')} between {between}."
        if count
        else f"No link differs clearly between {between}. That does not show that all are alike.",
        links=links,
        method=f"A graph was learned on the {len(data.values):,} pooled rows, with an offset for "
        "each group, and on each group alone. Each link of these was tested for a slope or a curve "
        "that differs by group, given the other likely causes; of the plausible regressions, that "
        "with the largest p-value counted. P-values were adjusted over all pairs of variables by "
        f"the weighted Benjamini–Hochberg method, and count as findings at {LEVEL}.",
        notices=notices,
    )


def _without(knowledge: Knowledge, group: str) -> Knowledge:
    """The group has an offset in every variable, so nothing that is known of it applies."""
    given: dict[str, Any] = knowledge.model_dump()
    for key in ("required", "forbidden", "initial", "undirected", "hidden", "signs", "confidence"):
        given[key] = [item for item in given[key] if group not in item[:2]]
    given["tiers"] = [[name for name in tier if name != group] for tier in given["tiers"]]
    return Knowledge.model_validate(given)


def _two_groups(
    dataset: Dataset, group: str, levels: Sequence[str | float], notices: list[Notice]
) -> tuple[Dataset, list[Group]]:
    """The rows of the two groups, with the column as a context variable of 0 and 1."""
    if group not in dataset.names:
        why = dataset.left_out.get(group)
        near = did_you_mean(suggest([group], dataset.names)[group])
        problem = f"{group} is not in use. {why}" if why else f'There is no column "{group}".{near}'
        raise NedagError("invalid_group", f"{problem} Choose a column that names two groups.")
    at = dataset.names.index(group)
    variable, x = dataset.variables[at], dataset.values[:, at]
    codes = np.unique(x[~np.isnan(x)])
    if variable.context and "(not given)" in variable.levels:
        codes = codes[codes != variable.levels.index("(not given)")]
    names = [
        variable.levels[int(code)] if variable.levels else f"{variable.untransformed(code):.10g}"
        for code in codes[: MOST_GROUPS + 1]
    ]
    if len(codes) > MOST_GROUPS:
        message = f"{group} has {len(codes):,} different values. Choose a column of groups."
        raise NedagError("invalid_group", message)
    chosen = [level if isinstance(level, str) else f"{level:.10g}" for level in levels] or names
    if len(set(chosen)) != 2 or len(chosen) != 2 or not set(chosen) <= set(names):
        message = f"{group} holds {listed(names, MOST_GROUPS)}. Give two of these as the levels."
        raise NedagError("invalid_group", message, {"levels": names})
    sides = [x == codes[names.index(name)] for name in chosen]
    groups = [Group(level=name, rows=own.sum()) for name, own in zip(chosen, sides, strict=True)]
    if (fewest := min(groups, key=lambda each: each.rows)).rows < FEWEST_ROWS:
        raise NedagError(
            "too_few_rows",
            f"{group} is {fewest.level} in {counted(fewest.rows, 'row')}, and a comparison takes "
            f"at least {FEWEST_ROWS} in each group. Add rows, or merge groups.",
        )
    kept = sides[0] | sides[1]
    if not kept.all():
        message = f"Left out, as in neither group: {counted(int((~kept).sum()), 'row')}."
        notices.append(Notice(code="other_groups", message=message, columns=[group], public=True))
    others = [k for k, v in enumerate(dataset.variables) if group not in (v.name, v.of)]
    dataset = _with_columns(dataset, others).with_context([group], sides[1][:, None] * 1.0)
    marker = Variable(group, "binary", tuple(chosen), context=True, label=variable.label)
    dataset = replace(dataset, variables=(*dataset.variables[:-1], marker))
    return dataset.take(np.flatnonzero(kept)), groups


def _with_columns(dataset: Dataset, places: list[int]) -> Dataset:
    arrays = {key: getattr(dataset, key) for key in ("values", "intervened", "acted_on", "wild")}
    taken: dict[str, Any] = {key: a[:, places] for key, a in arrays.items() if a is not None}
    return replace(dataset, variables=tuple(dataset.variables[k] for k in places), **taken)


def _alone(dataset: Dataset, rows: Bools, group: str) -> Dataset:
    """One group. A subject may have a single row in it, so subjects lose their offsets."""
    places = [k for k, v in enumerate(dataset.variables) if v.name != group and v.role != "subject"]
    own = _with_columns(dataset, places).take(np.flatnonzero(rows))
    variables = tuple(replace(variable, steady=False) for variable in own.variables)
    return replace(own, variables=variables, absorbed=0)


def _tested(data: Data, group: int, graphs: list[Graph], notices: list[Notice]) -> list[Link]:
    """The pooled graph's links have most of the error rate, and all other pairs share the rest."""
    pooled = set(map(frozenset, graphs[0]))
    every = Invariance(data, group, graphs).links()
    found = {arrow: test for arrow, test in every.items() if test is not None}
    untested = [f"{data.names[k]} → {data.names[j]}" for k, j in every if (k, j) not in found]
    if untested:
        message = f"A group has too few rows, or too little variation, to test {listed(untested)}."
        notices.append(Notice(code="untested", message=message, level="warning", public=True))
    count = int((~data.context).sum())
    absent = count * (count - 1) // 2 - len(pooled)
    most = max(_POOLED_SHARE, len(pooled) / (len(pooled) + absent)) if pooled else 0.0
    shares = [most / len(pooled) if frozenset(a) in pooled else (1 - most) / absent for a in found]
    weighted = np.array([test.p for test in found.values()]) / shares / len(found)
    adjusted = false_discovery_control(weighted.clip(0, 1))
    links = [
        Link(
            source=data.names[k],
            target=data.names[j],
            p=p,
            adjusted_p=max(p, q),
            differs=bool(max(p, q) <= LEVEL),
            evidence=evidence,
            pooled=frozenset((k, j)) in pooled,
        )
        for ((k, j), (p, evidence)), q in zip(found.items(), adjusted, strict=True)
    ]
    return sorted(links, key=lambda link: (link.adjusted_p, link.p))


def _curves(data: Data, group: str, link: Link, links: list[Link]) -> list[Curve]:
    """The model of the target's family, fitted to each group's rows."""
    at, k, j = (data.names.index(name) for name in (group, link.source, link.target))
    others = [
        data.names.index(each.source)
        for each in links
        if each.target == link.target and each is not link and each.evidence > 0
    ]
    context = [c for c in np.flatnonzero(data.context & data.usable).tolist() if c != at]
    parents, second = (k, *others, *context), data.values[:, at] > data.values[:, at].min()
    sides = [replace(data, own=data.own & rows[:, None]) for rows in (~second, second)]
    families = [fit_family(side, j, parents, joint=False) for side in sides]
    # Both get the clearer kernel, or the band of a flat curve would have no width.
    clearer = max(families, key=lambda family: family.evidence[0]).fitted
    curves = []
    for side, family in zip(sides, families, strict=True):
        given = replace(
            family.fitted,
            strengths=np.r_[clearer.strengths[0], family.fitted.strengths[1:]],
            lengthscales=np.r_[clearer.lengthscales[0], family.fitted.lengthscales[1:]],
        )
        curves.append(curve(_state(data, j, fit_family(side, j, parents, False, given)), k, j))
        if family.evidence[0] < _CLEAR:
            for each in filter(None, (curves[-1], curves[-1].shown)):
                each.meaning = "The rows show no clear effect."
    return curves


def _state(data: Data, target: int, family: Family) -> State:
    """As much of a fitted model as one curve takes."""
    sample = data.values[family.posterior.rows]
    residuals = np.full_like(sample, np.nan)
    residuals[:, target] = family.posterior.residuals
    cells = np.ma.masked_invalid(sample)
    ends = cells.min(axis=0).filled(0), cells.max(axis=0).filled(0)
    columns = [
        Column(variable=variable, centre=centre, scale=scale, low=low, high=high)
        for variable, centre, scale, low, high in zip(
            data.variables, data.centres, data.scales, *ends, strict=True
        )
    ]
    equations, none = {target: family.posterior.equation}, np.zeros((0, 0))
    return State(columns, equations, [], sample, residuals, none, none, none.astype(int), None)
