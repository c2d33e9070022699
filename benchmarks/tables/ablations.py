"""What each part of the default earns, over ten seeds, on the data that it is there for."""

from benchmarks import cases
from benchmarks.runs import Runs
from benchmarks.section import Section, cell

_DENSE = cases.SAMPLED[3]
_PARTS = [
    ("The optimiser's start", "no-optimise", _DENSE),
    ("Annealing", "no-anneal", _DENSE),
    ("The most typical of equivalent graphs", "no-typical", cases.LINEAR_GAUSSIAN),
    ("The check on ranks", "no-confirm", cases.INDEPENDENT["lognormal"]),
    ("Joint effects", "no-interactions", cases.MLP),
    ("Raised prices", "all", cases.CLEAN["Linear"].varied("measurement-error")),
    ("Gibbs sampling of gaps", "no-redraw_gaps", cases.GAPPED[2].varied("missing-quarter")),
    ("The noise credit", "gaussian-noise", cases.LINEAR["exponential"]),
]


def ablations(runs: Runs) -> Section:
    section, rows = Section(), []
    for name, variant, case in _PARTS:
        default, without = (runs.get(learner, case) for learner in ("nedag", f"nedag:{variant}"))
        gain, complete = without.mean() - default.mean(), (default + without).complete
        section.target(f"{name}: SHD saved", gain, complete, low=0.1)
        rows.append([name, cases.LABELS.get(case, case.key), cell(default), cell(without)])
    section.table(["Part", "Data", "SHD with it", "Without"], rows)
    return section
