"""Figures that the load and browser benchmarks write for themselves."""

import json
from math import inf
from pathlib import Path

from benchmarks.section import Section


def outside(path: Path) -> Section:
    """`path` holds a `command`, a `method`, and `figures` with optional `at_most` or `at_least`."""
    section = Section()
    if not path.exists():
        section.blocks.append("Not measured.")
        section.verdicts[f"The {path.stem} benchmark"] = "not measured"
        return section
    stored = json.loads(path.read_text(encoding="utf-8"))
    rows = []
    for figure in stored["figures"]:
        name, value, unit = figure["name"], figure["value"], f" {figure.get('unit', '')}".rstrip()
        low, high = figure.get("at_least"), figure.get("at_most")
        aim = ""
        if (low, high) != (None, None):
            bounds = (-inf if low is None else low, inf if high is None else high)
            aim = section.target(name, value, True, *bounds, unit)
        rows.append([name, f"{round(value, 2):,g}{unit}", aim])
    section.blocks.append(f"`{stored['command']}`. {stored['method']}")
    section.table(["Measure", "Figure", "Target"], rows)
    return section
