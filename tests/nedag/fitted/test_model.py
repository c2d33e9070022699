import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulate import simulate
from nedag import NedagError
from nedag.fitted import FittedModel
from tests.support.learning import chain, edges, fit, gaussian_chain


@pytest.fixture(scope="module")
def model():
    knowledge = {"forbidden": [["d", "b"]], "tiers": [["a"], ["d"]]}
    return FittedModel.from_bytes(fit(chain(), knowledge).model_.to_bytes())


def test_a_curves_band_covers_the_true_effect_in_the_datas_units(model):
    curve = model.curve("a", "b")
    truth = np.square(curve.x) - np.mean(chain().a ** 2)
    assert np.mean((curve.low < truth) & (truth < curve.high)) > 0.8
    assert np.max(np.subtract(curve.high, curve.low)) < 0.5
    scatter = curve.points_y - np.interp(curve.points_x, curve.x, curve.mean)
    assert scatter.std() == pytest.approx(0.3, rel=0.15)
    assert np.std(model.residuals("b").residuals) == pytest.approx(0.3, rel=0.15)


def test_what_if_matches_a_true_intervention():
    truth = simulate("gp", 6, 8, 1000, seed=201)
    name = truth.frame.columns[truth.adjacency.sum(axis=1).argmax()]
    value = truth.frame[name].quantile(0.9)
    changes = truth.draw(50_000, 1, {name: value}).mean() - truth.draw(50_000, 1).mean()
    effects = fit(truth.frame).model_.what_if(name, value).effects
    assert max(abs(changes[e.variable]) for e in effects) > 0.3
    for effect in effects:
        width = effect.high - effect.low
        assert abs(effect.change - changes[effect.variable]) < width < 0.6


def test_what_if_warns_outside_the_range_and_where_nothing_follows(model):
    assert model.what_if("a", 1.5).warnings == []
    assert "outside the observed range" in model.what_if("a", 5).warnings[0]
    assert "downstream" in model.what_if("c", 0).warnings[0]


def test_what_if_warns_of_an_undetermined_edge_from_either_end():
    learner = fit(gaussian_chain("ab"))
    (edge,) = learner.result_.edges
    assert "undetermined" in learner.model_.what_if(edge.source, 1).effects[0].warnings[0]
    assert "undetermined" in learner.model_.what_if(edge.target, 1).warnings[-1]


def test_what_if_takes_a_logged_variable_in_its_own_units():
    logged = fit(chain().assign(a=lambda f: np.exp(f.a)), log=["a"]).model_
    assert logged.ranges()[0].high == pytest.approx(np.exp(chain().a.max()), rel=1e-3)
    assert logged.what_if("a", np.exp(1.5)).effects[0].after == pytest.approx(2.25, abs=0.15)
    with pytest.raises(NedagError, match="cannot be set to -1"):
        logged.what_if("a", -1)


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("b", "a", "reversed"),
        ("a", "c", "explained"),
        ("c", "a", "cycle"),
        ("d", "c", "weak"),
        ("d", "b", "forbidden"),
        ("d", "a", "tiers"),
    ],
)
def test_an_absent_edge_has_its_reason(model, source, target, reason):
    assert model.why_absent(source, target).reason == reason


@pytest.mark.parametrize("rows", [400, 3000], ids=["all rows stored", "some rows stored"])
def test_an_absent_edge_has_the_evidence_that_a_run_would_give_it(rows):
    a, b, noise = np.random.default_rng(0).standard_normal((3, rows))
    frame, given = pd.DataFrame({"a": a, "b": b, "y": a * b + 0.3 * noise}), [["a", "y"]]
    drawn = edges(fit(frame, {"required": [*given, ["b", "y"]]}))["b", "y"]
    model = fit(frame, {"required": given, "forbidden": [["b", "y"]]}).model_
    absent = FittedModel.from_bytes(model.to_bytes()).why_absent("b", "y")
    assert drawn.evidence > rows
    assert absent.evidence == pytest.approx(drawn.evidence, rel=0.001 if rows == 400 else 0.05)
    assert drawn.joint_strength > 0.5


def test_wrong_questions_get_our_own_error(model):
    with pytest.raises(NedagError, match='Did you mean "a"'):
        model.curve("A", "b")
    with pytest.raises(NedagError, match="no edge"):
        model.curve("a", "d")
    with pytest.raises(NedagError, match="has a → b"):
        model.why_absent("a", "b")
    for value in ("high", float("nan"), 1e300):
        with pytest.raises(NedagError, match="cannot be set"):
            model.what_if("a", value)


@pytest.mark.parametrize("length", [0, 10, 2000, -40])
def test_a_damaged_model_is_refused(model, length):
    with pytest.raises(NedagError, match="damaged"):
        FittedModel.from_bytes(model.to_bytes()[:length])


def test_a_stored_model_answers_without_torch(model):
    code = (
        "import sys; from nedag.fitted import FittedModel;"
        "print(FittedModel.from_bytes(sys.stdin.buffer.read()).what_if('a', 1).effects[0].variable,"
        "'torch' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", code], input=model.to_bytes(), capture_output=True)
    assert ran.stdout.split() == [b"b", b"False"]
