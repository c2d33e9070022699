"""The default beside other libraries, on the same tables."""

from benchmarks import cases
from benchmarks.jobs import Case, Variant
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, counted, number, shd_range
from benchmarks.tables.accuracy import MOST_SHD

_CLASSICAL = {
    "boss": "BOSS",
    "flop": "FLOP",
    "pc": "PC",
    "direct-lingam": "DirectLiNGAM",
    "empty": "Empty graph",
}
_NEURAL = {"notears-mlp": "NOTEARS-MLP", "dagma-mlp": "DAGMA-MLP"}
_SCALES: tuple[Variant, ...] = ("", "standardised")


def classical(runs: Runs) -> Section:
    simulated = [case for case in MOST_SHD if case.d]
    nine = "Sachs, nine conditions"
    rows = [_classical_row(runs, cases.LABELS[c], [c]) for c in [*simulated, cases.TUNNEL]]
    for label, group in [("Sachs", [cases.SACHS]), (nine, cases.CONDITIONS)]:
        rows.append(_classical_row(runs, f"{label}, logged", group, logged=True))
    rows.append(_classical_row(runs, "Sachs, raw", [cases.SACHS]))
    section = Section()
    section.table(["Data", "Seeds", "NEDAG", *_CLASSICAL.values()], rows)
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
    return [label, str(seeds), *cells]


def neural(runs: Runs) -> Section:
    rows = []
    for case in (cases.GP, cases.MLP, cases.SACHS):
        seeds = cases.FEW_SEEDS if case.d else 1
        columns = [[runs.get("nedag", case, seeds=seeds)]]
        columns += [[runs.get(p, case.varied(s), seeds=seeds) for s in _SCALES] for p in _NEURAL]
        rows.append([cases.LABELS[case], *(" / ".join(map(_timed, each)) for each in columns)])
    section = Section()
    section.table(["SHD and CPU time", "NEDAG", *_NEURAL.values()], rows)
    return section


def _timed(sample: Sample) -> str:
    text = counted(number(sample.mean()), sample)
    return f"{text} in {sample.mean('cpu_seconds'):.3g} s" if sample.found else text
