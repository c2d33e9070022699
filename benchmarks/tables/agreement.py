"""Answers that should agree: under other names for the columns, and in the preview."""

from benchmarks import cases
from benchmarks.jobs import Case
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, counted, number, percent, share


def renamed(runs: Runs) -> Section:
    """Each table is learned again four times, with its columns renamed and shuffled."""
    small = [Case(f"suite-{name}") for name in ("asia", "airfoil", "fmri")]
    section, rows = Section(), []
    for name, group, seeds in [
        ("Simulations of five variables and five edges", cases.COLLIDERS, 5),
        ("`asia`, `airfoil`, `fmri` and Sachs", [*small, cases.SACHS], 1),
    ]:
        ours = runs.get("nedag", *group, seeds=seeds, task="renamed")
        section.target(name, percent(_same(ours)), ours.complete, low=100, unit="%")
        rows.append([name, counted(share(_same(ours)), ours)])
    section.table(["Data", "The same links and fixed directions"], rows)
    return section


def _same(sample: Sample) -> list[bool]:
    return [same for record in sample.records for same in record["same"]]


def preview(runs: Runs) -> Section:
    """The first preview against the run. An edit is a pair of tiers that turns an edge round."""
    rows = []
    for name, group, seeds in [
        (cases.LABELS[cases.GP], [cases.GP], cases.FEW_SEEDS),
        (cases.LABELS[cases.GP_WIDE], [cases.GP_WIDE], 1),
        (cases.LABELS[cases.MLP], [cases.MLP], cases.FEW_SEEDS),
        ("Sampled networks", cases.SAMPLED, 1),
        ("Measured tables", cases.MEASURED + cases.ORDERED, 1),
    ]:
        full = runs.get("nedag", *group, seeds=seeds)
        quick = runs.get("nedag", *group, seeds=seeds, task="preview")
        kept, shown, alike = [], [], []
        for run, glance in zip(full.records, quick.records, strict=False):
            if full.complete and quick.complete:
                final, first = ({*map(tuple, record["edges"])} for record in (run, glance))
                kept += [(k, j) in final or (j, k) in final for k, j in first]
                shown += [(k, j) in first or (j, k) in first for k, j in final]
                alike += [(k, j) in final for k, j in first if {(k, j), (j, k)} & final]
        times = number(quick.mean("cpu_seconds"), 2), number(quick.mean("edit_seconds"), 2)
        rows.append([name, share(kept), share(shown), share(alike), *times])
    section = Section()
    section.table(
        [
            "Data",
            "Previewed links that the run keeps",
            "The run's links that were previewed",
            "Shared links that point the same way",
            "First preview, CPU s",
            "After an edit, CPU s",
        ],
        rows,
    )
    return section
