"""Rewrite the generated parts of docs/benchmarks.md from the stored results."""

import platform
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
    "nedag",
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


def write(store: Store, page: Path, readme: Path) -> None:
    """Replace what lies between `<!-- NAME -->` and `<!-- /NAME -->`, for every section."""
    sections = {name: table(Runs(store)) for name, table in TABLES.items()}
    sections["measured"] = shown(sorted(store.folder.glob("*.json")))
    sections |= {"summary": _summary(sections), "machines": _machines(store)}
    _fill(readme, {"headline": sections.pop("headline")})
    _fill(page, sections)
    for section in sections.values():
        _save_plots(section, page.parent / "plots")


def _fill(page: Path, sections: dict[str, Section]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, section in sections.items():
        before, start, rest = text.partition(f"<!-- {name} -->")
        _, end, after = rest.partition(f"<!-- /{name} -->")
        if not end:
            raise SystemExit(f"{page} lacks <!-- {name} --> and <!-- /{name} -->. Add both.")
        text = before + "\n\n".join([start, *section.blocks, end]) + after
    page.write_text(text, encoding="utf-8")


def _summary(sections: dict[str, Section]) -> Section:
    verdicts = {name: v for section in sections.values() for name, v in section.verdicts.items()}
    met = sum(verdict == "met" for verdict in verdicts.values())
    blocks = [f"{met} of {len(verdicts)} targets are met."]
    for kind in ("missed", "not measured"):
        if names := [name for name, verdict in verdicts.items() if verdict == kind]:
            blocks += [f"{kind.capitalize()}:", "\n".join(f"- {name}" for name in names)]
    return Section(blocks)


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
