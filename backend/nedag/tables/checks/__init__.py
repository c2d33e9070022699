"""What may be wrong with a study. A check takes a `Study`, yields notices and changes nothing."""

from nedag.notices import Notice
from nedag.tables.checks import codes, designs, kinds, replicates, series, size, skew, strays
from nedag.tables.checks.aside import set_aside
from nedag.tables.checks.factor import hidden_factor
from nedag.tables.checks.shape import long_format, variables_in_rows
from nedag.tables.checks.sums import sums
from nedag.tables.checks.totals import total_rows
from nedag.tables.variables import Study

# These look at the cells as they were written, before rows are dropped or averaged.
_OF_CELLS = (
    variables_in_rows,
    long_format,
    strays.stray_text,
    codes.missing_codes,
    strays.spelling,
    total_rows,
    designs.likely_roles,
    sums,
)
_OF_VARIABLES = (
    set_aside,
    size.few_rows,
    size.gaps,
    skew.skew,
    series.series,
    kinds.left_out,
    kinds.levels,
    designs.repeated_subjects,
    designs.likely_panel,
    replicates.replicates,
    hidden_factor,
)


def check(study: Study) -> list[Notice]:
    """The notices of every check."""
    notices = [notice for find in _OF_CELLS for notice in find(study.unmerged or study)]
    return notices + [notice for find in _OF_VARIABLES for notice in find(study)]
