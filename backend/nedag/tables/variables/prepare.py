"""The steps from columns to a study, in the order in which a reading's keys apply."""

from dataclasses import replace

from nedag.tables.cells import Columns
from nedag.tables.reading import Reading
from nedag.tables.variables import (
    composition,
    computed,
    conditions,
    copies,
    filters,
    follow_up,
    groups,
    lags,
    selection,
    subjects,
    survey,
    transforms,
    trend,
    wild,
)
from nedag.tables.variables.cleaning import cleaned
from nedag.tables.variables.encode import encode
from nedag.tables.variables.one_hot import with_categories
from nedag.tables.variables.study import Study

_COLUMN_STEPS = (
    transforms.transform,
    selection.keep_top_variance,
    copies.drop_copies,
)
_ROW_STEPS = (
    survey.note_survey,
    filters.keep_complete_rows,
    subjects.average_subjects,
    follow_up.join_follow_up,
    composition.take_log_ratios,
    computed.mark_computed,
    wild.mark_wild,
    lags.add_lags,
    trend.adjust_for_trend,
    conditions.add_experiments,
    groups.adjust_for_batches,
    groups.adjust_for_subjects,
    groups.note_hidden_factors,
    selection.note_obstacles,
)


def start(source: Columns, reading: Reading) -> Study:
    """The cells, rows, kinds and roles under a reading whose names the columns have."""
    source = with_categories(cleaned(source, reading), reading)
    rows, notices = filters.filter_rows(source.columns, reading)
    columns = source.columns if rows.all() else [column.take(rows) for column in source.columns]
    fields = [encode(column, reading) for column in columns]
    study = Study(source, reading, fields, source.row_numbers[rows], (*source.notices, *notices))
    return filters.count_rows_once(selection.choose_columns(study))


def prepare(study: Study) -> Study:
    """The rest of its reading."""
    for step in _COLUMN_STEPS:
        study = step(study)
    study = replace(study, unmerged=study)
    for step in _ROW_STEPS:
        study = step(study)
    return study
