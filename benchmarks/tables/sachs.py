"""The paper's table 3: Sachs with each kind of knowledge.

Cells are SHD and the number of edges, on the 853 observational rows. The paper keeps the count from
10 to 20 that scores best against the truth, which no user can do. Our run of its method has raw
values and three seeds. The 8 edges are drawn from all but Erk → Akt and PKC → PKA. The paper does
not list its tiers, so those are model-labelled.
"""

from benchmarks import cases
from benchmarks.jobs import Hints
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import ABSENT, Section, counted, number

_FIXED_EDGES = 15
# The knowledge, and the SHD and edge count that the paper prints for it.
_ROWS = {
    "None": (Hints(), "13 (12)"),
    "8 initial edges": (Hints(initial=0.5), "14 (12)"),
    "8 required edges": (Hints(required=0.5), "11 (13)"),
    "Tiers": (Hints(tiers=1), "9 (10)"),
    "Tiers and 8 required edges": (Hints(required=0.5, tiers=1), "5 (12)"),
}


def sachs(runs: Runs) -> Section:
    rows = []
    for name, (hints, printed) in _ROWS.items():
        paper = runs.get("paper", cases.SACHS, seeds=cases.FEW_SEEDS, hints=hints)
        by_count = [record["shd_by_edges"] for record in paper.records]
        best = [min((shd, int(count)) for count, shd in shds.items()) for shds in by_count]
        fixed = [(shds[str(_FIXED_EDGES)], _FIXED_EDGES) for shds in by_count]
        row = [name, printed, _cell(best, paper), _cell(fixed, paper)]
        for case in (cases.SACHS, cases.SACHS_SKEWED):
            sample = runs.get("nedag", case, hints=hints)
            row.append(_cell([(r["shd"], len(r["edges"])) for r in sample.records], sample))
        rows.append(row)
    section = Section()
    section.table(
        [
            "Knowledge",
            "Printed in the paper; count chosen by looking at the truth",
            "Paper's method; count chosen by looking at the truth",
            f"Paper's method, {_FIXED_EDGES} edges",
            "Default",
            "Default, `--log skewed`",
        ],
        rows,
    )
    return section


def _cell(results: list[tuple[int, int]], sample: Sample) -> str:
    shd, edges = (number(mean([result[part] for result in results])) for part in (0, 1))
    return counted(f"{shd} ({edges})", sample) if results else ABSENT
