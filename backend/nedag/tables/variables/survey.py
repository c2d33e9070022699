"""A survey's weights, strata and clusters, none of which is a variable."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.look import counted
from nedag.notices import listed
from nedag.tables.remarks import refusal
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import split, subject_numbers


def note_survey(study: Study) -> Study:
    """The step for `weights`, `strata` and `clusters`. A row with no weight stands for nobody."""
    parts, names, left_out = [], [], ""
    if column := study.role("weights"):
        weights = column.numbers
        if (weights < 0).any() or np.isinf(weights).any() or not (weights > 0).any():
            message = f"{column.name} cannot be the weights, which are numbers of 0 or more."
            raise refusal("invalid_reading", message, {"Use no weights": {"weights": None}})
        if not (kept := weights > 0).all():
            left_out = f" Left out for want of a weight: {counted(int((~kept).sum()), 'row')}."
            study = study.take(kept)
        parts, names = [f"the weights in {column.name}"], [column.name]
    for role, groups in zip(("strata", "clusters"), survey_design(study)[1:], strict=True):
        if groups is not None and (column := study.role(role)):
            parts.append(f"{groups.max() + 1:,} {role} ({column.name})")
            names.append(column.name)
    if not names:
        return study
    said = (
        f"Effects and their intervals allowed for the survey's design: {listed(parts)}. The graph "
        f"was learned from the rows as they are, without these columns.{left_out}"
    )
    return study.designed("survey", said, names)


def survey_design(study: Study) -> tuple[Floats | None, Ints | None, Ints | None]:
    """Weights, strata and clusters. Surveys number their clusters anew within each stratum."""
    weights, strata, clusters = map(study.role, ("weights", "strata", "clusters"))
    layers = np.zeros(len(study.row_numbers), np.int64)
    if strata:
        layers = split(layers, strata)
    units = None
    if clusters:
        units = subject_numbers(clusters)
        units = np.unique(layers * (units.max() + 1) + units, return_inverse=True)[1]
    return weights.numbers if weights else None, layers if strata else None, units
