"""The same graph under other names for the columns, and the time that a preview takes."""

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
    """CPU seconds. An edit is a pair of tiers that turns an edge round."""
    section, rows = Section(), []
    for case in (cases.GP, cases.GP_WIDE, cases.MLP, cases.SAMPLED[2], cases.MEASURED[2]):
        sample = runs.get("nedag", case, seeds=1, task="preview")
        times = (number(sample.mean(field), 2) for field in ("cpu_seconds", "edit_seconds"))
        rows.append([cases.LABELS[case], *times])
    section.table(["Data", "First preview", "After an edit"], rows)
    return section
