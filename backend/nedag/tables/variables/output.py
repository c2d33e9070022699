"""A study as the arrays that the learner takes."""

import numpy as np

from nedag.arrays import Bools
from nedag.dataset import Dataset
from nedag.tables.variables.conditions import experiment_masks, experiment_numbers
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import subject_numbers
from nedag.tables.variables.survey import survey_design


def to_dataset(study: Study) -> Dataset:
    """The variables and then the context. Its notices say what was done to the data."""

    def widened(mask: Bools) -> Bools | None:
        return (
            np.pad(mask, ((0, 0), (0, len(fields) + len(study.context) - mask.shape[1])))
            if mask.any()
            else None
        )

    fields = [*study.used, *study.lagged]
    subject, (intervened, acted_on) = study.role("subject"), experiment_masks(study)
    calm = np.zeros(len(study.row_numbers), dtype=bool)
    weights, strata, clusters = survey_design(study)
    experiments, experiment_names = experiment_numbers(study, intervened | acted_on)
    return Dataset(
        variables=(*(f.variable() for f in fields), *(f.variable(True) for f in study.context)),
        values=np.column_stack([field.transformed() for field in (*fields, *study.context)]),
        row_numbers=study.row_numbers,
        subjects=subject_numbers(subject) if subject else None,
        intervened=widened(intervened),
        acted_on=widened(acted_on),
        experiments=experiments,
        experiment_names=experiment_names,
        wild=widened(np.column_stack([calm if f.wild is None else f.wild for f in fields])),
        status=next((f.status for f in fields if f.event), None),
        weights=weights,
        strata=strata,
        clusters=clusters,
        limits={
            f.name: f.variable().transformed(f.column.limits)
            for f in fields
            if f.column.limits is not None and f.measured and f.derived is None
        },
        shares={f.name: f.values for f in study.used if f.name in study.reading.composition},
        rows_in_table=len(study.source.row_numbers),
        left_out={field.name: field.reason for field in study.fields if field.reason},
        design=study.design,
        hidden_factors=study.reading.hidden_factors,
        absorbed=study.absorbed,
        notices=study.notices,
        reading=study.reading.to_dict(),
    )
