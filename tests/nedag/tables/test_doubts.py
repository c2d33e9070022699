"""What is assumed has its other reading one click away, and what is asked stops a run."""

import numpy as np
import pytest

from nedag.dataset import CENSORED, COMPETING, EVENT
from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent
from nedag.tables import table_from_frame

N = 120
RNG = np.random.default_rng(5)
ROW = np.arange(N)
AMOUNT, TIMES = RNG.uniform(1, 8, N).round(2), RNG.exponential(30, N).round(1)
ENDED = RNG.integers(2, size=N)
SHARES = dict(zip("pqr", (100 * RNG.dirichlet([4, 4, 4], N)).round(1).T, strict=True))
WALKS = dict(zip("ab", RNG.normal(size=(2, N)).cumsum(axis=1).round(3), strict=True))


def coded(values, code):
    return np.where(ROW % 20 == 4, code, values)


def assumed(table):
    given = table.reading.to_dict()
    return {key: value for key, value in table.summary().in_force.items() if key not in given}


@pytest.mark.parametrize(
    ("code", "columns", "reading"),
    [
        ("likely_missing_code", {"x": coded(AMOUNT, -999)}, {"missing_in": {"x": ["-999"]}}),
        ("likely_missing_code", {"x": coded(AMOUNT, 999.9)}, {"missing_in": {"x": ["999.9"]}}),
        ("likely_missing_code", {"q": coded(ROW % 5 + 1, 9)}, {"missing_in": {"q": ["9"]}}),
        (
            "similar_levels",
            {"sex": coded(np.where(ENDED, "male", "female"), "Male")},
            {"replace": {"sex": {"Male": "male"}}},
        ),
        (
            "total_rows",
            {"sample": coded([f"S{row}" for row in ROW], "Mean")},
            {"filters": {"sample": {"drop": ["Mean"]}}},
        ),
        ("coded_groups", {"region": ROW % 4 + 1}, {"kinds": {"region": "categorical"}}),
        ("likely_batch", {"clinic": ROW % 12 + 1}, {"batch": ["clinic"]}),
        (
            "likely_batch",
            {"Study site": [f"H{row % 60}" for row in ROW]},
            {"batch": ["Study site"]},
        ),
        (
            "likely_batch",
            {"clinic": ROW % 12 + 1, "drug": ROW % 2},
            {"subject": "clinic", "within_subjects": True},
        ),
        ("likely_batch", {"firm": [f"F{row % 60}" for row in range(180)]}, {"batch": ["firm"]}),
        ("likely_subject", {"id": ROW // 4}, {"subject": "id", "within_subjects": True}),
        ("likely_series", {"day": ROW, **WALKS}, {"time": "day", "trend": True}),
        ("parts_of_a_whole", SHARES, {"composition": ["p", "q", "r"]}),
        (
            "likely_follow_up",
            {"os_months": TIMES, "os_status": ENDED},
            {"follow_up": {"time": "os_months", "event": "os_status"}},
        ),
        (
            "likely_follow_up",
            {"days to stroke": TIMES, "stroke": ENDED},
            {"follow_up": {"time": "days to stroke", "event": "stroke"}},
        ),
        (
            "likely_survey",
            {"weight": TIMES + 1, "vstrat": ROW % 5, "PSU": ROW % 2},
            {"weights": "weight", "strata": "vstrat", "clusters": "PSU"},
        ),
    ],
)
def test_an_assumption_is_said_and_can_be_declined(read, notice, fixed, code, columns, reading):
    table = read(columns)
    assert assumed(table) == reading
    assert table.reading.to_dict() == {"format_version": 1}
    assert notice(table, code) in table.dataset().notices
    np.testing.assert_array_equal(table.dataset().values, table.reread(reading).dataset().values)
    assert assumed(fixed(table, code, -1)) == {}
    assert assumed(table.reread({"as_is": {"all": True}})) == {}


@pytest.mark.parametrize(
    "columns",
    [
        {"age": np.append(RNG.integers(20, 90, N - 1), 99), "change": RNG.integers(-9, 9, N)},
        {"flux": np.append(RNG.normal(0, 900, N - 1), -999), "sign": ROW % 3 - 1},
        {"genotype": np.array(["AA", "Aa", "aa"])[ROW % 3]},
        {"site": np.array(["arm", "leg", "neck"])[ROW % 3], "days in hospital": ROW % 12 + 1},
        {"hospital": RNG.poisson(0.5, N), "age group": ROW % 4 + 1},
        {"weight": RNG.normal(70, 9, N), "patient": RNG.permutation(N)},
        {"time": ROW % 12, "event": ENDED},
        {"time": TIMES, "marital status": ENDED, "status": np.where(ROW % 2, "good", "poor")},
    ],
)
def test_a_name_or_a_value_alone_assumes_nothing(read, columns):
    table = read(columns)
    assert assumed(table) == {}
    table.ensure_usable()


@pytest.mark.parametrize(
    ("code", "key", "columns"),
    [
        ("likely_follow_up", "event_value", {"time": TIMES, "status": ENDED + 1}),
        ("likely_follow_up", "censored_value", {"time": TIMES, "status": ROW % 3}),
        ("likely_follow_up", "event_value", {"time": TIMES, "cens": ENDED}),
        ("likely_follow_up", "stroke", {"follow-up (y)": TIMES, "stroke": ENDED}),
        ("likely_survey", "weights", {"weight": RNG.normal(70, 9, N), "psu": ROW % 8}),
    ],
)
def test_a_question_stops_a_run_until_any_answer_is_given(read, notice, code, key, columns):
    table = read(columns)
    with pytest.raises(NedagError, match=key) as refused:
        table.dataset()
    assert refused.value.code == code
    assert table.notices[0].asks
    for fix in notice(table, code).fixes:
        assert len(table.reread(table.reading.patched(fix.reading)).dataset().values) == N


@pytest.mark.parametrize("copies", [[2] * 40, [30] + [1] * 39, [1, 2, 3, 4] * 10])
@pytest.mark.parametrize("values", [RNG.normal(size=(40, 3)), RNG.integers(1, 6, (40, 16))])
def test_rows_repeated_many_times_are_asked_about(fixed, values, copies):
    table = table_from_frame(values.repeat(copies, axis=0))
    with pytest.raises(NedagError, match='"repeated_rows": "once"'):
        table.dataset()
    rows = [len(fixed(table, "repeated_rows", answer).dataset().values) for answer in (0, 1)]
    assert rows == [40, sum(copies)]


def test_a_questionnaire_shares_its_cards(read):
    table = read({f"q{item}": coded(RNG.integers(1, 6, N), 9) for item in range(25)})
    codes = [notice.code for notice in table.notices]
    assert len(codes) == len(set(codes)) <= 4
    assert len(table.notices[codes.index("likely_missing_code")].columns) == 25


def test_a_missing_code_does_not_stand_in_the_way_of_a_logarithm(read):
    values = read({"x": coded(AMOUNT, -999)}, transforms={"x": "log"}).dataset().values[:, 0]
    np.testing.assert_allclose(np.exp(values), coded(AMOUNT, np.nan))


@pytest.mark.parametrize("logged", [False, True])
def test_cells_below_a_limit_keep_the_mean(read, rng, logged):
    x = rng.normal(2.5, 1, 2000)
    x = (np.exp(x) if logged else x).round(2)
    limit = np.quantile(x, 0.4).round(1)
    dataset = read({"load": np.where(x < limit, f"<{limit}", x.astype(str))}).dataset()
    below = ~np.isnan(dataset.limits["load"])
    np.testing.assert_array_equal(below, x < limit)
    assert dataset.values[below, 0].mean() == pytest.approx(x[below].mean(), rel=0.05)


def test_a_far_outlier_is_a_value(read):
    dataset = read({"x": np.append(AMOUNT[1:], 1400)}).dataset()
    assert (dataset.values[-1, 0], dataset.wild.sum()) == (1400, 1)


@pytest.mark.parametrize(
    ("name", "status", "given", "expected"),
    [
        ("died", ["no", "yes"], {}, [CENSORED, EVENT]),
        ("censored", [0, 1], {}, [EVENT, CENSORED]),
        ("status", ["Dead", "Alive"], {}, [EVENT, CENSORED]),
        ("status", [1, 2], {"event_value": 2}, [CENSORED, EVENT]),
        ("status", [0, 1, 2], {"event_value": 2}, [CENSORED, COMPETING, EVENT]),
    ],
)
def test_a_status_says_how_each_follow_up_ended(read, name, status, given, expected):
    reading = {"follow_up": {"time": "futime", "event": name, **given}} if given else {}
    dataset = read({"futime": TIMES, name: np.resize(status, N)}, **reading).dataset()
    assert (dataset.names, dataset.variables[0].event) == (["futime", "u", "v"], name)
    assert dataset.status.tolist() == np.resize(expected, N).tolist()
    np.testing.assert_array_equal(dataset.values[:, 0], TIMES)


def test_a_missing_code_is_no_competing_event(read):
    table = read({"a": TIMES, "b": coded(ENDED, 9)}, follow_up={"time": "a", "event": "b"})
    assert np.isnan(table.dataset().values[:, 0]).sum() == 6


def test_a_second_follow_up_waits_and_neither_is_a_time_course(read, fixed):
    columns = {
        "pfs_days": TIMES,
        "pfs_event": ROW % 2,
        "os_days": TIMES + AMOUNT,
        "os_event": ENDED,
    }
    table = read(columns)
    assert table.dataset().names == ["os_days", "u", "v"]
    assert fixed(table, "other_follow_ups").dataset().names == ["pfs_days", "u", "v"]
    with pytest.raises(NedagError, match="no time course"):
        read({"time": TIMES, "status": ENDED}, time="time")


def test_a_survey_numbers_its_clusters_within_strata_and_drops_rows_of_no_weight(read):
    design = {"WTMEC2YR": coded(1000 * AMOUNT, 0), "SDMVSTRA": ROW % 5, "SDMVPSU": ROW % 2}
    dataset = read(design).dataset()
    assert (dataset.names, len(dataset.weights)) == (["u", "v"], N - 6)
    assert (len(set(dataset.strata)), len(set(dataset.clusters))) == (5, 10)
    assert "6 rows" in dataset.design["survey"]


def test_knowledge_may_name_the_columns_of_the_design(read):
    dataset = read({"clinic": ROW % 12 + 1, "time": TIMES, "death": ENDED}).dataset()
    known = Knowledge(
        tiers=[["clinic"], ["u"], ["death"]], required=[("clinic", "u"), ("u", "death")]
    )
    kept = ensure_consistent(known, dataset.drawn, dataset.left_out)
    assert (kept.tiers, kept.required) == ([[], ["u"], ["time"]], [("u", "time")])
    with pytest.raises(NedagError, match="left out"):
        ensure_consistent(Knowledge(required=[("u", "clinic")]), dataset.drawn, dataset.left_out)
