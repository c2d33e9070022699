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
    section = shown(path)
    print(section.blocks[-1], *(f"Missed: {target}" for target in section.missed), sep="\n")
    return not section.missed


def shown(path: Path) -> Section:
    """Figures that are named "TOPIC: CASE" share their topic's row."""
    stored, section = json.loads(path.read_text(encoding="utf-8")), Section()
    rows: dict[str, list[str]] = {}
    for each in stored["figures"]:
        name, value, unit = each["name"], each["value"], f" {each.get('unit', '')}".rstrip()
        bounds = each.get("at_least", -inf), each.get("at_most", inf)
        section.target(f"{stored['title']}, {name}", value, True, *bounds, unit)
        topic, _, case = name.partition(": ")
        figure = f"{round(value, 2):,g}{unit}".replace(" %", "%")
        rows.setdefault(topic, []).append(f"{case}: {figure}" if case else figure)
    section.blocks.append(f"`{stored['command']}`. {stored['method']}")
    section.table([stored["title"], ""], [[topic, "; ".join(row)] for topic, row in rows.items()])
    return section
