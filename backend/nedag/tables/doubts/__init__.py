"""One rule for doubtful data.

Take the reading that does little harm if it is wrong, say so, and offer the other. Where neither
is safe, ask before running. A finder speaks only where the reading is silent, and `as_is` silences
it by its code.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from nedag.errors import NedagError
from nedag.tables.cells import Columns
from nedag.tables.doubts import cells, codes, design, follow_up, shape, survey
from nedag.tables.doubts.doubt import Doubt
from nedag.tables.doubts.experiments import experiments
from nedag.tables.doubts.repeats import repeated_rows
from nedag.tables.reading import Reading
from nedag.tables.variables import Study, prepare, start

# Each sees the table under what those before it have assumed.
_FINDERS: dict[str, Callable[[Study], Doubt | None]] = {
    "variables_in_rows": shape.variables_in_rows,
    "long_format": shape.long_format,
    "total_rows": cells.total_rows,
    "similar_levels": cells.similar_levels,
    "likely_targets": experiments,
    "likely_missing_code": codes.missing_codes,
    "likely_survey": survey.survey,
    "likely_subject": design.subject,
    "likely_follow_up": follow_up.follow_up,
    "other_follow_ups": follow_up.other_follow_ups,
    "likely_batch": design.batches,
    "coded_groups": cells.coded_groups,
    "repeated_rows": repeated_rows,
    "within_subjects": design.within_subjects,
    "likely_series": design.time_series,
    "shared_trend": design.shared_trend,
    "parts_of_a_whole": design.parts_of_a_whole,
}


def settled(source: Columns, reading: Reading) -> Study:
    """The study under the reading and all that is assumed beyond it."""
    stages, doubts = [start(source, reading)], list[Doubt]()
    for code, find in _FINDERS.items():
        study = stages[-1]
        if reading.doubts(code) and (doubt := find(study)):
            with suppress(NedagError):
                patch = doubt.assumed
                stages.append(start(source, study.reading.patched(patch)) if patch else study)
                doubts.append(doubt)
    # An assumption must not get a table refused that can be read without it.
    errors = []
    for count in range(len(doubts), -1, -1):
        try:
            return _with_notices(prepare(stages[count]), doubts[:count])
        except NedagError as error:
            errors.append(error)
    raise errors[0]


def _with_notices(study: Study, doubts: list[Doubt]) -> Study:
    steps, cards = list(study.notices), []
    if not study.reading.doubts("hidden_rows"):
        steps = [
            n.model_copy(update={"asks": False}) if n.code == "hidden_rows" else n for n in steps
        ]
    for notice, _, step in doubts:
        own = [n for n in steps if n.code == step and {*n.columns} & {*notice.columns}]
        steps = [n for n in steps if n not in own]
        message = " ".join([notice.message, *(n.message for n in own if n.public is True)])
        cards.append(notice.model_copy(update={"message": message}))
    return replace(study, notices=(*cards, *steps))
