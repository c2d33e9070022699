"""The methods paragraph and the caveats, written from what the run really did."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from nedag.knowledge import Knowledge
from nedag.look import counted
from nedag.look.words import CHANCES
from nedag.notices import listed
from nedag.result import Result, RunRecord

_MOST_NAMES = 30
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.) (?=[A-Z][a-z ])")
_CITATION = (
    "after the paper “Nonparametric expert DAG learning with accurate edge strengths and "
    "realistic knowledge incorporation”"
)
_EDGES = (
    "An edge's strength is its kernel's amplitude divided by its length scale (σ/ℓ), at their "
    "posterior mode, with any kernel that it shares with other causes added in squares.",
    "The chances of each link and of its direction came from sampled causal orders, calibrated on "
    "tables with a known graph. A direction counts as fixed by the data from a chance of 95%.",
)
_EARLIER_EDGES = (
    "An edge's strength is its kernel's amplitude divided by its length scale (σ/ℓ), clipped.",
    "A direction counts as fixed by the data where the reverse fits clearly worse.",
)


def _is_earlier(record: RunRecord) -> bool:
    """Whether a release before 0.3.0 stored this run. Both gave the same number."""
    return record.nedag_version == "0.1.0"


def methods(result: Result) -> str:
    """The same whatever the filter, which changes what is shown and not what was done."""
    record = result.graph
    sentences = [
        f"We learned a directed acyclic graph over {counted(len(result.nodes), 'variable')} from "
        f"{counted(record.rows_used, 'row')} with NEDAG {record.nedag_version} "
        f"({_CITATION}; random seed {record.seed}).",
        *_preparation(result),
        *record.design.values(),
        "Each standardised variable was modelled as a sum of Gaussian-process functions of its "
        "parents, with radial basis function kernels, plus noise.",
        "For a yes/no or categorical variable, the sum gave its chances through a logit link."
        * any(node.kind != "numeric" for node in result.nodes),
        *_search(result),
        _knowledge(record.knowledge),
        *([record.diagram_test.method] if record.diagram_test and record.diagram_test.df else []),
        *(_EARLIER_EDGES if _is_earlier(record) else _EDGES),
        *_afterwards(record),
        *(answer.method for answer in record.effects if not answer.outdated),
        "The analysis assumes no feedback within a row, additive noise, and no unmeasured common "
        "causes" + (" but those declared." if record.knowledge.hidden else "."),
    ]
    # Answers share much of their wording, and some repeat what was said of the study's design.
    parts = (part for text in sentences if text for part in _SENTENCE_END.split(text))
    return " ".join(dict.fromkeys(parts))


def _preparation(result: Result) -> Iterator[str]:
    reading: dict[str, Any] = result.graph.reading

    def titled(names: Iterable[str]) -> list[str]:
        return [reading.get("labels", {}).get(name, name) for name in names]

    if (read := result.graph.rows_in_table) and read > result.graph.rows_used:
        fewer = read - result.graph.rows_used
        yield f"The table had {read:,} rows, of which {fewer:,} were left out or merged."
    if reading.get("filters"):
        yield f"Rows were filtered by {listed(titled(reading['filters']), _MOST_NAMES)}."
    if reading.get("top_variance"):
        yield f"At most {reading['top_variance']} numeric columns of highest variance were kept."
    if reading.get("subject") and reading.get("average_subjects"):
        yield f"Rows with the same {reading['subject']} were averaged."
    if reading.get("complete_rows"):
        yield "Only complete rows were used."
    notices = result.graph.notices
    if names := [name for n in notices if n.code == "wild_cells" for name in n.columns]:
        done = "treated as missing" if _is_earlier(result.graph) else "winsorised for the graph"
        yield f"Extreme outliers in {listed(titled(names), _MOST_NAMES)} were {done}."
    if any(notice.code == "missing_cells_used" for notice in notices):
        yield (
            "Rows with missing cells were kept, assuming that cells are missing at random: the "
            "search completed them by stochastic EM, and the curves were fitted to observed cells."
        )
    own = [node for node in result.nodes if not node.lag]
    parts = reading.get("composition") or []  # the design names their log-ratios
    for transform, formula in (("log", "log(x)"), ("log1p", "log(1 + x)")):
        if names := [n.title for n in own if n.transform == transform and n.id not in parts]:
            yield f"We transformed {listed(names, _MOST_NAMES)} as {formula}."
    responses = any(edge.responses for edge in result.edges)
    if responses or reading.get("targets"):
        yield "Rows in which an experiment had set a variable were left out of its own likelihood."
    if responses:
        yield "A variable's response to an experiment on another counted as evidence for an edge."


def _search(result: Result) -> Iterator[str]:
    settings = result.graph.settings
    if settings.likelihood == "fast":
        yield "The marginal likelihood was computed with a low-rank approximation of the kernels."
    else:
        yield (
            "The continuous optimisation and the strengths used the exact marginal likelihood, "
            "and the other steps a low-rank approximation of it."
        )
    if settings.method == "paper":
        yield (
            "The structure was found by the published method: continuous optimisation under an "
            f"acyclicity constraint, keeping up to {counted(settings.edges or 0, 'edge')}, a "
            "number that we chose."
        )
        return
    noise = "non-Gaussian noise allowed for" if settings.noise == "flexible" else "Gaussian noise"
    needed = f" of {result.graph.threshold:.1f} nats" if result.graph.threshold else ""
    yield (
        f"The structure was found by a search over causal orders with {noise}, started from a "
        "continuous optimisation under an acyclicity constraint. A learned edge was kept only if "
        f"it passed an evidence threshold{needed}, and held up on ranks."
    )
    if settings.detail == "main":
        yield "Only the main links were kept" + (
            "." if _is_earlier(result.graph) else ": those with a chance of 80% or more."
        )
    if names := [node.title for node in result.nodes if node.parents_interact]:
        yield f"A joint function of the parents was added for {listed(names, _MOST_NAMES)}."


def _knowledge(knowledge: Knowledge) -> str:
    parts = [
        counted(len(edges), f"{kind} edge")
        for kind in ("required", "forbidden", "initial")
        if (edges := getattr(knowledge, kind))
    ]
    if knowledge.undirected:
        parts.append(counted(len(knowledge.undirected), "undirected guess", "undirected guesses"))
    if knowledge.hidden:
        parts.append(counted(len(knowledge.hidden), "unmeasured common cause"))
    if knowledge.selected:
        parts.append(counted(len(knowledge.selected), "selection node"))
    if knowledge.uncaused():
        parts.append(f"{counted(len(knowledge.uncaused()), 'variable')} taken to have no cause")
    if tiers := sum(map(bool, knowledge.tiers)):
        closed = sum(bool(knowledge.tiers[at]) for at in knowledge.no_edges_within_tiers)
        inside = f" ({closed} with no edges inside)" if closed else ""
        parts.append(
            f"{counted(tiers, 'tier')} over {counted(len(knowledge.tier_of()), 'variable')}{inside}"
        )
    return (
        f"Prior knowledge consisted of {listed(parts)}."
        if parts
        else "No prior knowledge was used."
    )


def _afterwards(record: RunRecord) -> Iterator[str]:
    if record.stability:
        units = "subjects" if record.reading.get("subject") else "rows"
        draws = counted(record.stability.draws, "subsample")
        yield (
            f"Stability was measured by learning again on {draws} of two thirds of the {units}, "
            "drawn without replacement."
        )


def caveats(result: Result) -> Iterator[str]:
    """Those that this run calls for, then those that always hold."""
    record, edges = result.graph, result.edges
    if record.filter:
        yield f"This report is filtered. It shows {record.filter}."
    if open_edges := sum(edge.direction == "undetermined" for edge in edges):
        leaning = sum(edge.leaning for edge in edges)
        yield f"The data leave the direction of {counted(open_edges, 'edge')} undetermined." + (
            f" For {leaning} of them they lean the way that it is drawn." * bool(leaning)
        )
    if any(edge.link_chance is not None for edge in edges):
        yield CHANCES
    if assumed := sum(edge.direction == "knowledge" for edge in edges):
        yield f"The direction of {counted(assumed, 'edge')} rests on prior assumptions alone."
    if any(edge.origin == "required" for edge in edges):
        yield "A required edge is in the graph whether or not the data support it."
    if failing := [node.title for node in result.nodes if node.warnings]:
        yield (
            f"The model checks fail for {listed(failing)}. Edges there, and their directions "
            "most of all, deserve less trust."
        )
    if record.settings.method == "paper":
        yield "The number of edges was chosen by the analyst, not by the data."
    if not record.stability:
        yield "Stability was not measured, so another sample may give other edges."
    elif shaky := sum(edge.stability is not None and edge.stability < 0.5 for edge in edges):
        yield f"{counted(shaky, 'edge')} came up in fewer than half of the subsamples."
    yield (
        "The graph is a hypothesis. It assumes that no common cause went unmeasured, that there "
        "is no feedback, that rows are independent, and that noise adds to the effects."
    )
    yield "An absent edge means too little evidence in these rows, not proof of no effect."
    yield "The bands around the curves take the graph as given."
