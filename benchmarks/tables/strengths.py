"""Learned strengths against true slopes: the paper's table 2 and figure 1, and single curves."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import spearmanr

from benchmarks import cases
from benchmarks.jobs import Case, Hints
from benchmarks.problems import CURVES, load
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import ABSENT, Section, counted, number, spread
from benchmarks.simulate import Array
from nedag.model.hyperparameters import LENGTHSCALES

_FIELDS = ("strength", "strength_raw", "slope_rms")
_PRINTED = {
    "paper": ["7.531 ± 1.665", "0.827 ± 0.093"],
    "notears-mlp": ["16.558 ± 2.441", "0.740 ± 0.260"],
}


def sine(runs: Runs) -> Section:
    samples = {
        "nedag": ("NEDAG, default", runs.get("nedag", cases.SINE)),
        "paper": ("NEDAG, paper's method", runs.get("paper", cases.SINE)),
        "notears-mlp": ("NOTEARS-MLP", runs.get("notears-mlp", cases.SINE, seeds=cases.FEW_SEEDS)),
    }
    section, rows, first = Section(), [], {}
    for learner, (name, sample) in samples.items():
        pairs = _learned_and_true(sample, "strength_raw")
        errors = [float(np.abs(learned - true).sum()) for learned, true in pairs]
        ranks = [_rank_correlation(learned[true > 0], true[true > 0]) for learned, true in pairs]
        if learner == "nedag":
            section.target("Summed error", mean(errors), sample.complete, high=4.5)
            section.target("Rank correlation", mean(ranks), sample.complete, low=0.93)
        error, rank = _PRINTED.get(learner, [ABSENT, ABSENT])
        rows.append([name, counted(spread(errors, 2), sample), error, spread(ranks, 3), rank])
        if 0 in sample.by_seed:
            first[name] = pairs[0][0] - pairs[0][1]
    section.table(["Method", "Summed error", "Paper", "Rank correlation", "Paper"], rows)
    if first:
        section.plot("strengths", "Learned minus true strength, seed 0", partial(_draw, first))
    _on_the_suite(section, runs.get("nedag", *cases.SUITE, seeds=1))
    return section


def _on_the_suite(section: Section, sample: Sample) -> None:
    """With no true strength, it is compared with the fitted slope, both standardised."""
    ranks, curved, scales = [], [], []
    for record in (record for record in sample.records if "lengthscale" in record):
        strength, raw, slope = (np.array(record[field]) for field in _FIELDS)
        ranks.append(_rank_correlation(strength, slope * strength / raw))
        curved += ranks[-1:] * any(record["lengthscale"])
        scales += record["lengthscale"]
    low, high = LENGTHSCALES[[0, -1]] * [1.001, 0.999]
    ends = 100 * mean([bool(ell and not low < ell < high) for ell in scales])
    complete = len(ranks) == sample.wanted
    section.target(
        "Suite: strength against slope, rank correlation", mean(ranks), complete, low=0.85
    )
    section.target("Suite: edges on a bound", ends, complete, high=5, unit="%")
    if complete:
        section.blocks.append(
            f"On the suite, a table's strengths and `slope_rms` have a mean rank correlation of "
            f"{mean(ranks):.2f}, and {mean(curved):.2f} in the {len(curved)} tables with curves. "
            f"Of {len(scales)} edges, {ends:.1f}% have an ℓ at an end of its range."
        )


def slopes(runs: Runs) -> Section:
    """One required edge: its strength over the curve's true root-mean-square slope."""
    section, rows = Section(), []
    for curve in CURVES:
        sample = runs.get("nedag", Case(f"pair-{curve}"), hints=Hints(required=1))
        row = [curve.capitalize()]
        for field, low, high in [("strength_raw", 0.5, 2), ("slope_rms", 0.9, 1.1)]:
            ratios = [found[0, 1] / true[0, 1] for found, true in _learned_and_true(sample, field)]
            ends = f" ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else ""
            name = f"`{field}` of one parent, {curve}"
            row.append(counted(number(mean(ratios), 2) + ends, sample))
            section.target(name, mean(ratios), sample.complete, low, high)
        rows.append(row)
    section.table(["Curve", "`strength_raw` / true slope", "`slope_rms` / true slope"], rows)
    return section


def _learned_and_true(sample: Sample, field: str) -> list[tuple[Array, Array]]:
    pairs = []
    for job, record in sample.found.items():
        true = np.asarray(load(job.case, job.seed).strengths)
        learned = np.zeros_like(true)
        for (source, target), value in zip(record["edges"], record.get(field, []), strict=True):
            learned[source, target] = value
        pairs.append((learned, true))
    return pairs


def _rank_correlation(learned: Array, true: Array) -> float:
    return float(spearmanr(learned, true).statistic) if np.ptp(learned) else 0.0


def _draw(differences: dict[str, Array], figure: Figure) -> None:
    figure.set_size_inches(3.2 * len(differences) + 1, 3.2)
    reach = max(np.abs(difference).max() for difference in differences.values())
    panels = figure.subplots(1, len(differences), squeeze=False)[0]
    for axes, (name, difference) in zip(panels, differences.items(), strict=True):
        image = axes.imshow(difference, cmap="RdBu_r", vmin=-reach, vmax=reach)
        axes.set(title=name, xlabel="Target", ylabel="Source")
    figure.colorbar(image, ax=panels, label="Learned − true strength")
