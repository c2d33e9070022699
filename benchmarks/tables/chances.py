"""How well the chances hold, each on a table that was left out of the fit of their weights."""

from functools import partial
from math import nan

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score

from benchmarks import cases
from benchmarks.chances import KINDS, Calibration, calibrate
from benchmarks.jobs import Case
from benchmarks.runs import Runs, mean
from benchmarks.section import ABSENT, Section, number, percent, share
from nedag.trust.chances import SURE

_MODELS = {"link": "Links", "direction": "Directions", "candidate": "Candidates"}
_CUTS = {"link": (0.7, 0.9), "direction": (0.7, 0.9), "candidate": (0.1, 0.3)}
_JUDGED = ("Measured tables", "Sampled networks")


def chances(runs: Runs) -> Section:
    calibration, section, rows = calibrate(runs), Section(), []
    claims, complete = calibration.claims, calibration.complete
    for kind in KINDS:
        bands = {model: bands_of(claims, kind, model) for model in ("link", "direction")}
        cells = [_cell(own) for own in bands.values()]
        rows.append([kind, *cells, share(marked_sure(claims, kind))])
        for model, own in bands.items() if kind in _JUDGED else ():
            section.target(f"{kind}, {model}: mean gap", gap(own), complete, high=0.08)
    section.table(
        ["Stated → real, % (how many)", "Links", "Directions", "`data` marks right"], rows
    )

    arrows = claims[(claims.kind == "Sampled networks") & (claims.model == "direction")]
    drawn = ((claims.kind == "Sampled networks") & (claims.model == "link")).sum()
    likely = arrows[arrows.stated >= 0.9].real.tolist()
    gp = claims[(claims.case == cases.GP) & (claims.model == "direction")]
    marked = 100 * (gp.real & (gp.stated >= SURE)).sum() / (calibration.links[cases.GP] or nan)
    ranked, plain = _precisions(calibration, cases.MEASURED)
    for name, value, least, unit in [
        ("Sampled networks: arrows at 0.9 or more", 100 * len(likely) / (drawn or nan), 50, "%"),
        ("Sampled networks: those that point right", percent(likely), 95, "%"),
        ("Additive GP: true arrows marked `data`", marked, 90, "%"),
        ("Measured tables: average precision gained by ranking", ranked - plain, 0.08, ""),
    ]:
        section.target(name, value, complete, least, unit=unit)
    section.blocks.append(
        f"On sampled networks, {len(likely)} of {drawn} arrows have a chance of 0.9 or more, and "
        f"{number(percent(likely))}% of those point right. On additive GP data, {number(marked)}% "
        "of the true arrows are marked `data`. On measured tables with a known graph, the edges "
        f"and candidates, ranked by chance, have an average precision of {number(ranked, 2)}; "
        f"the drawn graph alone has {number(plain, 2)}."
    )
    section.plot("reliability", "Real rates against stated chances", partial(_draw, claims))
    return section


def bands_of(claims: pd.DataFrame, kind: str, model: str) -> pd.DataFrame:
    """The mean stated chance, the real rate and the count, in each of three bands."""
    own = claims[(claims.kind == kind) & (claims.model == model)]
    by_band = own.astype({"real": float}).groupby(np.digitize(own.stated, _CUTS[model]))
    return by_band.agg(stated=("stated", "mean"), real=("real", "mean"), size=("real", "size"))


def gap(bands: pd.DataFrame) -> float:
    """Each band counts alike, however few it holds."""
    return mean((bands.stated - bands.real).abs().tolist())


def marked_sure(claims: pd.DataFrame, kind: str) -> list[bool]:
    """For each arrow that would be marked `data`, whether it points right."""
    own = claims[(claims.kind == kind) & (claims.model == "direction")]
    return own[own.stated >= SURE].real.tolist()


def _cell(bands: pd.DataFrame) -> str:
    parts = [f"{100 * a:.0f} → {100 * b:.0f} ({n:,})" for a, b, n in bands.itertuples(index=False)]
    return f"{', '.join(parts)}; gap {gap(bands):.3f}" if parts else ABSENT


def _precisions(calibration: Calibration, group: list[Case]) -> tuple[float, float]:
    """Mean average precision, ranked and as drawn. A true link that is not listed adds nothing."""
    claims, ranked, plain = calibration.claims, [], []
    for case in group if calibration.complete else ():
        own = claims[(claims.case == case) & (claims.model != "direction")]
        drawn, links = own[own.model == "link"].real, calibration.links[case]
        ranked.append(average_precision_score(own.real, own.stated) * own.real.sum() / links)
        plain.append(drawn.mean() * drawn.sum() / links)
    return mean(ranked), mean(plain)


def _draw(claims: pd.DataFrame, figure: Figure) -> None:
    figure.set_size_inches(9, 3.3)
    panels = figure.subplots(1, len(_MODELS), sharex=True, sharey=True)
    for axes, (model, title) in zip(panels, _MODELS.items(), strict=True):
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        for kind in (*_JUDGED, "Simulations"):
            bands = bands_of(claims, kind, model)
            error = np.sqrt(bands.stated * (1 - bands.stated) / bands["size"])
            axes.errorbar(bands.stated, bands.real, error, marker="o", markersize=4, label=kind)
        axes.set(title=title, xlabel="Stated chance", xlim=(0, 1.02), ylim=(0, 1.02))
    panels[0].set_ylabel("Real rate, ± 1 standard error")
    panels[0].legend(frameon=False, loc="upper left")
