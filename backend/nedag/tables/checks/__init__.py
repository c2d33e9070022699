"""What may be wrong with a study. A check takes a `Study`, yields notices and changes nothing."""

from nedag.notices import Notice
from nedag.tables.checks import courses, designs, kinds, replicates, size, skew, strays
from nedag.tables.checks.aside import set_aside
from nedag.tables.checks.factor import hidden_factor
from nedag.tables.checks.sums import sums
from nedag.tables.variables import Study

# These look at the cells as they were written, before rows are dropped or averaged.
_OF_CELLS = (strays.stray_text, strays.spelling, designs.likely_condition, sums)
_OF_VARIABLES = (
    set_aside,
    size.few_rows,
    size.gaps,
    skew.skew,
    courses.series,
    kinds.left_out,
    kinds.levels,
    designs.repeated_subjects,
    courses.likely_panel,
    replicates.replicates,
    hidden_factor,
)


def check(study: Study) -> list[Notice]:
    """The notices of every check."""
    notices = [notice for find in _OF_CELLS for notice in find(study.unmerged or study)]
    return notices + [notice for find in _OF_VARIABLES for notice in find(study)]
