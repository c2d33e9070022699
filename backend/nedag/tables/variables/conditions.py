"""Experiments: which variables each condition set, inhibited or activated."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.cells import Column
from nedag.tables.remarks import info, question, warning
from nedag.tables.variables.encode import as_context
from nedag.tables.variables.study import Study

_FEW = 5  # With more conditions than this, of fewer rows, their shifts would absorb all responses.


def experiment_masks(study: Study) -> tuple[Bools, Bools]:
    """(rows, variables) twice: where a level was set, and where only an activity was changed."""
    acted_on = _mask(study, study.reading.activity)
    return _mask(study, study.reading.targets) & ~acted_on, acted_on


def experiment_numbers(study: Study, targeted: Bools) -> tuple[Ints | None, tuple[str, ...]]:
    """Each row's condition, or −1 where that has no target, and the conditions' names."""
    if (condition := study.role("condition")) is None or not targeted.any():
        return None, ()
    groups = as_context(condition, "condition")
    return np.where(targeted.any(axis=1), groups.values, -1).astype(np.int64), groups.levels


def _mask(study: Study, targets: Mapping[str, Iterable[str]]) -> Bools:
    condition, places = study.role("condition"), {f.name: j for j, f in enumerate(study.used)}
    mask = np.zeros((len(study.row_numbers), len(places)), dtype=bool)
    for label, names in targets.items():
        if condition and (found := [places[name] for name in names if name in places]):
            mask[:, found] |= condition.equals([label])[:, None]
    return mask


def add_experiments(study: Study) -> Study:
    """The step for `condition`, which may shift any variable, and so becomes context."""
    if (condition := study.role("condition")) is None:
        return study
    study, groups = study.changed(*_notices(study, condition)), as_context(condition, "condition")
    rows = np.bincount(groups.values.astype(int), minlength=1)
    few = len(rows) > _FEW > np.median(rows) and any(study.reading.all_targets().values())
    if few or len(rows) > limits.MAX_LEVELS:
        message = (
            f"The conditions are {'small' if few else 'many'}, so each is "
            "taken to change nothing but its targets and their effects."
        )
        return study.changed(info("many_conditions", message, [condition.name], public=True))
    return study.changed(context=(*study.context, groups)) if len(groups.levels) > 1 else study


def _labels(column: Column) -> list[str | None]:
    return [column.label(row) for row in column.levels()[1][:20].tolist()]


def _notices(study: Study, condition: Column) -> Iterator[Notice]:
    targets, name, names = study.reading.all_targets(), condition.name, [f.name for f in study.used]
    unfiltered = next(column for column in study.source.columns if column.name == name)
    if unknown := [f'"{key}"' for key in targets if not unfiltered.equals([key]).any()]:
        message = (
            f"The targets name {listed(unknown)}, but {name} holds {listed(_labels(unfiltered))}."
        )
        if len(unknown) == len(targets):
            yield question("no_condition_found", message, [name])
        else:
            yield warning("unknown_conditions", message, [name])
    wanted = dict.fromkeys(target for group in targets.values() for target in group)
    if unused := [target for target in wanted if target not in names]:
        yield warning(
            "unused_targets", f"Targets that are not in use: {listed(unused)}.", [name], public=True
        )
    set_rows, acted_rows = (
        {target: n for target, n in zip(names, mask.sum(axis=0).tolist(), strict=True) if n}
        for mask in experiment_masks(study)
    )
    if not set_rows and not acted_rows:
        message = f"No condition of {name} has a target, so all rows count as observed."
        yield warning("no_targets", message, [name], public=True)
        return
    said = []
    if set_rows:
        said.append(
            f"Experiments set {_counted(set_rows)}. Those rows say nothing about that variable's "
            "own causes, and still count for its effects."
        )
    if acted_rows:
        said.append(
            f"Experiments inhibited or activated {_counted(acted_rows)}. There its measured level "
            "need not show what it did."
        )
    if labels := _labels(condition.take(~condition.equals(targets))):
        said.append(f"Conditions with no entry count as observed: {listed(labels)}.")
    yield info("experiments", " ".join(said), [name])
    if always := [target for target, n in set_rows.items() if n == len(study.row_numbers)]:
        message = f"Every row sets {listed(always)}, so no causes can be found for it."
        yield warning("always_set", message, [name], public=True)


def _counted(rows: dict[str, int]) -> str:
    return listed([f"{target} ({count:,} rows)" for target, count in rows.items()])
