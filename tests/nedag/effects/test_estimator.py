"""The estimator gives the known answer on small studies. Coverage is in `benchmarks.effects`."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight
from statsmodels.sandbox.regression.gmm import IV2SLS

from nedag import NedagError, estimate_effect
from nedag.tables import Reading, table_from_frame

FOLLOW_UP = {"follow_up": {"time": "y", "event": "status"}}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def ask(columns, reading=None, knowledge=None, **question):
    """The effect of x on y. Columns that start with z are earlier, and with m between."""
    tiers = [[name for name in columns if name[0] == letter] for letter in "zxmy"]
    known = {"tiers": list(filter(None, tiers))} | (knowledge or {})
    table = table_from_frame(pd.DataFrame(columns), Reading.parse(reading))
    return estimate_effect(table.dataset(checks=False), known, "x", "y", **question)


def treated(rng, odds):
    return 1 * (rng.random(len(odds)) < expit(odds))


def codes(answer):
    return {notice.code for notice in answer.notices}


def test_a_straight_dose_agrees_with_least_squares_and_so_does_its_robustness_value(rng):
    z, *noise = rng.normal(size=(3, 400))
    x = 0.7 * z + noise[0]
    y = 0.3 * x + z + noise[1]
    answer = ask({"z": z, "x": x, "y": y}, from_=-0.5, to=0.5, by="z")
    plain = sm.OLS(y, np.column_stack([x, z, np.ones(400)])).fit()
    assert answer.estimate == pytest.approx(plain.params[0], abs=plain.bse[0])
    assert 1 < (answer.high - answer.low) / np.ptp(plain.conf_int()[0]) < 1.3
    f = plain.tvalues[0] ** 2 / plain.df_resid
    expected = (np.sqrt(f**2 + 4 * f) - f) / 2
    assert answer.sensitivity.robustness_value == pytest.approx(expected, abs=0.02)
    curve = answer.dose_response
    assert np.polyfit(curve.values, curve.mean, 1)[0] == pytest.approx(0.3, abs=0.1)
    assert [group.rows for group in answer.subgroups] == [134, 133, 133]


def test_weights_balance_the_arms_and_each_population_gets_its_own_effect(rng):
    z = rng.normal(size=3000)
    x = treated(rng, z - 0.5)
    columns = {"z": z, "x": x, "y": z + x * (1 + z) + 0.5 * rng.normal(size=3000)}
    everyone, exposed = ask(columns), ask(columns, among="exposed")
    assert (everyone.among, everyone.estimate) == ("all", pytest.approx(1 + z.mean(), abs=0.07))
    assert exposed.estimate == pytest.approx(1 + z[x == 1].mean(), abs=0.07)
    (balance,) = everyone.balance
    assert abs(balance.after) < 0.1 < 0.8 < balance.before


def test_where_most_rows_could_not_be_treated_the_answer_is_for_those_who_were(rng):
    z = rng.normal(size=2000)
    x = 1 * ((z > 1) & (rng.random(2000) < 0.4))
    columns = {"z": z, "x": x, "y": z**2 + 2 * x + rng.normal(size=2000)}
    answer = ask(columns)
    assert (answer.among, "overlap" in codes(answer)) == ("exposed", True)
    assert answer.low < 2 < answer.high
    assert answer.sentence.startswith("Among those with x at 1")
    assert f"a mean z of {z[x == 1].mean():.2f}" in answer.sentence


def test_a_logarithm_does_not_change_whose_mean_is_compared(rng):
    """The geometric mean falls while the mean rises."""
    x = np.arange(2000) % 2
    y = np.exp(-0.3 * x + (0.3 + 0.9 * x) * rng.normal(size=2000))
    answer = ask({"x": x, "y": y}, {"transforms": {"y": "log"}})
    assert answer.estimate == pytest.approx(y[1::2].mean() - y[::2].mean(), rel=1e-3)
    assert answer.fold_change.estimate == pytest.approx(np.exp(-0.3), abs=0.06)
    assert "fold change of its geometric mean" in answer.sentence


def test_a_share_is_answered_as_a_share(rng):
    x = np.arange(300) % 2
    amounts = np.exp(0.3 * rng.normal(size=(5, 300)) + np.outer([1, 0, 0, 0, 0], x))
    shares = dict(zip(["y", "m1", "m2", "m3", "m4"], 100 * amounts / amounts.sum(0), strict=True))
    answer = ask({"x": x} | shares, {"composition": list(shares)})
    assert answer.at_to.estimate == pytest.approx(shares["y"][1::2].mean())
    assert answer.fold_change.estimate == pytest.approx(np.e, rel=0.15)


def test_dropout_that_a_later_visit_explains_is_imputed(rng):
    x = np.arange(600) % 2
    m = x + rng.normal(size=600)
    y = np.where(m + 0.3 * rng.normal(size=600) > 1.2, np.nan, m + 0.3 * rng.normal(size=600))
    answer = ask({"x": x, "m": m, "y": y})
    assert np.nanmean(y[1::2]) - np.nanmean(y[::2]) < answer.low < 1 < answer.high
    assert (answer.rows_used, answer.adjusted_for) == (600, [])


def test_a_u_shaped_confounder_with_gaps_is_still_adjusted_for(rng):
    z = rng.normal(size=800)
    x = treated(rng, z**2 - 1)
    y = 2 * z**2 + rng.normal(size=800)
    answer = ask({"z": np.where(rng.random(800) < 0.3, np.nan, z), "x": x, "y": y})
    assert -0.5 < answer.low < 0 < answer.high < 0.5
    assert "gaps_imputed" in codes(answer)


def test_a_yes_no_outcome_has_risks_and_their_ratios(rng):
    z = rng.normal(size=3000)
    x = treated(rng, z)
    answer = ask({"z": z, "x": x, "y": np.where(treated(rng, z - x), "yes", "no")})
    low, high = answer.at_to.estimate, answer.at_from.estimate
    assert (high, low) == pytest.approx((expit(z).mean(), expit(z - 1).mean()), abs=0.03)
    assert (answer.level, answer.estimate) == ("yes", pytest.approx(low - high))
    assert answer.risk_ratio.estimate == pytest.approx(low / high)
    assert answer.odds_ratio.estimate == pytest.approx(low / (1 - low) / (high / (1 - high)))
    ratio = high / low
    assert answer.sensitivity.e_value == pytest.approx(ratio + np.sqrt(ratio * (ratio - 1)), 0.01)


def test_no_events_in_one_arm_give_no_ratio_and_no_certainty():
    answer = ask({"x": np.arange(200) // 100, "y": 1 * (np.arange(200) > 196)})
    assert (answer.at_from.estimate, answer.risk_ratio) == (0, None)
    assert answer.at_from.high == pytest.approx(0.037, abs=0.003)  # Wilson's, for 0 of 100
    assert answer.low < 0 < answer.estimate == pytest.approx(0.03)


def test_each_level_is_compared_with_the_control(rng):
    x = np.resize(["strong", "placebo", "weak"], 150)
    answer = ask({"x": x, "y": 3 * (x == "strong") + (x == "weak") + 0.5 * rng.normal(size=150)})
    assert answer.from_ == "placebo"
    found = {level.level: level.estimate for level in answer.levels}
    assert found == pytest.approx({"strong": 3, "weak": 1}, abs=0.3)


def test_subjects_are_compared_with_themselves_where_the_exposure_varies_in_them(rng):
    who = np.arange(400) // 4
    own = 3 * rng.normal(size=100)[who]
    x = own + rng.normal(size=400)
    answer = ask(
        {"id": who, "x": x, "y": own + rng.normal(size=400)}, {"subject": "id"}, from_=0, to=1
    )
    assert -0.3 < answer.low < answer.high < 0.3  # between subjects the slope is 0.9


def test_a_treatment_of_whole_cages_is_judged_on_their_number(rng):
    cage = np.arange(200) // 20
    y = rng.normal(size=10)[cage] + rng.normal(size=200)
    answer = ask({"cage": cage, "x": cage % 2, "y": y}, {"batch": ["cage"]})
    means = sm.OLS(y.reshape(10, 20).mean(1), sm.add_constant(np.arange(10) % 2)).fit()
    assert answer.estimate == pytest.approx(means.params[1])
    assert 1 < (answer.high - answer.low) / np.ptp(means.conf_int()[1]) < 1.3


def test_a_survey_gets_its_weighted_estimate_and_its_design_based_error(rng):
    cluster, weights = np.arange(1200) // 30, rng.choice([1.0, 5.0], 1200)
    x = treated(rng, np.zeros(1200))
    y = x * (weights + rng.normal(size=40)[cluster]) + rng.normal(size=1200)
    design = {"weights": weights, "strata": cluster // 2, "clusters": cluster}
    answer = ask(design | {"x": x, "y": y}, {key: key for key in design})
    shares = [weights * (x == arm) / weights[x == arm].sum() for arm in (0, 1)]
    assert answer.estimate == pytest.approx((shares[1] - shares[0]) @ y)
    parts = shares[1] * (y - shares[1] @ y) - shares[0] * (y - shares[0] @ y)
    error = np.linalg.norm(np.diff(np.bincount(cluster, parts).reshape(20, 2)))
    assert answer.high - answer.estimate == pytest.approx(2.086 * error, rel=0.02)


def test_a_follow_up_agrees_with_kaplan_meier_where_hazards_cross(rng):
    x = np.arange(600) % 2
    event, end = rng.exponential(size=600) ** np.where(x, 1.5, 0.5), rng.uniform(0.5, 4, 600)
    y, status = np.minimum(event, end), 1 * (event < end)
    answer = ask({"x": x, "y": y, "status": status}, FOLLOW_UP, horizon=1.5)
    areas = []
    for arm, curve in enumerate(answer.survival.curves):
        fit = SurvfuncRight(y[x == arm], status[x == arm])
        times, alive = np.r_[0, fit.surv_times], np.r_[1, fit.surv_prob]
        at = np.searchsorted(times, answer.survival.times, "right") - 1
        assert curve.mean == pytest.approx(alive[at], abs=0.01)
        areas.append(np.diff(np.r_[times, np.inf].clip(max=1.5)) @ alive)
    assert answer.estimate == pytest.approx(areas[1] - areas[0], abs=0.01)
    assert "hazards_not_proportional" in codes(answer)
    with pytest.raises(NedagError, match="Choose a horizon up to"):
        ask({"x": x, "y": y, "status": status}, FOLLOW_UP, horizon=9)


def test_the_hazard_ratio_is_coxs_and_a_competing_event_gives_cumulative_incidence(rng):
    z, x = rng.normal(size=800), np.arange(800) % 2
    ends = rng.exponential([np.full(800, 3), np.exp(0.5 * x - 0.5 * z), np.full(800, 2)])
    y, status = ends.min(0), ends.argmin(0)
    reading = {"follow_up": FOLLOW_UP["follow_up"] | {"event_value": 1, "censored_value": 0}}
    answer = ask({"z": z, "x": x, "y": y, "status": status}, reading, horizon=1)
    cox = PHReg(y, np.column_stack([x, z]), status == 1).fit()
    assert answer.hazard_ratio.estimate == pytest.approx(np.exp(cox.params[0]), rel=0.03)
    incidence = CumIncidenceRight(y[x == 1], status[x == 1])
    expected = incidence.cinc[0][incidence.times <= 1][-1]
    assert answer.survival.competing
    assert answer.survival.curves[1].mean[-1] == pytest.approx(expected, abs=0.02)


def test_an_effect_is_split_through_a_curved_mediator_unless_it_is_confounded(rng):
    x = np.arange(2000) % 2
    m = x + rng.normal(size=2000)
    columns = {"x": x, "m": m, "y": 0.4 * x + 0.5 * m**2 + 0.5 * x * m + rng.normal(size=2000)}
    answer = ask(columns, through="m")
    assert answer.direct.low < 0.4 < answer.direct.high < answer.indirect.low < 1
    assert answer.indirect.high > 1
    assert answer.direct.estimate + answer.indirect.estimate == pytest.approx(answer.estimate)

    unsplit = ask(columns, knowledge={"hidden": [["m", "y"]]}, through="m")
    assert (unsplit.estimate, unsplit.direct, unsplit.indirect) == (answer.estimate, None, None)
    assert "no_split" in codes(unsplit)


def test_an_instrument_is_named_and_gives_two_stage_least_squares_if_it_is_strong_enough(rng):
    z, hidden, *noise = rng.normal(size=(4, 500))
    x = 0.5 * z + hidden + noise[0]
    y = x + 2 * hidden + noise[1]
    known = {"required": [["z", "x"]], "hidden": [["x", "y"]]}
    refused = ask({"z": z, "x": x, "y": y}, knowledge=known)
    assert (refused.estimate, refused.instruments) == (None, ["z"])

    answer = ask({"z": z, "x": x, "y": y}, knowledge=known, instrument="z", from_=0, to=1)
    two_stage = IV2SLS(y, sm.add_constant(x), sm.add_constant(z)).fit()
    assert answer.low < 1 < answer.high
    assert answer.estimate == pytest.approx(two_stage.params[1])
    first = sm.OLS(x, sm.add_constant(z)).fit(cov_type="HC3")
    assert answer.instrument_strength == pytest.approx(first.tvalues[1] ** 2, rel=0.01)

    weak = ask({"z": rng.permutation(z), "x": x, "y": y}, knowledge=known, instrument="z")
    assert (weak.estimate, codes(weak)) == (None, {"weak_instrument"})
