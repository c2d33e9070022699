"""The paper's figure 3: SHD by graph family, size and mechanism."""

from itertools import product
from typing import Literal

from benchmarks import cases
from benchmarks.jobs import Case
from benchmarks.runs import NOTHING, Runs, Sample
from benchmarks.section import Section, cell

_MECHANISMS = {"gp": "Additive GP", "mlp": "MLP"}
_FAMILIES: tuple[Literal["er", "sf"], ...] = ("er", "sf")
_SIZES, _ROWS = (5, 10, 20), (200, 1000)
_METHODS = {"paper": "Paper's method", "nedag": "Default", "notears-mlp": "NOTEARS-MLP"}
Samples = dict[tuple[str, Case], Sample]


def graphs(runs: Runs) -> Section:
    samples: Samples = {}
    rows = []
    for mechanism, family, d in product(_MECHANISMS, _FAMILIES, _SIZES):
        row = [_MECHANISMS[mechanism], family.upper(), str(d)]
        for n, learner in product(_ROWS, _METHODS):
            case = Case(mechanism, d, 2 * d, n, family)
            wanted = learner != "notears-mlp" or case in (cases.GP, cases.MLP)
            sample = runs.get(learner, case, seeds=cases.FEW_SEEDS) if wanted else NOTHING
            samples[learner, case] = sample
            row += [cell(sample)] if learner != "notears-mlp" or n == 1000 else []
        rows.append(row)
    columns = [f"{name}, n = {n:,}" for n, name in product(_ROWS, _METHODS.values())]
    columns.remove("NOTEARS-MLP, n = 200")
    section = Section()
    section.table(["Data", "Graph", "d", *columns], rows)
    for mechanism, case in [("gp", cases.GP), ("mlp", cases.MLP)]:
        section.blocks += _against_the_paper(mechanism, samples, case)
    return section


def _against_the_paper(mechanism: str, samples: Samples, case: Case) -> list[str]:
    ours, theirs = samples["paper", case], samples["notears-mlp", case]
    ours, theirs = ours.on_seeds_of(theirs), theirs.on_seeds_of(ours)
    if not ours.found:
        return []
    agrees = ours.mean() < theirs.mean() if mechanism == "gp" else ours.mean() > theirs.mean()
    return [
        f"{_MECHANISMS[mechanism]} data: the paper has its method "
        f"{'ahead of' if mechanism == 'gp' else 'behind'} NOTEARS-MLP. "
        f"Our ER row at d = 20 and n = 1,000 {'agrees' if agrees else 'does not agree'}."
    ]
