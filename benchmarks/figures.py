"""Figures that a measurement with a command of its own stores, as results/NAME.json."""

import json
from math import inf
from pathlib import Path
from typing import Any

from benchmarks.measure import machine
from benchmarks.section import Section

RESULTS = Path(__file__).resolve().parent / "results"
Figure = dict[str, Any]


def figure(name: str, value: float, unit: str = "", **target: float) -> Figure:
    """The target is `at_most`, `at_least`, both or neither."""
    return {"name": name, "value": round(value, 3), "unit": unit, **target}


def save(path: Path, title: str, command: str, method: str, figures: list[Figure]) -> bool:
    """Store and print the figures. Returns whether all targets are met."""
    stored = {"title": title, "command": command, "method": method, "machine": machine()}
    text = json.dumps(stored | {"figures": figures}, indent=1, ensure_ascii=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8")
    section = shown([path])
    print(section.blocks[-1])
    return "missed" not in section.verdicts.values()


def shown(paths: list[Path]) -> Section:
    section = Section()
    for path in paths:
        stored, rows = json.loads(path.read_text(encoding="utf-8")), []
        for each in stored["figures"]:
            name, value, unit = each["name"], each["value"], f" {each.get('unit', '')}".rstrip()
            bounds = each.get("at_least", -inf), each.get("at_most", inf)
            aim = section.target(name, value, True, *bounds, unit) if bounds != (-inf, inf) else ""
            rows.append([name, f"{round(value, 2):,g}{unit}", aim])
        section.blocks.append(f"### {stored.get('title', path.stem.capitalize())}")
        section.blocks.append(f"`{stored['command']}`. {stored['method']}")
        section.table(["Measure", "Figure", "Target"], rows)
    return section
