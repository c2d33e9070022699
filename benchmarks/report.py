"""Rewrite the generated parts of docs/benchmarks.md from the stored results."""

import json
import os
import platform
import re
from importlib.metadata import distributions
from pathlib import Path

import matplotlib
import psutil
from matplotlib.figure import Figure

from benchmarks.runs import Runs
from benchmarks.section import Section
from benchmarks.store import Store
from benchmarks.tables import TABLES
from benchmarks.tables.outside import outside

_PACKAGES = {"nedag", "numpy", "scipy", "torch", "gcastle", "dagma", "causal-learn", "lingam"}


def note_machine(results: Path) -> None:
    """Describe the machine that is about to measure; the report may be written elsewhere."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    versions = {p.name: p.version for p in distributions() if p.name in _PACKAGES}
    machine = {
        "Processor": f"{model[1] if model else platform.processor()}, {os.cpu_count()} cores",
        "Memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "System": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "Packages": ", ".join(f"{name} {version}" for name, version in sorted(versions.items())),
    }
    results.mkdir(parents=True, exist_ok=True)
    (results / "machine.json").write_text(json.dumps(machine, indent=2) + "\n", encoding="utf-8")


def write(store: Store, page: Path) -> None:
    """Replace what lies between `<!-- NAME -->` and `<!-- /NAME -->`, for every section."""
    sections = {name: table(Runs(store)) for name, table in TABLES.items()}
    sections |= {name: outside(store.folder / f"{name}.json") for name in ("load", "browser")}
    sections |= {"summary": _summary(sections), "machine": _machine(store.folder / "machine.json")}
    text = page.read_text(encoding="utf-8")
    for name, section in sections.items():
        before, start, rest = text.partition(f"<!-- {name} -->")
        _, end, after = rest.partition(f"<!-- /{name} -->")
        if not end:
            raise SystemExit(f"{page} lacks <!-- {name} --> and <!-- /{name} -->. Add both.")
        text = before + "\n\n".join([start, *section.blocks, end]) + after
    for section in sections.values():
        _save_plots(section, page.parent / "plots")
    page.write_text(text, encoding="utf-8")


def _summary(sections: dict[str, Section]) -> Section:
    verdicts = {name: v for section in sections.values() for name, v in section.verdicts.items()}
    met = sum(verdict == "met" for verdict in verdicts.values())
    blocks = [f"{met} of {len(verdicts)} targets are met."]
    for kind in ("missed", "not measured"):
        if names := [name for name, verdict in verdicts.items() if verdict == kind]:
            blocks += [f"{kind.capitalize()}:", "\n".join(f"- {name}" for name in names)]
    return Section(blocks)


def _machine(path: Path) -> Section:
    machine = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return Section(["\n".join(f"- {part}: {text}" for part, text in machine.items())])


def _save_plots(section: Section, folder: Path) -> None:
    for name, draw in section.plots.items():
        folder.mkdir(exist_ok=True)
        with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
            figure = Figure(layout="constrained")
            draw(figure)
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
