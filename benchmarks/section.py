"""The generated part of one section of docs/benchmarks.md."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf, isnan
from statistics import stdev
from typing import Literal

from matplotlib.figure import Figure

from benchmarks.runs import Sample, mean

Verdict = Literal["met", "missed", "not measured"]
ABSENT = "–"


@dataclass
class Section:
    """`plots` draw into a figure, and only when the page is written."""

    blocks: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    plots: dict[str, Callable[[Figure], None]] = field(default_factory=dict)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = [header, ["---"] * len(header), *rows]
        cells = [[cell.replace("|", r"\|") for cell in line] for line in lines]
        self.blocks.append("\n".join(f"| {' | '.join(line)} |" for line in cells))

    def plot(self, name: str, description: str, draw: Callable[[Figure], None]) -> None:
        self.plots[name] = draw
        self.blocks.append(f"![{description}](plots/{name}.svg)")

    def target(
        self,
        name: str,
        value: float,
        complete: bool,
        low: float = -inf,
        high: float = inf,
        unit: str = "",
        strict: bool = False,
    ) -> str:
        """Judge the unrounded `value`, once all its runs are in. Returns the target's cell."""
        slack, below, above = (-1e-9, "<", ">") if strict else (1e-9, "≤", "≥")
        verdict: Verdict = "not measured"
        if complete:
            verdict = "met" if low - slack <= value <= high + slack else "missed"
        self.verdicts[name] = verdict
        bound = f"{low:g} to {high:g}"
        if low == -inf or high == inf:
            bound = f"{below} {high:g}" if low == -inf else f"{above} {low:g}"
        return f"{bound}{unit}: {'**missed**' if verdict == 'missed' else verdict}"


def number(value: float, digits: int = 1, unit: str = "") -> str:
    return ABSENT if isnan(value) else f"{value:,.{digits}f}{unit}"


def deviation(values: list[float]) -> float:
    return stdev(values) if len(values) > 1 else 0.0


def spread(values: list[float], digits: int = 1) -> str:
    either_way = f" ± {deviation(values):.{digits}f}" if len(values) > 1 else ""
    return number(mean(values), digits) + either_way


def cell(sample: Sample, field: str = "shd", digits: int = 1) -> str:
    return counted(spread(sample.values(field), digits), sample)


def shd_range(sample: Sample, digits: int = 1) -> str:
    """With every undirected edge on a true adjacency counted as right, and as reversed."""
    ends = dict.fromkeys(number(sample.mean(field), digits) for field in ("shd_lenient", "shd"))
    return counted(" to ".join(ends), sample)


def counted(text: str, sample: Sample) -> str:
    """Say so where a figure rests on fewer runs than its table asks for."""
    if sample.capped:
        return f"{text} ({sample.capped} of {sample.wanted} capped)" if sample.found else "capped"
    if sample.complete or not sample.found:
        return text
    return f"{text} ({len(sample.found)} of {sample.wanted} runs)"


def percent(flags: Sequence[bool]) -> float:
    return 100 * mean([float(flag) for flag in flags])


def share(flags: Sequence[bool]) -> str:
    return f"{percent(flags):.1f}% of {len(flags):,}" if flags else ABSENT
