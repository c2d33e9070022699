"""What one benchmark shows, and which of its targets it misses."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite, isnan
from statistics import stdev

from matplotlib.figure import Figure

from benchmarks.runs import Sample, mean

ABSENT = "–"


@dataclass
class Section:
    """`plots` draw into a figure, and only when the page is written."""

    blocks: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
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
    ) -> None:
        """Judge the unrounded `value`. A target is not met until all its runs are in."""
        if complete and low - 1e-9 <= value <= high + 1e-9:
            return
        bounds = [
            f"{sign} {end:g}{unit}" for sign, end in [("≥", low), ("≤", high)] if isfinite(end)
        ]
        found = f"{value:.4g}{unit}" if complete else "not measured"
        self.missed.append(f"{name}: {found}, against {' and '.join(bounds)}")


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
