"""Experiments: which variables each condition set."""

from collections.abc import Iterator

import numpy as np

from nedag.arrays import Bools
from nedag.notices import Notice, listed
from nedag.tables.cells import Column
from nedag.tables.remarks import info, warning
from nedag.tables.variables.study import Study


def intervened(study: Study) -> Bools | None:
    """(rows, variables): True where the row's condition set the variable."""
    if (condition := study.role("condition")) is None:
        return None
    mask = np.zeros((len(study.row_numbers), len(study.used)), dtype=bool)
    for label, targets in study.reading.targets.items():
        if places := [place for place, field in enumerate(study.used) if field.name in targets]:
            mask[:, places] |= condition.equals([label])[:, None]
    return mask if mask.any() else None


def note_experiments(study: Study) -> Study:
    """Say what the conditions set, and which of their names match nothing."""
    condition = study.role("condition")
    return study.changed(*_notices(study, condition)) if condition else study


def _labels(column: Column) -> list[str | None]:
    return [column.label(row) for row in column.levels()[1][:20].tolist()]


def _notices(study: Study, condition: Column) -> Iterator[Notice]:
    targets, name, names = study.reading.targets, condition.name, [f.name for f in study.used]
    unfiltered = next(column for column in study.source.columns if column.name == name)
    if unknown := [f'"{key}"' for key in targets if not unfiltered.equals([key]).any()]:
        yield warning(
            "no_condition_found" if len(unknown) == len(targets) else "unknown_conditions",
            f"The targets name {listed(unknown)}, but {name} holds {listed(_labels(unfiltered))}.",
            [name],
        )
    wanted = dict.fromkeys(target for group in targets.values() for target in group)
    if unused := [target for target in wanted if target not in names]:
        yield warning("unused_targets", f"Targets that are not in use: {listed(unused)}.", [name])
    if (mask := intervened(study)) is None:
        message = f"No condition of {name} sets a variable, so all rows count as observed."
        yield warning("no_targets", message, [name])
        return
    counts = dict(zip(names, mask.sum(axis=0).tolist(), strict=True))
    shown = listed([f"{target} ({count:,} rows)" for target, count in counts.items() if count])
    message = (
        f"Experiments set {shown}. Those rows say nothing about that variable's own causes, "
        "and still count for its effects."
    )
    if labels := _labels(condition.take(~condition.equals(targets))):
        message += f" Conditions with no entry count as observed: {listed(labels)}."
    yield info("experiments", message, [name])
    if always := [target for target, count in counts.items() if count == len(mask)]:
        message = f"Every row sets {listed(always)}, so no causes can be found for it."
        yield warning("always_set", message, [name])
