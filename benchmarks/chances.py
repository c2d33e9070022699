"""Fit the weights that turn raw shares into chances, and write them into the package.

The shares are stored runs, from `python -m benchmarks chances`, so a refit takes a moment. Every
figure that is reported comes from weights fitted without its own table.
"""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks import cases
from benchmarks.figures import RESULTS
from benchmarks.jobs import Case
from benchmarks.runs import Runs
from benchmarks.simulate import Array
from benchmarks.store import Record, Store
from nedag.trust import chances
from nedag.trust.shares import Orientation

_SMALL = [Case(kind, d, d - 1, n=500) for kind in ("gp", "linear") for d in (2, 3)]
_CLEAN = [
    *(cases.GP, cases.GP_FEW_ROWS, cases.MLP, cases.SINE, cases.LINEAR_GAUSSIAN),
    *(*cases.LINEAR.values(), *cases.INDEPENDENT.values(), *_SMALL, *cases.COLLIDERS),
    *(case.varied("missing-quarter") for case in cases.GAPPED if case.n == 500),
    cases.LINEAR_GAUSSIAN.varied("experiments"),
]
KINDS = {
    "Measured tables": [*cases.MEASURED, *cases.ORDERED, cases.SACHS_SKEWED, cases.TUNNEL],
    "Sampled networks": cases.SAMPLED,
    "Experiments": [cases.SACHS_EXPERIMENTS, *cases.SCREENS],
    "Tübingen pairs": cases.PAIRS,
    "Simulations": _CLEAN,
    "Flawed simulations": [c.varied(flaw) for c in cases.CLEAN.values() for flaw in cases.FLAWS],
}
_SIMULATED_WEIGHT = 0.15  # of a real edge: simulations are many, and flatter the model
# The weights' prior deviations. Where a table strays from the model, what makes a link likely
# differs from table to table, which a fit on so few tables would overlook.
_PRIORS = {"direction": 1.7, "link": [1.7, 1.7, 1.7, 1.7, 0.05, 0.05], "candidate": 1.7}


@dataclass(frozen=True)
class Calibration:
    """`claims` has a row for each chance: its model, kind, case, `stated` value and `real` outcome.

    `links` counts each case's true links, over its seeds.
    """

    claims: pd.DataFrame
    weights: dict[str, list[float]]
    links: dict[Case, int]
    complete: bool


def calibrate(runs: Runs) -> Calibration:
    rows, links, complete = [], {}, True
    for kind, group in KINDS.items():
        for case in group:
            sample = runs.get("nedag", case, seeds=cases.FEW_SEEDS if case.d else 1, task="shares")
            complete &= sample.complete
            links[case] = sum(sample.values("links"))
            about = kind, case, _fold(case), _SIMULATED_WEIGHT if case.d else 1.0
            rows += [(*about, *claim) for record in sample.records for claim in _claims(record)]
    columns = ["kind", "case", "fold", "weight", "model", "terms", "real"]
    claims, weights = pd.DataFrame(rows, columns=columns).assign(stated=np.nan), {}
    # Responses set the prices on a screen, so its links are judged but not fitted.
    screened = claims.case.isin(cases.SCREENS) & (claims.model != "direction")
    claims.loc[screened, "weight"] = 0
    for model, own in claims.groupby("model") if complete else ():
        terms, real, weight = np.stack(own.terms), own.real.to_numpy(), own.weight.to_numpy()
        weights[model] = _fitted(model, terms, real, weight).round(3).tolist()
        for fold in own.fold.unique():
            out = (own.fold == fold).to_numpy()
            rest = _fitted(model, terms[~out], real[~out], weight[~out])
            claims.loc[own.index[out], "stated"] = expit(terms[out] @ rest)
    return Calibration(claims.dropna(), weights, links, complete)


def _fold(case: Case) -> str:
    """Tables of one system are left out together: Sachs's, the tunnel's, a mechanism's."""
    if case in cases.PAIRS:
        return f"pairs {cases.PAIRS.index(case) // 10}"
    families = ("sachs", "tunnel", "dream", "knockouts", "assembly", "fmri")
    return next((name for name in families if name in case.source), case.source + case.variant)


def _claims(record: Record) -> list[tuple[str, Array, bool]]:
    """A direction can be judged on a true link or across tiers, and a link in a known graph."""
    doubt = chances.doubt(record["misfit"], record["dependence"])
    found = [
        ("direction", chances.direction_terms(Orientation(*signs), doubt), right)
        for *signs, right in record["directions"]
    ]
    found += [("link", chances.link_terms(a, b, doubt), real) for a, b, real in record["drawn"]]
    return found + [
        ("candidate", chances.candidate_terms(share, doubt), real)
        for share, real in record["candidates"]
    ]


def _fitted(model: str, terms: Array, real: Array, weight: Array) -> Array:
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return regression.fit(terms * _PRIORS[model], real, weight).coef_[0] * _PRIORS[model]


def main() -> int:
    calibration = calibrate(Runs(Store(RESULTS)))
    if not calibration.complete:
        print("Some shares are not stored. Run `python -m benchmarks chances` first.")
        return 1
    text = json.dumps(calibration.weights, indent=1)
    chances.WEIGHTS_FILE.write_text(text + "\n", encoding="utf-8")
    print(*(f"{model}: {own}" for model, own in calibration.weights.items()), sep="\n")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
