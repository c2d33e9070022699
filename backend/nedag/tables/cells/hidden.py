"""Rows that the workbook's owner does not see."""

from itertools import compress

from nedag.tables.cells.body import Block
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, question, refusal, rows_text


def without_hidden(block: Block, hidden: list[int], reading: Reading) -> Block:
    """A sheet's data without its hidden rows if the reading says so, or else with a question."""
    rows = [place + 1 for place in block.places] if reading.transpose else block.row_numbers
    unseen = set(hidden)
    if not (found := [row for row in rows if row in unseen]):
        return block
    fact = f"The sheet hides or filters out {len(found):,} of its rows ({rows_text(found)})."
    skip, undo = (
        {"Leave them out": {"skip_hidden_rows": True}},
        {"Use them": {"skip_hidden_rows": False}},
    )
    if not reading.skip_hidden_rows:
        notice = question("hidden_rows", f"{fact} Are they data?", [], skip | undo, found)
        if reading.skip_hidden_rows is False:
            notice = info("hidden_rows_used", f"{fact} They are used.", fixes=skip, rows=found)
        return block._replace(notices=[*block.notices, notice])
    if len(found) == len(rows):
        raise refusal("no_rows", "Every row of data is hidden. Use the hidden rows.", undo)
    notice = info("hidden_rows_skipped", f"{fact} They are left out.", fixes=undo, rows=found)
    shown = [row not in unseen for row in rows]
    cut = ("names", "texts", "places") if reading.transpose else ("row_numbers",)
    changes = {key: list(compress(getattr(block, key), shown)) for key in cut}
    return block._replace(notices=[*block.notices, notice], **changes)
