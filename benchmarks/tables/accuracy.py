"""The default's structure against its targets."""

from benchmarks import cases
from benchmarks.jobs import Hints
from benchmarks.runs import Runs
from benchmarks.section import Section, cell, number

MOST_SHD = {
    cases.GP: 1.5,
    cases.GP_FEW_ROWS: 9,
    cases.GP_DENSE: 3,
    cases.GP_WIDE: 6,
    **dict.fromkeys(cases.LINEAR.values(), 1.5),
    **dict.fromkeys(cases.INDEPENDENT.values(), 0.5),
    cases.MLP: 13,
    cases.TUNNEL: 26,
    cases.SACHS_SKEWED: 13,
}


def accuracy(runs: Runs) -> Section:
    sachs, label = cases.SACHS_SKEWED, cases.LABELS[cases.SACHS_SKEWED]
    conditions = [case.varied("log-skewed") for case in cases.CONDITIONS]
    work = [(cases.LABELS[case], runs.get("nedag", case), most) for case, most in MOST_SHD.items()]
    work += [
        (f"{label}, tiers", runs.get("nedag", sachs, hints=Hints(tiers=1)), 9),
        (
            f"{label}, tiers and 8 required edges",
            runs.get("nedag", sachs, hints=Hints(required=0.5, tiers=1)),
            5,
        ),
        (f"{label}, nine conditions, each alone", runs.get("nedag", *conditions), 13.5),
    ]
    section, rows, rates = Section(), [], ("fdr", "tpr", "fpr", "bsf")
    for name, sample, most in work:
        section.target(name, sample.mean(), sample.complete, high=most)
        rows.append([name, cell(sample), *(number(sample.mean(rate), 3) for rate in rates)])
    section.table(["Data", "SHD", *map(str.upper, rates)], rows)
    return section
