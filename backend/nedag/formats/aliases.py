"""Read a file that says what a database calls the table's variables."""

from collections.abc import Sequence

from nedag.errors import NedagError, checked
from nedag.formats.draft import Draft
from nedag.formats.importing import text_of
from nedag.formats.matching import Matcher
from nedag.formats.rows import guess_separator, is_comment, split_rows
from nedag.knowledge.model import Pair


@checked
def read_aliases(content: bytes, names: Sequence[str]) -> list[Pair]:
    """(other name, variable) for each row of two columns, whichever of them holds the variables.

    A row that names no variable, as a header does, is passed over.
    """
    text = text_of(content)
    draft = Draft(Matcher(names))
    rows = [r for r in split_rows(text, guess_separator(text), draft) if not is_comment(r, draft)]
    ours = max((1, 0), key=lambda at: sum(draft.knows(row.cell(at)) for row in rows))
    aliases = [
        (row.cell(1 - ours), variable)
        for row in rows
        if row.cell(1 - ours)
        for variable in draft.matcher.match(row.cell(ours))
    ]
    if not aliases:
        raise NedagError(
            "invalid_knowledge",
            "The alias file names none of the table's variables. Give it two columns: "
            "a variable, and its name in the database.",
        )
    return aliases
