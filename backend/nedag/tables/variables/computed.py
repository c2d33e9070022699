"""Columns that were computed from others, which are then their only causes."""

from dataclasses import replace

from nedag.notices import listed
from nedag.tables.remarks import Fixes, info, refusal
from nedag.tables.variables import naming
from nedag.tables.variables.relations import find_relations
from nedag.tables.variables.study import Study


def mark_computed(study: Study) -> Study:
    """The step for `computed`. A column whose name says so, as BMI's does, needs no entry."""
    used, inputs = {field.name for field in study.used}, {}
    if study.comparable and any(map(naming.names_a_computation, used)):
        for relation in find_relations((study.unmerged or study).used):
            if result := relation.named_result():
                inputs[result] = [name for name in relation.names if name != result]
    inputs |= study.reading.computed
    # With an input left out, a column is no longer arithmetic on what the learner sees.
    inputs = {name: group for name, group in inputs.items() if group and {name, *group} <= used}
    if cycle := [name for name in inputs if name in _sources(name, inputs)]:
        message = f"{listed(cycle)} would be computed from each other. Say which was measured."
        fixes: Fixes = {f"{name} was measured": {"computed": {name: []}} for name in cycle[:3]}
        if set(cycle) & set(study.reading.computed):
            raise refusal("invalid_reading", message, fixes)
        inputs = {name: group for name, group in inputs.items() if name not in cycle}
    notices = [
        info(
            "computed_inputs",
            f"The inputs of {name} ({listed(sorted(group), 12)}) count as its only causes.",
            [name],
            {"It was measured": {"computed": {name: []}}},
            public=True,
        )
        for name, group in inputs.items()
    ]
    fields = [
        replace(f, inputs=tuple(sorted({*inputs[f.name]}))) if f.name in inputs else f
        for f in study.fields
    ]
    said = {"computed": " ".join(notice.message for notice in notices)} if notices else {}
    return study.changed(*notices, fields=fields, design=study.design | said)


def _sources(name: str, inputs: dict[str, list[str]]) -> set[str]:
    found, waiting = set[str](), [name]
    while waiting:
        new = set(inputs.get(waiting.pop(), [])) - found
        found |= new
        waiting += new
    return found
