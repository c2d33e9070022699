"""The default's structure against its targets."""

from benchmarks import cases
from benchmarks.jobs import Hints
from benchmarks.runs import Runs
from benchmarks.section import Section, cell, number

# The best that the learner has reached before, and 5%.
MOST_SHD = {
    cases.GP: 0.105,
    cases.GP_FEW_ROWS: 6.4,
    cases.GP_DENSE: 0.42,
    cases.GP_WIDE: 3.46,
    **dict(zip(cases.LINEAR.values(), (0, 0, 0.105), strict=True)),
    **dict(zip(cases.INDEPENDENT.values(), (0.315, 0, 0.105), strict=True)),
    cases.MLP: 9.34,
    cases.TUNNEL: 19.7,
    cases.SACHS_SKEWED: 14.8,
}


def accuracy(runs: Runs) -> Section:
    sachs, label = cases.SACHS_SKEWED, cases.LABELS[cases.SACHS_SKEWED]
    conditions = [case.varied("log-skewed") for case in cases.CONDITIONS]
    work = [(cases.LABELS[case], runs.get("nedag", case), most) for case, most in MOST_SHD.items()]
    work += [
        (f"{label}, tiers", runs.get("nedag", sachs, hints=Hints(tiers=1)), 10.5),
        (
            f"{label}, tiers and 8 required edges",
            runs.get("nedag", sachs, hints=Hints(required=0.5, tiers=1)),
            6.2,
        ),
        (f"{label}, nine conditions, each alone", runs.get("nedag", *conditions, seeds=1), 15),
    ]
    section, rows, rates = Section(), [], ("fdr", "tpr", "fpr", "bsf")
    for name, sample, most in work:
        section.target(name, sample.mean(), sample.complete, high=most)
        rows.append([name, cell(sample), *(number(sample.mean(rate), 3) for rate in rates)])
    section.table(["Data", "SHD", *map(str.upper, rates)], rows)
    return section
