"""What each part of the default earns."""

from dataclasses import fields

from benchmarks import cases
from benchmarks.runs import Runs
from benchmarks.section import Section, counted, number, share
from benchmarks.tables.calibration import point_the_right_way
from benchmarks.tables.suite import relative_shd
from nedag.search.problem import Stages

_VARIANTS = {
    "nedag": "Default",
    **{f"nedag:no-{stage.name}": f"Without `{stage.name}`" for stage in fields(Stages)},
    "nedag:gaussian-noise": "Gaussian noise",
}
_SEEDS = 2
_SIMULATIONS = {
    "Additive GP": cases.GP,
    "n = 200": cases.GP_FEW_ROWS,
    "Lines, skewed noise": cases.LINEAR["exponential"],
    "Independent, skewed": cases.INDEPENDENT["lognormal"],
    "MLP": cases.MLP,
    "Lines, measurement error": cases.CLEAN["Linear"].varied("measurement-error"),
    "Lines, 25% missing": cases.GAPPED[1].varied("missing-quarter"),
}


def ablations(runs: Runs) -> Section:
    simulated, outside = [], []
    for learner, name in _VARIANTS.items():
        samples = [runs.get(learner, case, seeds=_SEEDS) for case in _SIMULATIONS.values()]
        simulated.append([name, *(counted(number(sample.mean()), sample) for sample in samples)])
        sampled, measured, ordered, sachs = (
            runs.get(learner, *group, seeds=1)
            for group in (cases.SAMPLED, cases.MEASURED, cases.ORDERED, [cases.SACHS_EXPERIMENTS])
        )
        real, suite = measured + ordered, sampled + measured + ordered
        outside.append(
            [
                name,
                *(counted(number(relative_shd(each), 2), each) for each in (sampled, measured)),
                number(sachs.mean(), 0),
                counted(share(point_the_right_way(real, "d")), real),
                counted(number(suite.mean("cpu_seconds")), suite),
            ]
        )
    section = Section()
    section.table(
        [
            "Outside tables",
            "Sampled, SHD ÷ edges",
            "Measured, SHD ÷ edges",
            "Sachs with experiments, SHD",
            "Measured, `data` marks right",
            "CPU s a table",
        ],
        outside,
    )
    section.table(["Simulations, SHD", *_SIMULATIONS], simulated)
    return section
