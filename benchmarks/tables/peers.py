"""The default beside other libraries, on the same tables."""

from benchmarks import cases
from benchmarks.jobs import Case, Variant
from benchmarks.runs import Runs, Sample
from benchmarks.section import ABSENT, Section, cell, number, shd_range
from benchmarks.tables.accuracy import MOST_SHD

_CLASSICAL = {
    "boss": "BOSS",
    "flop": "FLOP",
    "pc": "PC",
    "direct-lingam": "DirectLiNGAM",
    "empty": "Empty graph",
}
_NEURAL = {"notears-mlp": "NOTEARS-MLP", "dagma-mlp": "DAGMA-MLP"}
_ENDS = ("shd_lenient", "shd")
_SCALES: tuple[Variant, ...] = ("", "standardised")


def classical(runs: Runs) -> Section:
    simulated = [case for case in MOST_SHD if case.d]
    nine = "Sachs, nine conditions"
    rows = [_classical_row(runs, cases.LABELS[c], [c]) for c in [*simulated, cases.TUNNEL]]
    for label, group in [("Sachs", [cases.SACHS]), (nine, cases.CONDITIONS)]:
        rows.append(_classical_row(runs, f"{label}, logged", group, logged=True))
    rows.append(_classical_row(runs, "Sachs, raw", [cases.SACHS]))
    section = Section()
    section.table(["Data", "Seeds", "NEDAG", *_CLASSICAL.values(), "Lowest"], rows)
    return section


def _classical_row(runs: Runs, label: str, group: list[Case], logged: bool = False) -> list[str]:
    seeds = 1 if group == [cases.GP_WIDE] else cases.SEEDS if group[0].d else cases.FEW_SEEDS
    own = [case.varied("log-skewed") for case in group] if logged else group
    scales: tuple[Variant, ...] = ("logged",) if logged else _SCALES
    columns = {"NEDAG": [runs.get("nedag", *own, seeds=seeds)]} | {
        name: [
            runs.get(peer, *(case.varied(scale) for case in group), seeds=seeds)
            for scale in (scales[:1] if peer == "flop" else scales)  # It standardises.
        ]
        for peer, name in _CLASSICAL.items()
    }
    cells = [" / ".join(dict.fromkeys(map(shd_range, samples))) for samples in columns.values()]
    return [label, str(seeds), *cells, _lowest(columns)]


def _lowest(columns: dict[str, list[Sample]]) -> str:
    """Who has the lowest SHD. "A or B" means that it depends on how undirected edges count."""
    if not all(sample.complete for samples in columns.values() for sample in samples):
        return ABSENT
    winners = []
    for field in _ENDS:
        best = {name: min(s.mean(field) for s in samples) for name, samples in columns.items()}
        winners.append(", ".join(n for n, shd in best.items() if shd <= min(best.values()) + 1e-9))
    return " or ".join(dict.fromkeys(winners))


def neural(runs: Runs) -> Section:
    rows = []
    for case in (cases.GP, cases.MLP, cases.SACHS):
        seeds = cases.FEW_SEEDS if case.d else 1
        ours = runs.get("nedag", case, seeds=seeds)
        for peer, name in _NEURAL.items():
            for scale in _SCALES:
                theirs = runs.get(peer, case.varied(scale), seeds=seeds)
                paired = ours.on_seeds_of(theirs)
                rows.append(
                    [
                        f"{cases.LABELS[case]}, {scale or 'raw'}",
                        name,
                        cell(theirs) if theirs.found or theirs.capped else "not run",
                        number(theirs.mean("cpu_seconds"), 0),
                        number(paired.mean()),
                        number(paired.mean("cpu_seconds")),
                    ]
                )
    section = Section()
    section.table(
        ["Data", "Peer", "SHD", "CPU s", "NEDAG's SHD, same seeds", "NEDAG's CPU s"], rows
    )
    return section
