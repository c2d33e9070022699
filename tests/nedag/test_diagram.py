"""A drawn diagram is tested by the independences that it claims."""

import json

import numpy as np
import pandas as pd
import pytest

from nedag import NedagError, NedagGP, check_diagram, read_table
from nedag.formats import import_knowledge
from nedag_cli.main import main

CHAIN = [["a", "b"], ["b", "c"]]


@pytest.fixture(scope="module")
def frame():
    """a → b → c, and a U from a to d."""
    a, *noise = np.random.default_rng(3).normal(size=(4, 300))
    b = np.tanh(2 * a) + 0.5 * noise[0]
    return pd.DataFrame({"a": a, "b": b, "c": b**2 + 0.5 * noise[1], "d": a**2 + noise[2]})


def test_a_true_diagram_passes_and_a_missing_curve_is_named(frame):
    true = check_diagram(frame, {"initial": CHAIN})
    assert [(claim.a, claim.b, claim.given) for claim in true.claims] == [("a", "c", ["b"])]
    assert true.p == pytest.approx(true.claims[0].p)
    assert (true.p > 0.05, true.claims[0].failed, true.undrawn) == (True, False, ["d"])

    wrong = check_diagram(frame, {"initial": CHAIN, "tiers": [["a"], ["d"]]}, unlinked=["d"])
    worst = wrong.claims[0]
    assert (wrong.p < 0.001, wrong.df, worst.failed, worst.edges) == (True, 8, True, [("a", "d")])
    assert worst.adjusted_p == pytest.approx(4 * worst.p)
    assert "does not fit" in wrong.sentence


@pytest.mark.parametrize(
    ("more", "claims"),
    [
        ({"hidden": [["b", "c"]]}, []),
        ({"required": CHAIN[:1], "hidden": [["b", "c"]]}, [("a", "c", [])]),
        ({"selected": [{"causes": ["a", "c"]}]}, []),
        ({"selected": [{"causes": ["b"]}]}, [("a", "c", ["b"])]),
    ],
)
def test_hidden_causes_and_selection_change_what_is_claimed(frame, more, claims):
    test = check_diagram(frame, {"required": CHAIN, **more})
    assert [(claim.a, claim.b, claim.given) for claim in test.claims] == claims
    assert (test.p is None) == (not claims)


@pytest.mark.parametrize(
    ("knowledge", "said"),
    [
        ({"tiers": [["a"], ["b"]]}, "no diagram"),
        ({"initial": [*CHAIN, ["c", "a"]]}, "cycle"),
        ({"initial": CHAIN, "undirected": [["a", "d"]]}, "needs a direction"),
        ({"initial": [["a", "z"]]}, 'no variable called "z"'),
    ],
)
def test_an_unfinished_diagram_is_refused(frame, knowledge, said):
    with pytest.raises(NedagError, match=said):
        check_diagram(frame, knowledge)


def test_the_command_tests_a_files_lone_nodes_and_writes_the_report(frame, tmp_path, capfd):
    table, diagram, report = (tmp_path / name for name in ("t.csv", "k.dagitty", "r.html"))
    frame.to_csv(table, index=False)
    diagram.write_text("dag { d; a -> b -> c }")
    assert main(["test", str(table), "--knowledge", str(diagram), "--out", str(report)]) == 0
    test = json.loads(capfd.readouterr().out)
    assert (test["claims"][0]["a"], test["claims"][0]["b"]) == ("a", "d")
    written = report.read_text()
    assert "The diagram does not fit the data" in written
    assert "We tested the 4 conditional independences" in written


def test_an_edge_into_a_status_is_one_into_its_follow_up(frame, tmp_path, capfd):
    table, diagram, reading = (tmp_path / name for name in ("t.csv", "k.txt", "r.json"))
    frame[["a", "b"]].assign(days=np.exp(frame.c), died=1 * (frame.d > 0)).to_csv(
        table, index=False
    )
    diagram.write_text("a -> b -> died")
    reading.write_text('{"follow_up": {"time": "days", "event": "died"}}')
    assert main(["test", str(table), "--knowledge", str(diagram), "--reading", str(reading)]) == 0
    out, err = capfd.readouterr()
    assert [(claim["a"], claim["b"]) for claim in json.loads(out)["claims"]] == [("a", "days")]
    assert "No variable is called" not in err


def test_a_learner_keeps_the_test_of_its_knowledge(frame):
    learner = NedagGP().fit(frame[["a", "b", "c"]], {"required": CHAIN})
    assert learner.test().df == learner.result_.to_dict()["graph"]["diagram_test"]["df"] == 2


def test_plant_richness_after_fire_agrees_with_piecewise_sem(shared_data):
    folder = shared_data / "studies/keeley"
    table = read_table(folder / "data.csv")
    names = [variable.name for variable in table.variables()]
    drawn = import_knowledge((folder / "published.dagitty").read_bytes(), "k.dagitty", names)
    published = check_diagram(table, drawn.knowledge)
    assert (published.df, published.fisher_c) == (24, pytest.approx(34.0, abs=2))
    assert {published.claims[0].a, published.claims[0].b} == {"hetero", "cover"}
    chain = [["age", "firesev"], ["firesev", "cover"], ["cover", "rich"]]
    assert check_diagram(table, {"required": chain}).p < 0.05 < published.p
