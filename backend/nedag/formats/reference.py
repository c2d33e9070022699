"""Compare a result with a graph in another tool's file."""

from collections.abc import Iterator

from pydantic import Field

from nedag.compare import Comparison, compare_graphs
from nedag.errors import checked
from nedag.formats.draft import shortened
from nedag.formats.importing import import_knowledge
from nedag.formats.settling import Imported, Unmatched
from nedag.knowledge.names import quoted
from nedag.notices import Notice, listed
from nedag.result import Result

# These tell how edges became knowledge, which a reference does not.
_OF_KNOWLEDGE = {"edge_kind_assumed", "unmatched_names", "nothing_imported", "not_arrows"}


class ComparisonView(Comparison):
    """A comparison, and what to know before quoting its figures."""

    unmatched: list[Unmatched] = Field([])
    notices: list[Notice] = Field([])


@checked
def compare_with_graph_file(result: Result, content: bytes, file_name: str) -> ComparisonView:
    """The file may be in any format that `import_knowledge` reads.

    A pair that it lists both ways, as bnlearn and pcalg do, is one link with no direction.
    """
    imported = import_knowledge(content, file_name, [node.id for node in result.nodes])
    knowledge = imported.knowledge
    arrows = dict.fromkeys([*knowledge.required, *knowledge.initial])
    comparison = compare_graphs(
        [(edge.source, edge.target) for edge in result.edges],
        [edge for edge in arrows if edge[::-1] not in arrows],
        [*knowledge.undirected, *(edge for edge in arrows if edge[::-1] in arrows)],
    )
    notices = [notice for notice in imported.notices if notice.code not in _OF_KNOWLEDGE]
    return ComparisonView(
        **dict(comparison),
        unmatched=imported.unmatched,
        notices=[*_caveats(comparison, imported), *notices],
    )


def _caveats(comparison: Comparison, imported: Imported) -> Iterator[Notice]:
    if not (comparison.same or comparison.lost or comparison.reversed):
        message = (
            "The reference has no edge between this run's variables, so every edge counts as "
            "added and the SHD says nothing. Check the file and its names."
        )
        yield Notice(code="empty_reference", message=message, level="warning")
    if imported.unmatched or imported.unmentioned:
        theirs = quoted([shortened(each.name) for each in imported.unmatched])
        ours = listed([each.name for each in imported.unmentioned or []])
        message = (
            f"This run has no variable called {theirs}, so the reference's edges there are not "
            "counted. If one is a variable under another name, its edges count as added."
            if theirs
            else f"The reference does not mention {ours}, so edges there count as added."
        )
        yield Notice(code="unmatched_names", message=message, level="warning")
    if comparison.undirected:
        pairs = listed([f"{a} – {b}" for a, b in comparison.undirected])
        message = f"The reference gives {pairs} no direction, so an edge either way is the same."
        yield Notice(code="undirected_reference", message=message)
    if imported.knowledge.hidden:
        pairs = listed([f"{a} ↔ {b}" for a, b in imported.knowledge.hidden])
        message = f"In the reference, {pairs} share an unmeasured cause, which counts as no edge."
        yield Notice(code="hidden_reference", message=message)
