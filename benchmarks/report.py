"""Rewrite the generated parts of docs/benchmarks.md from the stored results."""

import platform
import re
from collections import Counter
from importlib.metadata import distributions
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.figures import shown
from benchmarks.runs import Runs
from benchmarks.section import Section
from benchmarks.store import Store
from benchmarks.tables import TABLES

_PACKAGES = {
    "numpy",
    "scipy",
    "numba",
    "flopsearch",
    "torch",
    "gcastle",
    "dagma",
    "causal-learn",
    "lingam",
}


def note_packages(results: Path) -> None:
    """Keep the versions that are about to measure; the report may be written elsewhere."""
    versions = {p.name: p.version for p in distributions() if p.name in _PACKAGES}
    listed = ", ".join(f"{name} {version}" for name, version in sorted(versions.items()))
    results.mkdir(parents=True, exist_ok=True)
    text = f"Python {platform.python_version()}, {listed}\n"
    (results / "packages.txt").write_text(text, encoding="utf-8")


def sections(store: Store) -> dict[str, Section]:
    """Every table, and every measurement that has a command of its own."""
    measured = {path.stem: shown(path) for path in sorted(store.folder.glob("*.json"))}
    return {name: table(Runs(store)) for name, table in TABLES.items()} | measured


def write(store: Store, page: Path, readme: Path) -> None:
    """Put the section NAME between each `<!-- NAME -->` and `<!-- /NAME -->`."""
    known = sections(store) | {"machines": _machines(store)}

    def filled(marked: re.Match[str]) -> str:
        section = known[name := marked[1]]
        _save_plots(section, page.parent / "plots")
        return f"<!-- {name} -->\n" + "\n\n".join(section.blocks) + f"\n<!-- /{name} -->"

    for path in (page, readme):
        text = re.sub(r"(?s)<!-- (\S+) -->.*?<!-- /\1 -->", filled, path.read_text("utf-8"))
        path.write_text(text, encoding="utf-8")


def _machines(store: Store) -> Section:
    counts = Counter(record.get("machine", "No machine recorded") for record in store)
    lines = [f"- {name}: {count:,} stored runs" for name, count in sorted(counts.items())]
    if (packages := store.folder / "packages.txt").exists():
        lines.append(f"- {packages.read_text(encoding='utf-8').strip()}")
    return Section(["\n".join(lines)])


def _save_plots(section: Section, folder: Path) -> None:
    for name, draw in section.plots.items():
        folder.mkdir(exist_ok=True)
        with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
            figure = Figure(layout="constrained")
            draw(figure)
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
