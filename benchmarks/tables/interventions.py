"""Learning from experiments, and predicting them."""

from dataclasses import replace

from benchmarks import cases
from benchmarks.jobs import Case
from benchmarks.runs import Runs, mean
from benchmarks.section import Section, cell, counted, number, share


def experiments(runs: Runs) -> Section:
    """d = 10, 20 edges. An experiment sets one variable to standard normal values."""
    set_too = cases.LINEAR_GAUSSIAN.varied("experiments")
    set_only, sachs = replace(set_too, n=0), Case("sachs-all")
    work = {
        "Linear Gaussian, 200 rows for each variable set": set_only,
        "The same, and 1,000 observed rows": set_too,
        "The 1,000 observed rows alone": cases.LINEAR_GAUSSIAN,
        "Sachs, all conditions, targets given": sachs.varied("experiments"),
        "The same, logged": sachs.varied("logged-experiments"),
        "Sachs, all conditions pooled, logged, no targets": sachs.varied("logged"),
    }
    section, rows = Section(), []
    for name, case in work.items():
        sample = runs.get("nedag", case, seeds=cases.SEEDS if case.d else cases.FEW_SEEDS)
        if most := {set_only: 2, cases.SACHS_EXPERIMENTS: 15}.get(case):
            section.target(name, sample.mean(), sample.complete, high=most)
        parts = [number(sample.mean(part)) for part in ("correct", "reversed", "extra", "missing")]
        rows.append([name, cell(sample), *parts])
    section.table(["Data", "SHD", "Correct", "Reversed", "Extra", "Missing"], rows)
    return section


def what_if(runs: Runs) -> Section:
    """The three variables with the most descendants are each set one deviation above their mean.

    Changes and errors are mean absolute values in deviations. No prediction counts as one of 0.
    """
    rows = []
    for case in cases.WHAT_IF:
        sample = runs.get("nedag", case)
        effects = [effect for record in sample.records for effect in record["what_if"]]
        errors = [abs(true - (said[0] if said else 0)) for true, *said in effects]
        rows.append(
            [
                cases.LABELS[case],
                counted(number(mean([abs(effect[0]) for effect in effects]), 3), sample),
                number(mean(errors), 3),
                share([said[1] <= true <= said[2] for true, *said in effects if said]),
                share([len(effect) == 1 for effect in effects]),
            ]
        )
    section = Section()
    section.table(
        ["Data", "True change", "Error", "Inside the 95% interval", "Effects not predicted"], rows
    )
    return section
