"""Find the columns that hold the two ends of an edge, or a variable and its tier."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from nedag.errors import NedagError
from nedag.formats.draft import Draft, shortened
from nedag.formats.rows import Row, heading_word

_OF = r"((?:node|variable|var|name|id|gene|symbol|label|protein)*)"
_SOURCE = re.compile(
    r"(?:source|src|from|cause|parent|tail|regulator|tf|exposure|predictor|upstream|enzyme|kinase"
    rf"|ligand)s?{_OF}"
)
_TARGET = re.compile(
    r"(?:target|tgt|dst|to|effect|child|head|outcome|response|downstream|substrate|receptor)s?"
    + _OF
)
_FIRST = re.compile(
    r"(\w*(?:node|var|variable|name|gene|protein|entity|interactor|participant|symbol)|id)[1a]"
)
_OF_A_DATABASE = re.compile(r"genesymbol|stringid|combinedscore|interactor|isstimulation|^entitya")
_VARIABLE = re.compile(r"(variable|var|name|node|column|feature)s?(name)?")
_TIER = re.compile(r"(tier|layer|level|order|rank)s?(number|index)?")


class Ends(NamedTuple):
    """Two columns. Headings such as `node1` and `node2` are not `ordered` as cause and effect."""

    source: int
    target: int
    ordered: bool = True


def _words(header: Row) -> list[str]:
    return [heading_word(cell) for cell in header.cells[:60]]


def possible_ends(header: Row, draft: Draft) -> list[Ends]:
    """Every pair of columns whose headings could be an edge's ends, the plainest first."""
    words = _words(header)
    sources, targets = (
        [(at, found[1]) for at, found in enumerate(map(role.fullmatch, words)) if found]
        for role in (_SOURCE, _TARGET)
    )
    if not sources and {"name", "to"} <= set(words):  # ggdag
        sources = [(words.index("name"), "")]
    pairs = sorted(product(sources, targets), key=lambda pair: pair[0][1] != pair[1][1])
    alike = [pair for pair in pairs if pair[0][1] == pair[1][1]]
    ends = [Ends(source, target) for (source, _), (target, _) in alike or pairs]
    for at, word in enumerate(words):
        second = "rhs" if word == "lhs" else word[:-1] + ("2" if word.endswith("1") else "b")
        fits = word == "lhs" or _FIRST.fullmatch(word)
        if fits and second in words and not draft.knows(header.cells[at]):
            ends.append(Ends(at, words.index(second), ordered=False))
    return sorted(
        ends, key=lambda e: ("symbol" not in words[e.source], words[e.target] == "effect")
    )


def best_ends(header: Row, body: Sequence[Row], draft: Draft) -> Ends:
    """The pair that holds most of the table's names, as gene symbols do beside accessions."""

    def known(ends: Ends) -> int:
        names = {row.cell(at) for row in body for at in ends[:2]}
        return sum(map(draft.knows, names))

    ends = possible_ends(header, draft)
    best = max(ends, key=known) if ends[1:] else ends[0]
    if not best.ordered and draft.cause_column in [header.cell(at) for at in best[:2]]:
        first = draft.cause_column == header.cell(best.source)
        return Ends(*best[:2]) if first else Ends(best.target, best.source)
    return best


def asked_ends(rows: Sequence[Row], draft: Draft) -> Ends | None:
    """The ends under headings of unknown meaning, by the user's word. None if there is no header.

    Either column could hold the causes, so without that word it raises the question.
    """
    header, *body = rows
    named = [at for at in range(60) if any(draft.matcher.match(row.cell(at)) for row in body)]
    first, second = named if len(named) == 2 else (0, 1)
    headings = header.cell(first), header.cell(second)
    if draft.cause_column is not None and draft.cause_column in headings:
        return Ends(first, second) if draft.cause_column == headings[0] else Ends(second, first)
    below = {row.cell(at) for row in body for at in (first, second)}

    def is_name(cell: str) -> bool:
        heads = any(role.fullmatch(heading_word(cell)) for role in (_SOURCE, _TARGET))
        variable = draft.matcher.match(cell) or draft.matcher.alike(cell)
        return not heads and bool(variable or cell in below)

    if (
        not (named and all(headings))
        or any(map(is_name, headings))
        or all(map(draft.knows, headings))
    ):
        return None
    choices = " or ".join(f'"{shortened(heading)}"' for heading in headings)
    message = (
        f"Which column holds the causes: {choices}? "
        'Name it with --cause-column or cause_column, or head the two "cause" and "effect".'
    )
    raise NedagError("cause_column_needed", message, {"columns": list(headings)})


def tier_columns(header: Row) -> tuple[int, int] | None:
    """Where a variable and its tier stand, if this is the header of a list of tiers."""
    variable, tier = (
        next((at for at, word in enumerate(_words(header)) if role.fullmatch(word)), None)
        for role in (_VARIABLE, _TIER)
    )
    return None if variable is None or tier is None else (variable, tier)


def is_header(row: Row, draft: Draft) -> bool:
    """Whether a row heads a list of edges or of tiers."""
    return bool(possible_ends(row, draft) or tier_columns(row))


def is_from_database(header: Row) -> bool:
    """Whether the headings are those of OmniPath, STRING, BioGRID or SIGNOR."""
    return any(map(_OF_A_DATABASE.search, _words(header)))
